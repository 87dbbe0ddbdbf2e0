// The path for hosts without a supported instruction set: plain C++, one element at a time.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "model/numeric/float16.h"
#include "model/numeric/integer.h"
#include "model/numeric/small_float.h"
#include "model/simd/routines.h"

namespace cubelab::simd {
namespace {

template <class T>
T Read(const std::byte* from, int64_t index)
{
    T value;
    std::memcpy(&value, from + index * sizeof(T), sizeof(T));
    return value;
}

template <class T>
void Write(std::byte* to, int64_t index, T value)
{
    std::memcpy(to + index * sizeof(T), &value, sizeof(T));
}

int ReadNibble(const std::byte* from, int64_t index)
{
    return std::to_integer<int>(from[index / 2] >> (index % 2 * 4)) & 15;
}

void CopyNdToNz(const NdToNzJob& job)
{
    for (int64_t row = 0; row < job.rows; ++row) {
        for (int64_t done = 0; done < job.rowBytes; done += BLOCK_BYTES) {
            std::byte* block = job.to + row * job.toRowStride + done / BLOCK_BYTES * job.toColumnStride;
            const int64_t bytes = std::min(BLOCK_BYTES, job.rowBytes - done);
            std::memcpy(block, job.from + row * job.fromRowStride + done, bytes);
            std::memset(block + bytes, 0, BLOCK_BYTES - bytes);
        }
    }
}

void TransposeSquare(const FractalJob& job, std::byte* to, const std::byte* from)
{
    const int bits = job.transposeBits;
    const int64_t perBlock = BLOCK_BYTES * 8 / bits;
    const int64_t side = std::max(perBlock, FRACTAL_ROWS);
    const auto blockOf = [&](int64_t row, int64_t column, int64_t partStride) {
        return (row / FRACTAL_ROWS + column / perBlock) * partStride + row % FRACTAL_ROWS * BLOCK_BYTES;
    };
    for (int64_t row = 0; row < side; ++row) {
        for (int64_t column = 0; column < side; ++column) {
            const std::byte* source = from + blockOf(column, row, job.fromPartStride);
            std::byte* target = to + blockOf(row, column, job.toPartStride) + column % perBlock * bits / 8;
            if (bits > 4) {
                std::memmove(target, source + row % perBlock * bits / 8, bits / 8);
            } else {
                const auto nibble = static_cast<std::byte>(ReadNibble(source, row));
                *target = column % 2 == 0 ? nibble : *target | nibble << 4;
            }
        }
    }
}

void CopyFractals(const FractalJob& job)
{
    for (int64_t outer = 0; outer < job.outer.count; ++outer) {
        for (int64_t inner = 0; inner < job.inner.count; ++inner) {
            std::byte* to = job.to + outer * job.outer.toStride + inner * job.inner.toStride;
            const std::byte* from = job.from + outer * job.outer.fromStride + inner * job.inner.fromStride;
            if (job.transposeBits == 0) {
                std::memmove(to, from, FRACTAL_BYTES);
            } else {
                TransposeSquare(job, to, from);
            }
        }
    }
}

void DrainValue(const DrainJob& job, std::byte* to, const std::byte* from, int64_t index)
{
    if (job.output == DType::Int32) {
        const auto value = Read<int32_t>(from, index);
        Write(to, index, job.relu ? std::max(value, 0) : value);
        return;
    }
    auto value = Read<float>(from, index);
    if (std::isnan(value)) {
        value = std::numeric_limits<float>::quiet_NaN();
    } else if (job.relu && value <= 0) {
        value = 0;
    }
    switch (job.output) {
        case DType::Fp16: Write(to, index, Fp16(value)); break;
        case DType::Bf16: Write(to, index, Bf16(value)); break;
        default: Write(to, index, value); break;
    }
}

void DrainValues(const DrainJob& job)
{
    for (int64_t row = 0; row < job.rows; ++row) {
        for (int64_t column = 0; column < job.columns; ++column) {
            const int64_t fractal = column / FRACTAL_ROWS;
            DrainValue(job, job.to + row * job.toRowStride + fractal * job.toColumnStride,
                       job.from + row * SUM_ROW_BYTES + fractal * job.fromColumnStride, column % FRACTAL_ROWS);
        }
    }
}

void WidenValues(const WidenJob& job)
{
    for (int64_t depth = 0; depth < RoundUp(job.k, SCALE_GROUP); ++depth) {
        for (int64_t row = 0; row < job.rows; ++row) {
            const std::byte* from = job.From(row, depth);
            const int code = Bits(job.input) == 4 ? ReadNibble(from, depth % 2) : Read<uint8_t>(from, 0);
            const float scale = DecodeSmallFloat(DType::Fp8E8M0, job.ScaleCode(row, depth));
            const auto bits = std::bit_cast<uint32_t>(DecodeSmallFloat(job.input, code) * scale);
            Write<uint16_t>(job.To(row, depth), depth % 16, bits >> 16);
        }
    }
}

float RoundMantissa(float value, InputRounding rounding)
{
    const int dropped = 23 - rounding.mantissaBits;
    if (dropped == 0 || std::isnan(value)) {
        return value;
    }
    const auto bits = std::bit_cast<uint32_t>(value);
    const uint32_t tie = rounding.tiesToEven ? (bits >> dropped) & 1 : 1;
    return std::bit_cast<float>((bits + (1U << (dropped - 1)) - 1 + tie) >> dropped << dropped);
}

/// x86 flushes what would still be subnormal after rounding to 24 bits.
float Flush(double value)
{
    return static_cast<float>(std::abs(value) < 0x1p-126 - 0x1p-151 ? std::copysign(0.0, value) : value);
}

template <DType INPUT>
auto ReadInput(const MultiplyJob& job, const std::byte* block, int64_t index)
{
    if constexpr (INPUT == DType::Fp32) {
        return RoundMantissa(Read<float>(block, index), job.rounding);
    } else if constexpr (INPUT == DType::Fp16) {
        return static_cast<float>(Read<Fp16>(block, index));
    } else if constexpr (INPUT == DType::Bf16) {
        return Flush(Read<Bf16>(block, index));
    } else if constexpr (INPUT == DType::Int8) {
        return int64_t{Read<int8_t>(block, index)};
    } else {
        return int64_t{(ReadNibble(block, index) ^ 8) - 8};
    }
}

template <DType INPUT, class Sum>
Sum AddProduct(Sum sum, Sum a, Sum b)
{
    if constexpr (INPUT == DType::Fp32) {
        return std::fma(a, b, sum);
    } else if constexpr (INPUT == DType::Bf16) {
        // The product is exact, and a double is wide enough for two roundings to equal one.
        return Flush(static_cast<double>(a) * b + Flush(sum));
    } else {
        return sum + a * b;  // the product is exact
    }
}

/// One row of one fractal of C.
template <DType INPUT>
void MultiplyRow(const MultiplyJob& job, int64_t row, int64_t fractal)
{
    using Stored = std::conditional_t<IsFloat(INPUT), float, int32_t>;
    constexpr int64_t PER_BLOCK = BLOCK_BYTES * 8 / Bits(INPUT);
    std::byte* c = job.c + fractal * job.cColumnStride + row * SUM_ROW_BYTES;
    const PlainRows& plain = job.plainB;

    std::array<std::conditional_t<IsFloat(INPUT), float, int64_t>, FRACTAL_ROWS> sums{};
    for (int64_t j = 0; j < FRACTAL_ROWS && job.start != Accumulator::Zero; ++j) {
        sums[j] = Read<Stored>(job.start == Accumulator::Keep ? c : job.bias + fractal * SUM_ROW_BYTES, j);
    }
    for (int64_t step = 0; step < RoundUp(job.k, 2); ++step) {
        const int64_t depth = INPUT == DType::Bf16 ? step ^ 1 : step;
        if (depth >= job.k) {
            continue;
        }
        const auto left = ReadInput<INPUT>(job, job.BlockOfA(row, depth / PER_BLOCK), depth % PER_BLOCK);
        for (int64_t j = 0; j < FRACTAL_ROWS; ++j) {
            const int64_t column = fractal * FRACTAL_ROWS + j;
            const auto right = column < plain.count && !plain.depthIsContiguous
                                   ? ReadInput<INPUT>(job, plain.At(depth, BytesOf(INPUT, column)), 0)
                                   : ReadInput<INPUT>(job, job.BlockOfB(column, depth / PER_BLOCK), depth % PER_BLOCK);
            sums[j] = AddProduct<INPUT>(sums[j], left, right);
        }
    }
    for (int64_t j = 0; j < FRACTAL_ROWS; ++j) {
        Write(c, j, static_cast<Stored>(sums[j]));
    }
}

template <DType INPUT>
void MultiplyRows(const MultiplyJob& job)
{
    for (int64_t fractal = 0; fractal < DivideUp(job.n, FRACTAL_ROWS); ++fractal) {
        for (int64_t row = 0; row < job.m; ++row) {
            MultiplyRow<INPUT>(job, row, fractal);
        }
    }
}

}  // namespace

Routines PortableRoutines()
{
    return {.ndToNz = CopyNdToNz,
            .moveFractals = CopyFractals,
            .drain = DrainValues,
            .widen = WidenValues,
            .multiplyFp32 = MultiplyRows<DType::Fp32>,
            .multiplyFp16 = MultiplyRows<DType::Fp16>,
            .multiplyBf16 = MultiplyRows<DType::Bf16>,
            .multiplyInt8 = MultiplyRows<DType::Int8>,
            .multiplyInt4 = MultiplyRows<DType::Int4>};
}

}  // namespace cubelab::simd
