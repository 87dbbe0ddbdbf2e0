// The AVX-512 instructions that have no generic form in LLVM, after the pseudocode of Intel's manual. This header comes
// before <immintrin.h>, whose intrinsics then call these in place of the compiler's built-ins. When a new one is
// missing here, the build stops with "Cannot select" or "Do not know how to split".
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#pragma clang attribute push(__attribute__((target("avx512f,f16c,fma"), noinline)), apply_to = function)
namespace cubelab::emulated {

template <class T, int BYTES = 64>
using Vector [[gnu::vector_size(BYTES)]] = T;

/// vfpclassps, for the two kinds of NaN.
template <class Floats>
unsigned Classify(Floats values, int classes, unsigned mask)
{
    if (classes != 0x81) {
        __builtin_trap();
    }
    unsigned found = 0;
    for (unsigned i = 0; i < sizeof(values) / 4; ++i) {
        found |= (std::isnan(values[i]) ? 1U : 0U) << i;
    }
    return found & mask;
}

/// vcvtps2ph, unmasked: twice its 256-bit form.
template <int ROUNDING>
Vector<short, 32> ToHalves(Vector<float> values)
{
    const auto low =
        __builtin_ia32_vcvtps2ph256(__builtin_shufflevector(values, values, 0, 1, 2, 3, 4, 5, 6, 7), ROUNDING);
    const auto high =
        __builtin_ia32_vcvtps2ph256(__builtin_shufflevector(values, values, 8, 9, 10, 11, 12, 13, 14, 15), ROUNDING);
    return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

/// vpslld and vpsrld.
inline Vector<int> Shift(Vector<int> values, Vector<int, 16> count, bool left)
{
    for (int i = 0; i < 16; ++i) {
        const uint32_t value = values[i];
        values[i] = count[0] > 31 ? 0 : left ? value << count[0] : value >> count[0];
    }
    return values;
}

/// vpackusdw.
inline Vector<short> PackUnsigned(Vector<int> a, Vector<int> b)
{
    Vector<short> packed = {};
    for (int i = 0; i < 32; ++i) {
        const int value = (i % 8 < 4 ? a : b)[i / 8 * 4 + i % 4];
        packed[i] = std::clamp(value, 0, 0xffff);
    }
    return packed;
}

/// vpermq.
inline Vector<long long> Permute(Vector<long long> values, Vector<long long> indices)
{
    for (int i = 0; i < 8; ++i) {
        indices[i] = values[indices[i] & 7];
    }
    return indices;
}

/// vpternlog, unmasked.
template <class Bits>
Bits TernaryLogic(Bits a, Bits b, Bits c, int table)
{
    Bits result = {};
    for (int row = 0; row < 8; ++row) {
        if ((table >> row & 1) != 0) {
            result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
        }
    }
    return result;
}

/// vpmaddwd.
inline Vector<int> MultiplyPairs(Vector<short> a, Vector<short> b)
{
    Vector<int> sums = {};
    for (int i = 0; i < 32; ++i) {
        sums[i / 2] += a[i] * b[i];
    }
    return sums;
}

/// vpdpbusd.
inline Vector<int> DotBytes(Vector<int> sums, Vector<int> a, Vector<int> b)
{
    for (int i = 0; i < 64; ++i) {
        const int product = static_cast<uint8_t>(a[i / 4] >> i % 4 * 8) * static_cast<int8_t>(b[i / 4] >> i % 4 * 8);
        sums[i / 4] = static_cast<uint32_t>(sums[i / 4]) + product;
    }
    return sums;
}

/// vdpbf16ps: two FMAs, the odd pair first, with DAZ and FTZ set and no exception.
inline Vector<float> DotBf16(Vector<float> sums, Vector<uint16_t> a, Vector<uint16_t> b)
{
    const unsigned saved = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(0x9fc0);
    for (int i = 0; i < 32; ++i) {
        const volatile float before = sums[i / 2];  // volatile keeps the FMA between the changes of MXCSR
        const volatile float after = __builtin_fmaf(std::bit_cast<float>(uint32_t{a[i ^ 1]} << 16),
                                                    std::bit_cast<float>(uint32_t{b[i ^ 1]} << 16), before);
        sums[i / 2] = after;
    }
    __builtin_ia32_ldmxcsr(saved);
    return sums;
}

}  // namespace cubelab::emulated
#pragma clang attribute pop

#define __builtin_ia32_fpclassps256_mask ::cubelab::emulated::Classify
#define __builtin_ia32_fpclassps512_mask ::cubelab::emulated::Classify
#define __builtin_ia32_vcvtps2ph512_mask(values, rounding, old, mask) ::cubelab::emulated::ToHalves<rounding>(values)
#define __builtin_ia32_pslld512(values, count) ::cubelab::emulated::Shift(values, count, true)
#define __builtin_ia32_psrld512(values, count) ::cubelab::emulated::Shift(values, count, false)
#define __builtin_ia32_packusdw512 ::cubelab::emulated::PackUnsigned
#define __builtin_ia32_permvardi512 ::cubelab::emulated::Permute
#define __builtin_ia32_pternlogq256_mask(a, b, c, table, mask) ::cubelab::emulated::TernaryLogic(a, b, c, table)
#define __builtin_ia32_pmaddwd512 ::cubelab::emulated::MultiplyPairs
#define __builtin_ia32_vpdpbusd512 ::cubelab::emulated::DotBytes
#define __builtin_ia32_dpbf16ps_512(sums, a, b)                                    \
    ::cubelab::emulated::DotBf16(sums, (::cubelab::emulated::Vector<uint16_t>)(a), \
                                 (::cubelab::emulated::Vector<uint16_t>)(b))
