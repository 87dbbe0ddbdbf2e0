#include "graph/types.h"

#include <algorithm>

namespace {

struct TypeRow {
    int code;
    const char* name;
    int bits;
};

#define CUBELAB_TYPE(name, code, bits) {code, "DT_" #name, bits},
constexpr TypeRow TYPES[] = {CUBELAB_HOST_TYPES(CUBELAB_TYPE)};
#define CUBELAB_FORMAT(name) #name,
constexpr const char* FORMATS[] = {CUBELAB_HOST_FORMATS(CUBELAB_FORMAT)};

const TypeRow& RowOf(ge::DataType type)
{
    const TypeRow* row = std::ranges::find(TYPES, static_cast<int>(type), &TypeRow::code);
    return row == std::end(TYPES) ? RowOf(ge::DT_UNDEFINED) : *row;
}

}  // namespace

const char* cubelab::op::NameOf(ge::DataType type) { return RowOf(type).name; }

int ge::GetSizeByDataType(DataType type)
{
    const int bits = RowOf(type).bits;
    return bits == 0 ? -1 : bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

int64_t ge::GetSizeInBytes(int64_t count, DataType type)
{
    int64_t bits = 0;
    const bool isKnown = count >= 0 && RowOf(type).bits != 0 && !__builtin_mul_overflow(count, RowOf(type).bits, &bits);
    return isKnown ? bits / 8 + (bits % 8 == 0 ? 0 : 1) : -1;
}

const char* ge::GetFormatName(Format format)
{
    const int32_t code = GetPrimaryFormat(format);
    return FORMATS[code < FORMAT_END ? code : FORMAT_RESERVED];
}
