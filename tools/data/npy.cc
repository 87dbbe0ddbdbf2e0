#include "tools/data/npy.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "model/numeric/integer.h"
#include "tools/data/codebook.h"
#include "tools/data/element_type.h"
#include "tools/data/foreign_file.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

constexpr std::string_view MAGIC = "\x93NUMPY";
constexpr int64_t LENGTH_OFFSET = MAGIC.size() + 2;  // after the version
constexpr int64_t LONGEST_HEADER = MIB;
constexpr int64_t DATA_ALIGNMENT = 64;
constexpr std::string_view TYPE_COMMENT = "# cubelab: ";

constexpr std::string_view RAW_BYTE = "V1";
constexpr std::string_view BOOL_CODE = "b1";

/// Reads the Python literal {'descr': '<f2', 'fortran_order': False, 'shape': (3, 4), }.
class Parser {
public:
    Parser(std::string_view text, const std::string& path) : rest_(text), path_(path) {}

    NpyHeader Dictionary()
    {
        NpyHeader header{};
        std::set<std::string_view> keys;
        List("{", "}", [&] {
            const std::string_view key = *keys.insert(String()).first;
            Expect(Take(":"), "':'");
            if (key == "descr") {
                Description(header);
            } else if (key == "fortran_order") {
                header.fortranOrder = Take("True");
                Expect(header.fortranOrder || Take("False"), "True or False");
            } else {
                Expect(key == "shape", "no key but descr, fortran_order and shape");
                header.shape.clear();
                List("(", ")", [&] { header.shape.push_back(Size()); });
            }
        });
        Expect(keys.size() == 3, "the keys descr, fortran_order and shape");
        if (!header.type && Take(TYPE_COMMENT)) {
            header.type =
                About(path_, [&] { return FindElementType(rest_.substr(0, rest_.find_first_of(" \n"))); }).stored;
            Expect(HasCodebook(*header.type), "a type of one byte in its comment");
        }
        return header;
    }

private:
    void Expect(bool found, std::string_view what) const
    {
        if (!found) {
            Refuse("'{}' has a damaged .npy header: expected {}", path_, what);
        }
    }

    bool Take(std::string_view token)
    {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        const bool found = rest_.starts_with(token);
        rest_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    template <class Item>
    void List(std::string_view open, std::string_view close, const Item& item)
    {
        Expect(Take(open), fmt::format("'{}'", open));
        for (bool more = true; !Take(close); more = Take(",")) {
            Expect(more, fmt::format("',' or '{}'", close));
            item();
        }
    }

    std::string_view String()
    {
        const char quote = Take("'") ? '\'' : Take("\"") ? '"' : '\0';
        const std::string_view text = rest_.substr(0, rest_.find(quote));
        const bool printable = std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
        Expect(quote != '\0' && text.size() < rest_.size() && printable, "a string");
        rest_.remove_prefix(text.size() + 1);
        return text;
    }

    int64_t Size()
    {
        int64_t size = 0;
        const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), size);
        Expect(error == std::errc() && size >= 0, "a size from 0 to 2^63");
        rest_.remove_prefix(end - rest_.begin());
        Take("L");  // Python 2 wrote this
        return size;
    }

    void Description(NpyHeader& header)
    {
        if (Take("[")) {
            Refuse("'{}' holds records, not numbers", path_);
        }
        const std::string_view description = String();
        const std::string_view code = description.substr(description.find_first_of("<>|=") == 0 ? 1 : 0);
        header.isBool = code == BOOL_CODE;
        header.type = header.isBool ? DType::Uint8 : FindByCode(&FileCodes::npy, code);
        if (!header.type && code != RAW_BYTE) {
            Refuse(
                "'{}' holds elements of type '{:.32}'; only integers, float16, bfloat16, float32 and float64 are read",
                path_, description);
        }
        header.fromMlDtypes = description == "<V1";
        header.bigEndian = description.starts_with('>');
    }

    std::string_view rest_;
    const std::string& path_;
};

}  // namespace

NpyHeader ReadNpyHeader(InputFile& file)
{
    std::string start(LENGTH_OFFSET, '\0');
    file.Read(0, std::min(LENGTH_OFFSET, file.Bytes()), start.data());
    if (!start.starts_with(MAGIC)) {
        RequireNoForeignSignature(file.Path());
        Refuse("'{}' is not a .npy file: it {}", file.Path(), file.Bytes() == 0 ? "is empty" : "lacks the signature");
    }
    const int version = static_cast<uint8_t>(start[MAGIC.size()]);
    const int64_t lengthBytes = version == 1 ? 2 : 4;
    int64_t length = 0;
    file.Read(LENGTH_OFFSET, lengthBytes, &length);
    if (version < 1 || version > 3) {
        Refuse("'{}' has version {} of the .npy format; versions 1 to 3 are read", file.Path(), version);
    }
    if (length > LONGEST_HEADER) {
        Refuse("'{}' has a damaged .npy header: it claims to be {} bytes long", file.Path(), length);
    }
    std::string text(length, '\0');
    file.Read(LENGTH_OFFSET + lengthBytes, length, text.data());
    NpyHeader header = Parser(text, file.Path()).Dictionary();
    header.dataOffset = LENGTH_OFFSET + lengthBytes + length;
    return header;
}

std::string FormatNpyHeader(DType type, const std::vector<int64_t>& shape, bool isBool)
{
    const std::string_view code = isBool ? BOOL_CODE : HasCodebook(type) ? RAW_BYTE : CodesOf(type).npy;
    std::string sizes;
    for (const int64_t size : shape) {
        sizes += fmt::format("{}{}", sizes.empty() ? "" : ", ", size);
    }
    const std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}{}",
                                         Bits(type) <= 8 ? '|' : '<', code, sizes, shape.size() == 1 ? "," : "",
                                         HasCodebook(type) ? fmt::format(" {}{}", TYPE_COMMENT, NameOf(type)) : "");
    const int length = RoundUp(LENGTH_OFFSET + 2 + std::ssize(text) + 1, DATA_ALIGNMENT) - LENGTH_OFFSET - 2;
    return fmt::format("{}{:c}{:c}{:c}{:c}{:<{}}\n", MAGIC, 1, 0, length & 0xff, length >> 8, text, length - 1);
}

}  // namespace cubelab::data
