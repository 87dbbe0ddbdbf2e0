#include "tools/op/element_types.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "sdk/host/op/type_names.h"
#include "tools/data/element_type.h"
#include "tools/data/refuse.h"

namespace cubelab::op {
namespace {

struct Row {
    ge::DataType type;
    DType stored;
};

// clang-format off
constexpr Row ROWS[] = {
    {ge::DT_INT4, DType::Int4}, {ge::DT_INT8, DType::Int8}, {ge::DT_UINT8, DType::Uint8}, {ge::DT_BOOL, DType::Uint8},
    {ge::DT_INT16, DType::Int16}, {ge::DT_UINT16, DType::Uint16}, {ge::DT_INT32, DType::Int32},
    {ge::DT_UINT32, DType::Uint32}, {ge::DT_INT64, DType::Int64}, {ge::DT_UINT64, DType::Uint64},
    {ge::DT_FLOAT16, DType::Fp16}, {ge::DT_BF16, DType::Bf16}, {ge::DT_FLOAT, DType::Fp32},
    {ge::DT_DOUBLE, DType::Fp64}, {ge::DT_FLOAT8_E4M3FN, DType::Fp8E4M3}, {ge::DT_FLOAT8_E5M2, DType::Fp8E5M2},
    {ge::DT_FLOAT8_E8M0, DType::Fp8E8M0}, {ge::DT_HIFLOAT8, DType::HiFloat8}, {ge::DT_FLOAT4_E2M1, DType::Fp4E2M1},
    {ge::DT_FLOAT4_E1M2, DType::Fp4E1M2}};
// clang-format on

const Row* RowOf(ge::DataType type)
{
    const Row* row = std::ranges::find(ROWS, type, &Row::type);
    return row == std::end(ROWS) ? nullptr : row;
}

}  // namespace

ge::DataType FindType(std::string_view spelling)
{
    return boost::iequals(spelling, "bool") ? ge::DT_BOOL : TypeOf(data::FindElementType(spelling).stored);
}

ge::DataType TypeOf(DType stored) { return std::ranges::find(ROWS, stored, &Row::stored)->type; }

DType StoredAs(ge::DataType type)
{
    if (RowOf(type) == nullptr) {
        data::Refuse("cubelab has no arrays of {}", Spell(type));
    }
    return RowOf(type)->stored;
}

std::string Spell(ge::DataType type)
{
    if (type == ge::DT_BOOL || RowOf(type) == nullptr) {
        return boost::to_lower_copy(boost::erase_first_copy(std::string(NameOf(type)), "DT_"));
    }
    return std::string(data::NameOf(RowOf(type)->stored));
}

std::string SpellInKernel(ge::DataType type)
{
    switch (type) {
        case ge::DT_BOOL: return "bool";
        case ge::DT_INT4: return "AscendC::int4b_t";
        case ge::DT_COMPLEX32: return "complex32";
        case ge::DT_COMPLEX64: return "complex64";
        default: return RowOf(type) == nullptr ? "" : Name(RowOf(type)->stored);
    }
}

ge::Format FindFormat(std::string_view spelling)
{
    const std::string name = boost::to_upper_copy(std::string(spelling));
    const ge::Format format = name == "NZ" ? ge::FORMAT_FRACTAL_NZ : ge::TypeUtils::SerialStringToFormat(name);
    if (format == ge::FORMAT_RESERVED) {
        data::Refuse("'{}' is no format; the usual ones are nd and nz", spelling);
    }
    return format;
}

std::string Spell(ge::Format format)
{
    return format == ge::FORMAT_FRACTAL_NZ ? "nz" : boost::to_lower_copy(std::string(ge::GetFormatName(format)));
}

}  // namespace cubelab::op
