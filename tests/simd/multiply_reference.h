// Multiply as simd.h words it, one element at a time.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/numeric/float16.h"
#include "tests/simd/path_test.h"

namespace cubelab::simd {

/// Places in the operands, in bits.
inline int64_t PlaceInA(const MultiplyJob& job, int64_t i, int64_t p)
{
    const int64_t bit = p * Bits(job.input);
    return 8 * (i / 16 * job.aRowStride + bit / 256 * job.aDepthStride + i % 16 * 32) + bit % 256;
}

inline int64_t PlaceInB(const MultiplyJob& job, int64_t p, int64_t j)
{
    const int64_t bit = p * Bits(job.input);
    return 8 * (bit / 256 * job.bDepthStride + j * 32) + bit % 256;
}

/// In bytes.
inline int64_t OffsetInC(const MultiplyJob& job, int64_t i, int64_t j)
{
    return j / 16 * job.cColumnStride + i * 64 + j % 16 * 4;
}

inline float Flushed(float value) { return std::fpclassify(value) == FP_SUBNORMAL ? value * 0 : value; }

inline float Rounded(float value, InputRounding rounding)
{
    if (!std::isfinite(value) || value == 0) {
        return value;
    }
    const double unit = std::ldexp(1.0, std::max(std::ilogb(value), -126) - rounding.mantissaBits);
    return static_cast<float>(unit * (rounding.tiesToEven ? std::nearbyint(value / unit) : std::round(value / unit)));
}

inline float InputAt(const MultiplyJob& job, const std::byte* operand, int64_t place)
{
    const std::byte* at = operand + place / 8;
    switch (job.input) {
        case DType::Fp32: return Rounded(Get<float>(at), job.rounding);
        case DType::Fp16: return Get<Fp16>(at);
        case DType::Bf16: return Flushed(Get<Bf16>(at));
        case DType::Int8: return Get<int8_t>(at);
        default: return static_cast<int8_t>(Get<uint8_t>(at) << (4 - place % 8)) >> 4;
    }
}

/// x86 rounds as if the exponent had no lower limit, and then flushes. Scaling up shows what that gives.
inline float FlushingFma(float a, float b, float sum)
{
    const float result = std::fma(a, b, Flushed(sum));
    if (std::abs(result) == std::numeric_limits<float>::min() &&
        std::abs(static_cast<float>((double{a} * b + Flushed(sum)) * 0x1p30)) < 0x1p-96F) {
        return result * 0;
    }
    return Flushed(result);
}

/// Writes to `c`, which is laid out as the job's own.
inline void ReferenceMultiply(const MultiplyJob& job, std::byte* c)
{
    const int64_t columns = RoundUp(job.n, 16);
    std::vector<float> a(job.m * job.k);
    std::vector<float> b(columns * job.k);
    for (int64_t p = 0; p < job.k; ++p) {
        for (int64_t i = 0; i < job.m; ++i) {
            a[i * job.k + p] = InputAt(job, job.a, PlaceInA(job, i, p));
        }
        for (int64_t j = 0; j < columns; ++j) {
            b[j * job.k + p] = InputAt(job, job.b, PlaceInB(job, p, j));
        }
    }
    constexpr std::byte ZERO[4] = {};
    for (int64_t cell = 0; cell < job.m * columns; ++cell) {
        const float* row = a.data() + cell / columns * job.k;
        const float* column = b.data() + cell % columns * job.k;
        std::byte* result = c + OffsetInC(job, cell / columns, cell % columns);
        const std::byte* start = job.start == Accumulator::Zero   ? ZERO
                                 : job.start == Accumulator::Keep ? result
                                                                  : job.bias + cell % columns * 4;
        auto sum = Get<float>(start);
        int64_t whole = Get<int32_t>(start);
        for (int64_t p = 0; p < job.k; ++p) {
            if (!IsFloat(job.input)) {
                whole += static_cast<int64_t>(row[p] * column[p]);
            } else if (job.input == DType::Bf16) {
                const int64_t q = (p ^ 1) < job.k ? p ^ 1 : p;
                sum = FlushingFma(row[q], column[q], sum);
            } else {
                sum = std::fma(row[p], column[p], sum);
            }
        }
        if (IsFloat(job.input)) {
            Put(result, sum);
        } else {
            Put<int32_t>(result, std::clamp<int64_t>(whole, INT32_MIN, INT32_MAX));
        }
    }
}

}  // namespace cubelab::simd
