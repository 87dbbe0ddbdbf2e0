// The instructions that write and drain L0C. Strides are in bytes.
#pragma once

#include <cstdint>
#include <optional>

#include "model/isa/transfer.h"

namespace cubelab::isa {

/// L0C has a bit for each 512 bytes. With the unit flag on, Mmad waits for its bits to be 0 and Fixpipe for them to
/// be 1 (documented). Both cover whole fractals, whatever rows they use (assumed).
struct UnitFlag {
    static constexpr int64_t UNIT_BYTES = 512;
    enum class Mode : uint8_t { Off, Keep, Flip };
    Mode mode = Mode::Off;
    Region units;
};

/// The scales of an operand in L0A or L0B are at a sixteenth of its address, in a buffer of their own (documented).
constexpr Operand ScalesOf(const Operand& operand)
{
    return {.address = operand.address / 16,
            .space = operand.space == Space::L0A ? Space::L0AScales : Space::L0BScales,
            .type = DType::Fp8E8M0};
}

/// A sparse B keeps two of every four elements along K. For each, two bits say where it belongs. They are in a buffer
/// of their own, which is a quarter of L0B (documented), at a quarter of B's address (assumed).
inline constexpr int64_t BYTES_PER_INDEX_BYTE = 4;
constexpr Operand IndexOf(const Operand& b)
{
    return {.address = b.address / BYTES_PER_INDEX_BYTE, .space = Space::L0BIndex};
}

/// The depths that one block of scales covers. It holds two e8m0 codes for each of 16 rows.
inline constexpr int64_t SCALE_BLOCK_DEPTH = 64;

/// C = start + A * B. A fractal of A or B is 16 rows of C0 elements along K; those of B follow each other along N.
struct Mmad {
    enum class Start : uint8_t { Zero, Keep, Bias };

    Operand c;
    Operand a;
    Operand b;
    Operand bias;
    int64_t m = 0;
    int64_t n = 0;
    int64_t k = 0;
    Start start = Start::Zero;
    bool gemv = false;    // A is one contiguous row, and so are its scales (assumed)
    bool scaled = false;  // MX
    bool sparse = false;  // B is stored at half of k
    int64_t aRowStride = 0;
    int64_t aDepthStride = 0;
    int mantissaBits = 23;  // fewer for HF32
    bool tiesToEven = true;
    UnitFlag unitFlag;

    int64_t ColumnFractals() const { return DivideUp(n, FRACTAL_ROWS); }
    int64_t DepthFractals() const { return DivideUp(BytesOf(a.type, k), BLOCK_BYTES); }
    int64_t BDepthFractals() const { return sparse ? DivideUp(DepthFractals(), 2) : DepthFractals(); }
    int64_t BDepthStride() const { return ColumnFractals() * FRACTAL_BYTES; }
    int64_t ScaleRowStride() const { return DivideUp(k, SCALE_BLOCK_DEPTH) * BLOCK_BYTES; }
    int64_t CColumnStride() const { return RoundUp(m, FRACTAL_ROWS) * L0C_ROW_BYTES; }
};

/// A quantisation parameter is 64 bits: a scale, and for 8-bit results an offset and a sign.
struct Quantisation {
    uint64_t scalar = 0;
    std::optional<Operand> perColumn;
    bool hasPreShift = false;
    bool hybrid = false;  // the rounding to hifloat8
};

/// Converts values of L0C and stores them: (i, j) goes to element `j % groupColumns` at
/// `to + i * toRowStride + j / groupColumns * toGroupStride`. That describes ND, DN and every NZ.
struct Fixpipe {
    Operand to;
    Operand from;
    PairedAxis matrices;
    int64_t rows = 0;
    int64_t columns = 0;
    int64_t fromRowStride = L0C_ROW_BYTES;
    int64_t fromColumnStride = 0;  // between fractal columns
    int64_t groupColumns = FRACTAL_ROWS;
    int64_t toRowStride = 0;
    int64_t toGroupStride = 0;
    std::optional<Quantisation> quantisation;
    bool relu = false;
    bool saturate = false;  // infinities become the largest value, and NaN becomes 0
    Atomic atomic;
    UnitFlag unitFlag;

    bool StoresRows() const { return toGroupStride == BytesOf(to.type, groupColumns); }
    bool StoresFractals() const { return !StoresRows() && groupColumns > 1; }
};

}  // namespace cubelab::isa
