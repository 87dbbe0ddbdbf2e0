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

/// Packs one row of a tile of A: its whole blocks, and then the `last` one if there is one.
template <uint32_t FLIP, class Format>
HWY_INLINE void PackRow(Format format, std::byte* to, int64_t groupStride, const std::byte* from, int64_t depthStride,
                        int64_t wholeBlocks, const PartialBlock* last)
{
    for (int64_t block = 0; block < wholeBlocks; ++block) {
        PackBlock<FLIP>(format, to, groupStride, from);
        from += depthStride;
        to += Format::PARTS * groupStride;
    }
    if (last != nullptr) {
        std::byte padded[BLOCK_BYTES];
        last->CopyPadded(padded, from, true);
        PackBlock<FLIP>(format, to, groupStride, padded);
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
using CellTag = hn::CappedTag<typename Format::Cell, FRACTAL_ROWS>;

/// One block of as many columns as a vector has cells.
template <class Format>
HWY_INLINE void PackColumns(const Format& format, std::byte* to, const std::byte* from, int64_t pitch)
{
    using Cell = typename Format::Cell;
    using Tag = CellTag<Format>;
    CUBELAB_UNROLL
    for (int first = 0; first < 2 * LANE_CELLS<Tag>; first += LANE_CELLS<Tag>) {
        hn::Vec<Tag> cells[LANE_CELLS<Tag>];
        LoadColumns(Tag(), cells, from + first * sizeof(Cell), LANE_CELLS<Tag> * pitch, pitch);
        CUBELAB_UNROLL
        for (int i = 0; i < LANE_CELLS<Tag>; ++i) {
            std::byte* words = to + (first + i) * SUM_ROW_BYTES;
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

/// Packs 16 columns of B that are `pitch` apart and run along the depth.
template <class Format>
HWY_NOINLINE void PackPanel(Format format, std::byte* to, const std::byte* from, int64_t pitch, int64_t depthStride,
                            int64_t blocks)
{
    for (int column = 0; column < FRACTAL_ROWS; column += hn::MaxLanes(CellTag<Format>())) {
        for (int64_t block = 0; block < blocks; ++block) {
            PackColumns(format, to + block * Format::PARTS * PANEL_GROUP_BYTES + column * 4,
                        from + block * depthStride + column * pitch, pitch);
        }
    }
}

template <class Format>
void PackLastFractal(Format format, std::byte* to, const std::byte* from, const PartialBlock& last)
{
    std::byte padded[FRACTAL_BYTES];
    for (int at = 0; at < FRACTAL_BYTES; at += BLOCK_BYTES) {
        last.CopyPadded(padded + at, from + at, false);
    }
    PackPanel(format, to, padded, BLOCK_BYTES, 0, 1);
}

/// Words of one `Element` from each of as many rows as a word holds.
template <class Element>
HWY_INLINE Words LoadInterleaved(const std::byte* from, int64_t pitch)
{
    const auto row = [&](int index) {
        return hn::PromoteTo(WordTag(), Load(hn::Rebind<Element, WordTag>(), from + index * pitch));
    };
    if constexpr (sizeof(Element) == 2) {
        return hn::Or(row(0), hn::ShiftLeft<16>(row(1)));
    } else {
        return hn::Or(hn::Or(row(0), hn::ShiftLeft<8>(row(1))),
                      hn::Or(hn::ShiftLeft<16>(row(2)), hn::ShiftLeft<24>(row(3))));
    }
}

/// Which of a block's steps a part of one of its words is.
template <class Format>
constexpr int64_t StepOf(int64_t word, int part)
{
    return sizeof(typename Format::Cell) == 2 ? 2 * word + part : part * GROUP_STEPS + word;
}

/// One of the steps that a word of input gives, for a vector of columns whose depths are `pitch` apart.
template <class Format>
HWY_INLINE Words LoadStep(const Format& format, const std::byte* from, int64_t pitch, int part)
{
    if constexpr (sizeof(typename Format::Cell) == 2) {
        const std::byte* row = from + (Format::ODD_FIRST ? part ^ 1 : part) * pitch;
        return hn::BitCast(WordTag(), Format::Widen(Load(hn::Rebind<uint16_t, WordTag>(), row)));
    } else if constexpr (Bits(Format::INPUT) == 32) {
        return format.Expand(Load(WordTag(), from), part);
    } else if constexpr (Format::PARTS == 2) {
        // The pairs that Expand makes of bytes, in fewer instructions.
        const hn::Rebind<int8_t, WordTag> bytes;
        const hn::Repartition<int16_t, WordTag> halves;
        const auto low = hn::PromoteTo(IntTag(), Load(bytes, from + (1 - part) * pitch));
        const auto high = hn::ShiftLeft<16>(hn::PromoteTo(IntTag(), Load(bytes, from + (3 - part) * pitch)));
        return hn::BitCast(WordTag(), hn::OddEven(hn::BitCast(halves, high), hn::BitCast(halves, low)));
    } else {
        return LoadInterleaved<hwy::UnsignedFromSize<Bits(Format::INPUT) / 8>>(from, pitch);
    }
}

/// Packs the first `PANELS` x 16 columns of a B that has a line for each depth.
template <int PANELS, class Format>
HWY_INLINE void PackAcross(Format format, std::byte* to, int64_t panelStride, PlainRows from, int64_t blocks)
{
    for (int64_t block = 0; block < blocks; ++block, to += Format::PARTS * PANEL_GROUP_BYTES) {
        for (int word = 0; word < GROUP_STEPS; ++word, from.origin += 32 / Bits(Format::INPUT) * from.pitch) {
            CUBELAB_UNROLL
            for (int part = 0; part < Format::PARTS; ++part) {
                CUBELAB_UNROLL
                for (int column = 0; column < PANELS * FRACTAL_ROWS; column += hn::MaxLanes(WordTag())) {
                    Store(to + column / FRACTAL_ROWS * panelStride + StepOf<Format>(word, part) * SUM_ROW_BYTES +
                              column % FRACTAL_ROWS * 4,
                          LoadStep(format, from.At(0, BytesOf(Format::INPUT, column)), from.pitch, part));
                }
            }
        }
    }
}

CUBELAB_SIMD_END
