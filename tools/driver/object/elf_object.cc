#include "tools/driver/object/elf_object.h"

#include <elf.h>

#include <cstring>
#include <stdexcept>

#include "tools/driver/system/files.h"

namespace cubelab::driver {
namespace {

template <class Record>
std::vector<Record> ReadRecords(const std::string& file, uint64_t offset, uint64_t bytes)
{
    if (offset > file.size() || bytes > file.size() - offset) {
        throw std::runtime_error("the compiler wrote a truncated object file");
    }
    std::vector<Record> records(bytes / sizeof(Record));
    std::memcpy(records.data(), file.data() + offset, records.size() * sizeof(Record));
    return records;
}

template <class Record>
std::vector<Record> ReadSection(const std::string& file, const Elf64_Shdr& header)
{
    return ReadRecords<Record>(file, header.sh_offset, header.sh_size);
}

std::string ReadName(const std::string& file, const Elf64_Shdr& strings, uint32_t offset)
{
    return &file.at(strings.sh_offset + offset);
}

std::vector<ElfSymbol> ReadSymbols(const std::string& file, const std::vector<Elf64_Shdr>& headers,
                                   const Elf64_Shdr& table)
{
    std::vector<Elf64_Word> wideIndices;
    for (const Elf64_Shdr& header : headers) {
        if (header.sh_type == SHT_SYMTAB_SHNDX) {
            wideIndices = ReadSection<Elf64_Word>(file, header);
        }
    }
    std::vector<ElfSymbol> symbols;
    for (const Elf64_Sym& symbol : ReadSection<Elf64_Sym>(file, table)) {
        const uint32_t narrowIndex = symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : 0;
        symbols.push_back({
            .name = ReadName(file, headers.at(table.sh_link), symbol.st_name),
            .section = symbol.st_shndx == SHN_XINDEX ? wideIndices.at(symbols.size()) : narrowIndex,
            .function = ELF64_ST_TYPE(symbol.st_info) == STT_FUNC,
            .data = ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT,
            .local = ELF64_ST_BIND(symbol.st_info) == STB_LOCAL,
            .weak = ELF64_ST_BIND(symbol.st_info) == STB_WEAK,
            .isProtected = ELF64_ST_VISIBILITY(symbol.st_other) == STV_PROTECTED,
        });
    }
    return symbols;
}

}  // namespace

ElfObject ReadElfObject(const std::string& path)
{
    const std::string file = ReadFile(path);
    if (!file.starts_with(ELFMAG) || file.size() < sizeof(Elf64_Ehdr) || file[EI_CLASS] != ELFCLASS64) {
        throw std::runtime_error("the options made the compiler write something other than a 64-bit ELF object");
    }
    const Elf64_Ehdr elf = ReadRecords<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr))[0];
    // Numbers that do not fit the file's header are in that of section 0.
    const Elf64_Shdr first = ReadRecords<Elf64_Shdr>(file, elf.e_shoff, sizeof(Elf64_Shdr))[0];
    const uint64_t count = elf.e_shnum != 0 ? elf.e_shnum : first.sh_size;
    const auto headers = ReadRecords<Elf64_Shdr>(file, elf.e_shoff, count * sizeof(Elf64_Shdr));
    const Elf64_Shdr& names = headers.at(elf.e_shstrndx != SHN_XINDEX ? elf.e_shstrndx : first.sh_link);

    ElfObject object;
    object.sections.resize(count);
    for (size_t index = 0; index < count; ++index) {
        const Elf64_Shdr& header = headers[index];
        if (header.sh_type == SHT_SYMTAB) {
            object.symbols = ReadSymbols(file, headers, header);
        } else if (header.sh_type == SHT_RELA && (headers.at(header.sh_info).sh_flags & SHF_ALLOC) != 0) {
            for (const Elf64_Rela& relocation : ReadSection<Elf64_Rela>(file, header)) {
                object.sections[header.sh_info].references.push_back(ELF64_R_SYM(relocation.r_info));
            }
        } else if ((header.sh_flags & SHF_WRITE) != 0) {
            object.sections[index].variable = !ReadName(file, names, header.sh_name).starts_with(".data.rel.ro");
        }
    }
    return object;
}

}  // namespace cubelab::driver
