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
};

// "float" is PyTorch's and C's; to NumPy it means fp64.
constexpr Row ROWS[] = {
    {{"fp16", DType::Fp16}, {"float16", "half", "f16"}},
    {{"bf16", DType::Bf16}, {"bfloat16", "bfloat16_t"}},
    {{"fp32", DType::Fp32}, {"float32", "float", "single", "f32"}},
    {HF32, {"hfloat32"}},
    {{"fp64", DType::Fp64}, {"float64", "double", "f64"}},
    {{"int4", DType::Int4}, {"int4b_t", "s4"}},
    {{"int8", DType::Int8}, {"int8_t", "byte", "s8"}},
    {{"int16", DType::Int16}, {"int16_t", "short", "s16"}},
    {{"int32", DType::Int32}, {"int32_t", "int", "intc", "s32"}},
    {{"int64", DType::Int64}, {"int64_t", "long", "s64"}},
    {{"uint8", DType::Uint8}, {"uint8_t", "ubyte"}},
    {{"uint16", DType::Uint16}, {"uint16_t", "ushort"}},
    {{"uint32", DType::Uint32}, {"uint32_t", "uintc"}},
    {{"uint64", DType::Uint64}, {"uint64_t"}},
    {{"fp8_e4m3", DType::Fp8E4M3}, {"float8_e4m3fn", "fp8_e4m3fn", "fp8_e4m3fn_t", "e4m3", "fp8"}},
    {{"fp8_e5m2", DType::Fp8E5M2}, {"float8_e5m2", "fp8_e5m2_t", "e5m2"}},
    {{"fp8_e8m0", DType::Fp8E8M0}, {"float8_e8m0fnu", "fp8_e8m0_t", "float8_e8m0", "e8m0"}},
    {{"hif8", DType::HiFloat8}, {"hifloat8", "hifloat8_t"}},
    {{"fp4_e2m1", DType::Fp4E2M1}, {"float4_e2m1fn", "fp4x2_e2m1_t", "float4_e2m1", "float4_e2m1fn_x2", "e2m1", "fp4"}},
    {{"fp4_e1m2", DType::Fp4E1M2}, {"float4_e1m2", "fp4x2_e1m2_t", "e1m2"}},
    {{"mxfp8", DType::Fp8E4M3, true}, {"mxfp8_e4m3"}},
    {{"mxfp8_e5m2", DType::Fp8E5M2, true}, {}},
    {{"mxfp4", DType::Fp4E2M1, true}, {"mxfp4_e2m1"}},
    {{"mxfp4_e1m2", DType::Fp4E1M2, true}, {}},
};

struct Precision {
    double roundoff;
    double smallest;
};

Precision PrecisionOf(DType type)
{
    switch (type) {
        case DType::Fp16: return {0x1p-11, 0x1p-24};
        case DType::Bf16: return {0x1p-8, 0x1p-133};
        case DType::Fp32: return {0x1p-24, 0x1p-149};
        case DType::Fp64: return {0x1p-53, 0x1p-1074};
        case DType::Fp8E4M3: return {0x1p-4, 0x1p-9};
        case DType::Fp8E5M2: return {0x1p-3, 0x1p-16};
        case DType::Fp8E8M0: return {0x1p-1, 0x1p-127};
        case DType::HiFloat8: return {0x1p-1, 0x1p-22};  // its mantissa tapers to nothing
        case DType::Fp4E2M1: return {0x1p-2, 0x1p-1};
        case DType::Fp4E1M2: return {0x1p-3, 0x1p-2};
        default: return {0, 0};
    }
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

ElementType ElementTypeOf(DType stored)
{
    return std::ranges::find(ROWS, stored, [](const Row& row) { return row.type.stored; })->type;
}

double UnitRoundoff(DType type) { return PrecisionOf(type).roundoff; }

double SmallestFloat(DType type) { return PrecisionOf(type).smallest; }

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
