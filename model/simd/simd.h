// The loops in which a launch spends its time. They know layouts and arithmetic, and nothing of cores or pipes.
// The instruction set is chosen at run time, and every choice gives the same bits.
//
// No function touches a byte outside the operands that its description gives, and no pointer needs alignment.
#pragma once

#include <cstddef>
#include <cstdint>

#include "model/numeric/dtype.h"
#include "model/numeric/integer.h"

namespace cubelab::simd {

/// Rows of a row-major matrix become 32-byte blocks: block `c` of row `r` goes to
/// `to + r * toRowStride + c * toColumnStride`. The rest of a row's last block is zeroed.
struct NdToNzJob {
    std::byte* to;
    const std::byte* from;
    int64_t rows;
    int64_t rowBytes;
    int64_t fromRowStride;
    int64_t toRowStride;
    int64_t toColumnStride;
};
void NdToNz(const NdToNzJob& job);

/// One axis of a grid of fractals, in bytes.
struct FractalAxis {
    int64_t count = 1;
    int64_t fromStride = 0;
    int64_t toStride = 0;
};

/// Moves a grid of 512-byte fractals, each 16 rows of 32 bytes.
///
/// With `transposeBits` (4, 8, 16 or 32) a grid point is a square of elements of that width, which is transposed.
/// A square is 4 fractals one below another for 4 bits (64 x 64), 2 for 8 bits (32 x 32), 1 for 16 bits, and 2 side
/// by side for 32 bits (16 x 16). Its fractals are `fromPartStride` apart before and `toPartStride` apart after.
struct FractalJob {
    std::byte* to;
    const std::byte* from;
    FractalAxis outer;
    FractalAxis inner;
    int transposeBits = 0;
    int64_t fromPartStride = 0;
    int64_t toPartStride = 0;
};
void MoveFractals(const FractalJob& job);

inline constexpr int64_t SCALE_GROUP = 32;  // depths that share a scale

/// Turns floats of 8 or 4 bits, laid out as A below, into fractals of bf16: the top half of the float that is the
/// element times its scale. Depths go in whole groups. The e8m0 scales of 16 rows and two groups make a block.
struct WidenJob {
    DType input;
    std::byte* to;
    const std::byte* from;
    int64_t rows;
    int64_t k;
    int64_t fromRowStride;
    int64_t fromDepthStride;
    const std::byte* scales = nullptr;  // null for scales of 1
    int64_t scaleRowStride = 0;
    int64_t scaleDepthStride = 32;

    int64_t ToDepthStride() const { return RoundUp(rows, 16) * 32; }
    int64_t ToBytes() const { return RoundUp(k, SCALE_GROUP) / 16 * ToDepthStride(); }
    std::byte* To(int64_t row, int64_t depth) const { return to + depth / 16 * ToDepthStride() + row * 32; }
    const std::byte* From(int64_t row, int64_t depth) const
    {
        const int64_t at = depth * Bits(input) / 8;
        return from + row / 16 * fromRowStride + at / 32 * fromDepthStride + row % 16 * 32 + at % 32;
    }
    const std::byte* ScaleOf(int64_t row, int64_t depth) const
    {
        const int64_t group = depth / SCALE_GROUP;
        return scales + row / 16 * scaleRowStride + group / 2 * scaleDepthStride + row % 16 * 2 + group % 2;
    }
    uint8_t ScaleCode(int64_t row, int64_t depth) const
    {
        return scales == nullptr ? 127 : std::to_integer<uint8_t>(*ScaleOf(row, depth));
    }
};
void Widen(const WidenJob& job);

enum class Accumulator : uint8_t { Zero, Keep, Bias };

/// How fp32 inputs are rounded before they are multiplied. 23 bits leave them as they are.
struct InputRounding {
    int mantissaBits = 23;
    bool tiesToEven = true;  // otherwise away from zero

    bool operator==(const InputRounding&) const = default;
};

/// The first `count` rows of A or columns of B, when they are still in a matrix in GM. That matrix is lines of 32-byte
/// blocks: a line for each row or column if the depth is contiguous, and otherwise one for each depth.
struct PlainRows {
    const std::byte* origin = nullptr;
    int64_t pitch = 0;  // between lines
    int64_t count = 0;
    bool depthIsContiguous = true;
    int64_t blockStride = 32;  // more in a matrix of fractals; not where a line holds one depth of fp32

    const std::byte* At(int64_t line, uint64_t byte) const
    {
        return origin + line * pitch + static_cast<int64_t>(byte / 32) * blockStride + byte % 32;
    }
};

/// C = start + A * B, on operands in their L0 layouts. With C0 elements in 32 bytes:
///
///     A[i, p] is element p % C0 at  a + i / 16 * aRowStride + p / C0 * aDepthStride + i % 16 * 32
///     B[p, j] is element p % C0 at  b + p / C0 * bDepthStride + j / 16 * 512 + j % 16 * 32
///     C[i, j] is element j % 16 at  c + j / 16 * cColumnStride + i * 64
///
/// Rows below `m` and depths below `k` count, whatever lies beyond them in the last fractal. Columns are computed in
/// whole fractals. With m = 1, `aDepthStride` may be 32, which makes A one contiguous row.
///
/// With plain rows, `a` or `b` holds only those after them, k fills whole blocks, and the input is not int4. Those of A
/// have a contiguous depth. Their count is a multiple of 16, or all of A.
///
/// C is float for fp16, bf16 and fp32 inputs, and int32 for int8 and int4. fp16 and fp32 add one fused product at a
/// time in rising depth. bf16 does so by pairs, the odd depth first, with subnormal inputs and sums flushed to zero,
/// as x86's vdpbf16ps does. An integer sum saturates when it is added to the start value; k is above 0 and below 65536.
struct MultiplyJob {
    DType input;
    const std::byte* a;
    const std::byte* b;
    std::byte* c;
    int64_t m;
    int64_t n;
    int64_t k;
    int64_t aRowStride;
    int64_t aDepthStride;
    int64_t bDepthStride;
    int64_t cColumnStride;
    Accumulator start;
    const std::byte* bias = nullptr;  // one value of C's type for each column, in whole fractals
    InputRounding rounding = {};
    PlainRows plainA = {};
    PlainRows plainB = {};

    const std::byte* BlockOfA(int64_t row, int64_t block) const
    {
        return row < plainA.count ? plainA.At(row, block * 32)
                                  : a + (row - plainA.count) / 16 * aRowStride + block * aDepthStride + row % 16 * 32;
    }
    int64_t DepthStrideOfA(int64_t row) const { return row < plainA.count ? plainA.blockStride : aDepthStride; }
    /// Not for a column whose depth is not contiguous.
    const std::byte* BlockOfB(int64_t column, int64_t block) const
    {
        return column < plainB.count ? plainB.At(column, block * 32)
                                     : b + (column - plainB.count) * 32 + block * bDepthStride;
    }
};
void Multiply(const MultiplyJob& job);

/// False when the start values are too small for any sum of products to saturate with them, and for floats.
bool MaySaturate(const MultiplyJob& job);

/// Takes `rows` x `columns` values out of L0C, laid out as C above, to element j % 16 at
/// `to + i * toRowStride + j / 16 * toColumnStride`, which covers both ND and NZ.
///
/// `output` is Int32 for int32 values; for floats it is Fp32, Fp16 or Bf16, rounded to nearest even. Every NaN
/// becomes the output's positive quiet NaN, since hosts disagree on the NaNs that they make. `relu` turns what is not
/// above zero into +0, and keeps NaN.
struct DrainJob {
    std::byte* to;
    const std::byte* from;
    int64_t rows;
    int64_t columns;
    int64_t fromColumnStride;
    int64_t toRowStride;
    int64_t toColumnStride;
    DType output;
    bool relu;
};
void Drain(const DrainJob& job);

}  // namespace cubelab::simd
