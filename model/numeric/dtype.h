// The element types that the NPU stores, as run-time values: instructions are executed by non-template code.
#pragma once

#include <cstdint>

namespace cubelab {

enum class DType : uint8_t {
    Int4,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Fp16,
    Bf16,
    Fp32,
    Fp64,
    Fp8E4M3,
    Fp8E5M2,
    Fp8E8M0,
    HiFloat8,
    Fp4E2M1,
    Fp4E1M2,
};

struct DTypeInfo {
    const char* name;  // as a kernel spells it
    int bits;
    bool isFloat;
};

inline constexpr DTypeInfo DTYPES[] = {
    {"int4b_t", 4, false},   {"int8_t", 8, false},      {"uint8_t", 8, false},     {"int16_t", 16, false},
    {"uint16_t", 16, false}, {"int32_t", 32, false},    {"uint32_t", 32, false},   {"int64_t", 64, false},
    {"uint64_t", 64, false}, {"half", 16, true},        {"bfloat16_t", 16, true},  {"float", 32, true},
    {"double", 64, true},    {"fp8_e4m3fn_t", 8, true}, {"fp8_e5m2_t", 8, true},   {"fp8_e8m0_t", 8, true},
    {"hifloat8_t", 8, true}, {"fp4x2_e2m1_t", 4, true}, {"fp4x2_e1m2_t", 4, true},
};

constexpr const char* Name(DType type) { return DTYPES[static_cast<int>(type)].name; }
constexpr int Bits(DType type) { return DTYPES[static_cast<int>(type)].bits; }
constexpr bool IsFloat(DType type) { return DTYPES[static_cast<int>(type)].isFloat; }

/// Bytes that `count` elements fill. Two 4-bit elements share a byte, the first in the low half.
constexpr int64_t BytesOf(DType type, int64_t count) { return (count * Bits(type) + 7) / 8; }

}  // namespace cubelab
