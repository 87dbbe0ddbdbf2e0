// The symbols of a relocatable 64-bit ELF file, and which of them each section refers to.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cubelab::driver {

struct ElfSymbol {
    std::string name;
    uint32_t section = 0;  // 0 when undefined
    bool function = false;
    bool data = false;
    bool local = false;
    bool weak = false;
    bool isProtected = false;

    bool Defined() const { return section != 0; }
};

struct ElfSection {
    bool variable = false;             // the program may write to it
    std::vector<uint32_t> references;  // symbols; empty for debugging information
};

struct ElfObject {
    std::vector<ElfSymbol> symbols;
    std::vector<ElfSection> sections;
};

/// Throws std::runtime_error for any other kind of file.
ElfObject ReadElfObject(const std::string& path);

}  // namespace cubelab::driver
