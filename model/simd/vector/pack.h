// Rewrites the operands in the order in which the tiles read them, a group of 8 steps at a time:
//
//     A, for each tile:               [group][row][step]     so a tile reads one stream, at constant offsets
//     B, for each fractal's columns:  [group][step][column]  so a step's words are whole vectors
//
// Depths beyond k become -0 in A and +0 in B. Their product is -0, the one value whose addition changes no float.
#pragma once

#include <algorithm>
#include <cstring>

#include "model/numeric/integer.h"
#include "model/simd/vector/target.h"
#include "model/simd/vector/transpose.h"

CUBELAB_SIMD_BEGIN

inline constexpr int GROUP_STEPS = BLOCK_BYTES / 4;
inline constexpr int64_t PANEL_GROUP_BYTES = GROUP_STEPS * SUM_ROW_BYTES;

/// The last block of every row of A and column of B, when k ends inside it.
class PartialBlock {
public:
    PartialBlock(DType input, int64_t k) : bits_(k * Bits(input) % (8 * BLOCK_BYTES))
    {
        const int elementBytes = BytesOf(input, 1);
        for (int at = 0; at < BLOCK_BYTES && Exists(); ++at) {
            counts_[at] = static_cast<std::byte>((1 << std::clamp(bits_ - 8 * at, 0, 8)) - 1);
            signs_[at] = static_cast<std::byte>(IsFloat(input) && (at + 1) % elementBytes == 0 ? 0x80 : 0);
        }
    }

    bool Exists() const { return bits_ != 0; }

    HWY_INLINE void CopyPadded(std::byte* to, const std::byte* from, bool negativeZeros) const
    {
        const BlockTag<uint8_t> tag;
        for (int at = 0; at < BLOCK_BYTES; at += BYTES<BlockTag<uint8_t>>) {
            const auto counts = Load(tag, counts_ + at);
            const auto padding = negativeZeros ? hn::AndNot(counts, Load(tag, signs_ + at)) : hn::Zero(tag);
            Store(to + at, hn::OrAnd(padding, counts, Load(tag, from + at)));
        }
    }

private:
    int bits_;
    std::byte counts_[BLOCK_BYTES] = {};
    std::byte signs_[BLOCK_BYTES] = {};
};

/// `FLIP` is xor-ed into every word.
template <uint32_t FLIP, class Format>
HWY_INLINE void PackBlock(const Format& format, std::byte* to, int64_t groupStride, const std::byte* from)
{
    using Tag = BlockTag<uint32_t>;
    CUBELAB_UNROLL
    for (int part = 0; part < Format::PARTS; ++part) {
        CUBELAB_UNROLL
        for (int at = 0; at < BLOCK_BYTES; at += BYTES<Tag>) {
            std::byte* words = to + part * groupStride + at;
            if constexpr (sizeof(typename Format::Cell) == 4) {
                Store(words, hn::Xor(format.Expand(Load(Tag(), from + at), part), hn::Set(Tag(), FLIP)));
            } else {
                const hn::Rebind<uint16_t, Tag> cellTag;
                const auto cells = Load(cellTag, from + (part * BLOCK_BYTES + at) / 2);
                Store(words, Format::Widen(Format::ODD_FIRST ? hn::Reverse2(cellTag, cells) : cells));
            }
        }
    }
}

/// Packs the `rows` rows of A that make one tile.
template <uint32_t FLIP, class Format>
HWY_INLINE void PackRows(const Format& format, const MultiplyJob& job, const PartialBlock& last, std::byte* to,
                         int64_t firstRow, int64_t rows)
{
    const int64_t wholeBlocks = job.k * Bits(Format::INPUT) / (8 * BLOCK_BYTES);
    const int64_t depthStride = job.aDepthStride;
    const int64_t groupStride = rows * BLOCK_BYTES;
    for (int64_t row = firstRow; row < firstRow + rows; ++row, to += BLOCK_BYTES) {
        const std::byte* from = job.a + row / FRACTAL_ROWS * job.aRowStride + row % FRACTAL_ROWS * BLOCK_BYTES;
        std::byte* words = to;
        for (int64_t block = 0; block < wholeBlocks; ++block) {
            PackBlock<FLIP>(format, words, groupStride, from);
            from += depthStride;
            words += Format::PARTS * groupStride;
        }
        if (last.Exists()) {
            std::byte padded[BLOCK_BYTES];
            last.CopyPadded(padded, from, true);
            PackBlock<FLIP>(format, words, groupStride, padded);
        }
    }
}

/// Stores the floats that one depth of 16-bit cells gives.
template <class Format, class Vector>
HWY_INLINE void StoreWidened(std::byte* to, Vector cells)
{
    using Tag = hn::DFromV<Vector>;
    if constexpr (BYTES<Tag> < BYTES<WordTag>) {
        Store(to, Format::Widen(cells));
    } else {
        Store(to, Format::Widen(hn::LowerHalf(hn::Half<Tag>(), cells)));
        Store(to + BYTES<Tag>, Format::Widen(hn::UpperHalf(hn::Half<Tag>(), cells)));
    }
}

template <class Format>
HWY_INLINE void PackFractal(const Format& format, std::byte* to, const std::byte* from)
{
    using Cell = typename Format::Cell;
    using Tag = hn::CappedTag<Cell, FRACTAL_ROWS>;
    CUBELAB_UNROLL
    for (int first = 0; first < 2 * LANE_CELLS<Tag>; first += LANE_CELLS<Tag>) {
        CUBELAB_UNROLL
        for (int column = 0; column < FRACTAL_ROWS; column += hn::MaxLanes(Tag())) {
            hn::Vec<Tag> cells[LANE_CELLS<Tag>];
            LoadColumns(Tag(), cells, from + column * BLOCK_BYTES + first * sizeof(Cell));
            CUBELAB_UNROLL
            for (int i = 0; i < LANE_CELLS<Tag>; ++i) {
                std::byte* words = to + (first + i) * SUM_ROW_BYTES + column * 4;
                if constexpr (sizeof(Cell) == 2) {
                    StoreWidened<Format>(words, cells[Format::ODD_FIRST ? i ^ 1 : i]);
                } else {
                    CUBELAB_UNROLL
                    for (int part = 0; part < Format::PARTS; ++part) {
                        Store(words + part * PANEL_GROUP_BYTES, format.Expand(cells[i], part));
                    }
                }
            }
        }
    }
}

/// Packs the 16 columns of B whose first fractal is at `from`.
template <class Format>
HWY_NOINLINE void PackPanel(Format format, const MultiplyJob& job, const PartialBlock& last, std::byte* to,
                            const std::byte* from)
{
    const int64_t blocks = DivideUp(job.k * Bits(Format::INPUT), 8 * BLOCK_BYTES);
    const int64_t depthStride = job.bDepthStride;
    std::byte padded[FRACTAL_BYTES];
    for (int64_t block = 0; block < blocks; ++block) {
        const std::byte* fractal = from + block * depthStride;
        if (block == blocks - 1 && last.Exists()) {
            for (int at = 0; at < FRACTAL_BYTES; at += BLOCK_BYTES) {
                last.CopyPadded(padded + at, fractal + at, false);
            }
            fractal = padded;
        }
        PackFractal(format, to + block * Format::PARTS * PANEL_GROUP_BYTES, fractal);
    }
}

CUBELAB_SIMD_END
