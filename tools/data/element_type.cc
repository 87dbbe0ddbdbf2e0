#include "tools/data/element_type.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

struct Row {
    ElementType type;
    std::array<std::string_view, 6> otherSpellings;
    FileCodes codes = {};
    double roundoff = 0;
    double smallest = 0;
};

// "float" is PyTorch's and C's; to NumPy it means fp64. The mantissa of hif8 tapers to nothing.
// clang-format off
constexpr Row ROWS[] = {
    {{"fp16", DType::Fp16}, {"float16", "half", "f16"}, {"f2", "F16"}, 0x1p-11, 0x1p-24},
    {{"bf16", DType::Bf16}, {"bfloat16", "bfloat16_t"}, {"V2", "BF16"}, 0x1p-8, 0x1p-133},
    {{"fp32", DType::Fp32}, {"float32", "float", "single", "f32"}, {"f4", "F32"}, 0x1p-24, 0x1p-149},
    {{"fp64", DType::Fp64}, {"float64", "double", "f64"}, {"f8", "F64"}, 0x1p-53, 0x1p-1074},
    {{"int4", DType::Int4}, {"int4b_t", "s4"}},
    {{"int8", DType::Int8}, {"int8_t", "byte", "s8"}, {"i1", "I8"}},
    {{"int16", DType::Int16}, {"int16_t", "short", "s16"}, {"i2", "I16"}},
    {{"int32", DType::Int32}, {"int32_t", "int", "intc", "s32"}, {"i4", "I32"}},
    {{"int64", DType::Int64}, {"int64_t", "long", "s64"}, {"i8", "I64"}},
    {{"uint8", DType::Uint8}, {"uint8_t", "ubyte"}, {"u1", "U8"}},
    {{"uint16", DType::Uint16}, {"uint16_t", "ushort"}, {"u2", "U16"}},
    {{"uint32", DType::Uint32}, {"uint32_t", "uintc"}, {"u4", "U32"}},
    {{"uint64", DType::Uint64}, {"uint64_t"}, {"u8", "U64"}},
    {{"fp8_e4m3", DType::Fp8E4M3}, {"float8_e4m3fn", "fp8_e4m3fn", "fp8_e4m3fn_t", "e4m3", "fp8"},
     {"", "F8_E4M3"}, 0x1p-4, 0x1p-9},
    {{"fp8_e5m2", DType::Fp8E5M2}, {"float8_e5m2", "fp8_e5m2_t", "e5m2"}, {"f1", "F8_E5M2"}, 0x1p-3, 0x1p-16},
    {{"fp8_e8m0", DType::Fp8E8M0}, {"float8_e8m0fnu", "fp8_e8m0_t", "float8_e8m0", "e8m0"},
     {"", "F8_E8M0"}, 0x1p-1, 0x1p-127},
    {{"hif8", DType::HiFloat8}, {"hifloat8", "hifloat8_t"}, {}, 0x1p-1, 0x1p-22},
    {{"fp4_e2m1", DType::Fp4E2M1}, {"float4_e2m1fn", "fp4x2_e2m1_t", "float4_e2m1", "float4_e2m1fn_x2", "e2m1", "fp4"},
     {"", "F4"}, 0x1p-2, 0x1p-1},
    {{"fp4_e1m2", DType::Fp4E1M2}, {"float4_e1m2", "fp4x2_e1m2_t", "e1m2"}, {}, 0x1p-3, 0x1p-2},
    // Names for more than is stored.
    {HF32, {"hfloat32"}},
    {{"mxfp8", DType::Fp8E4M3, true}, {"mxfp8_e4m3"}},
    {{"mxfp8_e5m2", DType::Fp8E5M2, true}, {}},
    {{"mxfp4", DType::Fp4E2M1, true}, {"mxfp4_e2m1"}},
    {{"mxfp4_e1m2", DType::Fp4E1M2, true}, {}},
};
// clang-format on

const Row& RowOf(DType stored)
{
    return *std::ranges::find(ROWS, stored, [](const Row& row) { return row.type.stored; });
}

}  // namespace

ElementType FindElementType(std::string_view spelling)
{
    const std::string lower = LowerCase(spelling);
    std::string_view name = lower;
    for (const std::string_view module : {"np.", "numpy.", "torch.", "ml_dtypes.", "en_dtypes."}) {
        name.remove_prefix(name.starts_with(module) ? module.size() : 0);
    }
    for (const Row& row : ROWS) {
        if (name == row.type.name || (!name.empty() && std::ranges::count(row.otherSpellings, name) > 0)) {
            return row.type;
        }
    }
    Refuse(
        "unknown type '{}'; the types are fp16, bf16, fp32, hf32, int4, int8, int32, fp8_e4m3, fp8_e5m2, hif8, "
        "fp4_e2m1, fp4_e1m2, fp8_e8m0, mxfp8 and mxfp4, or as NumPy and PyTorch spell them",
        spelling);
}

ElementType ElementTypeOf(DType stored) { return RowOf(stored).type; }
FileCodes CodesOf(DType stored) { return RowOf(stored).codes; }
double UnitRoundoff(DType type) { return RowOf(type).roundoff; }
double SmallestFloat(DType type) { return RowOf(type).smallest; }

std::optional<DType> FindByCode(std::string_view FileCodes::* format, std::string_view code)
{
    const Row* row = std::ranges::find(ROWS, code, [&](const Row& each) { return each.codes.*format; });
    return code.empty() || row == std::end(ROWS) ? std::nullopt : std::optional(row->type.stored);
}

bool Holds(DType wide, DType narrow)
{
    if (Bits(wide) <= Bits(narrow)) {
        return wide == narrow;
    }
    if (!IsFloat(wide)) {
        return !IsFloat(narrow) && (!IsUnsigned(wide) || IsUnsigned(narrow));
    }
    return IsFloat(narrow) ? UnitRoundoff(wide) <= UnitRoundoff(narrow) && SmallestFloat(wide) <= SmallestFloat(narrow)
                           : UnitRoundoff(wide) <= std::ldexp(1.0, -Bits(narrow));
}

bool IsUnsigned(DType type) { return NameOf(type).starts_with("uint"); }

std::string LowerCase(std::string_view text)
{
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

}  // namespace cubelab::data
