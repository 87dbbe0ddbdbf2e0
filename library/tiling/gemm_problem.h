// What is multiplied, as far as sizes depend on it: C[M, N] = A[M, K] * B[K, N].
#pragma once

#include "tiling/arithmetic.h"
#include "tiling/gemm_config.h"

namespace Blaze::Tiling {

inline constexpr int64_t FRACTAL_ROWS = 16;
inline constexpr int64_t C0_BITS = 256;
inline constexpr int64_t GM_BURST_BYTES = 512;
inline constexpr int64_t ACCUMULATOR_BYTES = 4;
inline constexpr int64_t CHANNEL_SCALE_BYTES = 8;
/// So many elements along K share a microscaling exponent, and the cube takes two such groups at a time.
inline constexpr int64_t MX_GROUP = 32;
inline constexpr int64_t MX_DEPTH = 2 * MX_GROUP;

/// Of the logical matrix: row-major, column-major, fractal, and fractal of the transpose.
enum class Format : uint8_t { ND, DN, NZ, ZN };

struct Matrix {
    uint32_t bits = 16;  // of an element
    Format format = Format::ND;
    uint32_t c0 = 0;  // if not 32 bytes of elements: an int32 result keeps the 16 of L0C

    /// The elements in a row of a fractal.
    BLAZE_HOST_DEVICE constexpr int64_t C0() const { return c0 == 0 ? C0_BITS / bits : c0; }
    BLAZE_HOST_DEVICE constexpr bool IsTransposed() const { return format == Format::DN || format == Format::ZN; }
    BLAZE_HOST_DEVICE constexpr bool IsFractal() const { return format == Format::NZ || format == Format::ZN; }
    BLAZE_HOST_DEVICE constexpr int64_t Bytes(int64_t elements) const { return DivideUp(elements * bits, 8); }
};

struct GemmProblem {
    int64_t m = 0;
    int64_t n = 0;
    int64_t k = 0;
    Matrix a;
    Matrix b;
    Matrix c;
    int64_t batch = 1;
    uint32_t biasBits = 0;       // 0: the cube adds no bias
    bool channelScales = false;  // Fixpipe scales each column
    bool microScales = false;    // A and B are in an MX format
    bool fused = false;          // the vector cores work on every tile of C
};

/// 4-bit weights with 8-bit activations. In NZ or ZN they have the C0 of the activations.
BLAZE_HOST_DEVICE constexpr bool WidensB(const GemmProblem& problem) { return problem.b.bits < problem.a.bits; }

/// The bytes of an NZ matrix, (dim1 / c0, dim0 / 16, 16, c0). A row of a fractal is 32 bytes whatever the type.
BLAZE_HOST_DEVICE constexpr int64_t CalcNzSize(int64_t dim0, int64_t dim1, int64_t c0)
{
    return RoundUp(dim0, FRACTAL_ROWS) * DivideUp(dim1, c0) * (C0_BITS / 8);
}

/// The bytes that a logical matrix takes in GM.
BLAZE_HOST_DEVICE constexpr int64_t StoredBytes(Matrix matrix, int64_t rows, int64_t columns)
{
    const int64_t outer = matrix.IsTransposed() ? columns : rows;
    const int64_t inner = matrix.IsTransposed() ? rows : columns;
    return matrix.IsFractal() ? RoundUp(outer, FRACTAL_ROWS) * matrix.Bytes(RoundUp(inner, matrix.C0()))
                              : outer * matrix.Bytes(inner);
}

/// What a tile is rounded up to on the chip: 16, or C0 along an operand's innermost axis if that is more.
BLAZE_HOST_DEVICE constexpr TileShape Granule(const GemmProblem& problem)
{
    const int64_t m = problem.a.IsTransposed() ? problem.a.C0() : 0;
    const int64_t n = Larger(problem.b.IsTransposed() ? 0 : problem.b.C0(), problem.c.IsFractal() ? problem.c.C0() : 0);
    const int64_t k = problem.microScales ? MX_DEPTH : problem.a.C0();
    return {static_cast<uint32_t>(Larger(FRACTAL_ROWS, m)), static_cast<uint32_t>(Larger(FRACTAL_ROWS, n)),
            static_cast<uint32_t>(Larger(FRACTAL_ROWS, k))};
}

/// What a tile's size must be a multiple of, so that every tile starts at a fractal of a fractal matrix.
BLAZE_HOST_DEVICE constexpr TileShape Alignment(const GemmProblem& problem)
{
    TileShape unit = Granule(problem);
    unit.m = problem.a.IsFractal() ? unit.m : FRACTAL_ROWS;
    unit.n = problem.b.IsFractal() || problem.c.IsFractal() ? unit.n : FRACTAL_ROWS;
    return unit;
}

}  // namespace Blaze::Tiling
