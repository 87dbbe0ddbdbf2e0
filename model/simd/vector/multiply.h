// Multiply: the blocking around the tiles.
//
// The depth is cut into passes. In each, A is packed once and streams from the host's L2 cache. B is packed a narrow
// slice at a time, just before its use, and stays in L1. C is read and written in place, in address order.
#pragma once

#include <algorithm>
#include <array>

#include "model/numeric/integer.h"
#include "model/simd/scratch.h"
#include "model/simd/vector/few_rows.h"
#include "model/simd/vector/pack.h"
#include "model/simd/vector/target.h"
#include "model/simd/vector/tile.h"

CUBELAB_SIMD_BEGIN

struct Band {
    int64_t tiles;
    int64_t rows;  // of each tile
};

/// Shares the rows evenly among the fewest tiles: a short last tile would have too few sums to hide their latency.
inline std::array<Band, 2> SplitRows(int64_t m, int64_t mostRows)
{
    const int64_t tiles = DivideUp(m, mostRows);
    const int64_t rows = DivideUp(m, tiles);
    const int64_t shorter = tiles * rows - m;
    return {{{tiles - shorter, rows}, {shorter, rows - 1}}};
}

/// With few rows, the time goes to reading B, and memory gives a row-major B faster in wide patches than in tall ones.
/// A tile's panels of B take at most 16 KiB, so that they stay in L1 while A and C pass through it.
inline int64_t BlocksPerPass(const MultiplyJob& job, int groupsPerBlock, int64_t tilePanels)
{
    const int64_t groups = 16 * KIB / (RoundUp(tilePanels, 2) * PANEL_GROUP_BYTES);
    return job.m <= 32 && !job.plainB.depthIsContiguous ? 4 : groups / groupsPerBlock;
}

template <class Instruction, class Format>
class Multiplication {
public:
    Multiplication(Format format, const MultiplyJob& job) : format_(format), job_(job)
    {
        const int64_t passes = DivideUp(allBlocks_, passBlocks_);
        const int64_t turns = passes * DivideUp(allPanels_, Instruction::PANELS) * (bands_[0].tiles + bands_[1].tiles);
        const PlainRows& a = job.plainA;
        const PlainRows& b = job.plainB;
        const int64_t passBytes = passBlocks_ * BLOCK_BYTES;
        if (a.count > 0) {
            lookaheads_[0] = {a, {a.count, BytesOf(INPUT, job.k)}, {a.count, passBytes}, turns};
        }
        if (b.count > 0 && b.depthIsContiguous) {
            lookaheads_[1] = {b, {b.count, BytesOf(INPUT, job.k)}, {SLICE_PANELS * FRACTAL_ROWS, passBytes}, turns};
        } else if (b.count > 0) {
            const int64_t depths = passBlocks_ * BLOCK_DEPTH;
            const int64_t width =
                std::max(BytesOf(INPUT, SLICE_PANELS * FRACTAL_ROWS), PATCH_LINES / depths * LINE_BYTES);
            lookaheads_[1] = {b, {job.k, BytesOf(INPUT, b.count)}, {depths, width}, turns};
        }
    }

    void Run()
    {
        for (int64_t first = 0; first < allBlocks_; first += passBlocks_) {
            const bool isLast = first + passBlocks_ >= allBlocks_;
            RunPass({first, isLast ? allBlocks_ - first : passBlocks_, isLast && last_.Exists() ? &last_ : nullptr});
        }
    }

private:
    static constexpr DType INPUT = Format::INPUT;
    static constexpr int64_t BLOCK_DEPTH = BLOCK_BYTES * 8 / Bits(INPUT);
    static constexpr int64_t PATCH_LINES = 128;
    /// So that a slice takes whole lines of a row-major B.
    static constexpr int SLICE_PANELS = std::max<int>(Instruction::PANELS, LINE_BYTES / BytesOf(INPUT, FRACTAL_ROWS));

    /// A range of depths, in blocks of the input.
    struct Pass {
        int64_t first;
        int64_t blocks;
        const PartialBlock* last;  // null unless k ends inside its last block

        int64_t WholeBlocks() const { return last != nullptr ? blocks - 1 : blocks; }
    };

    HWY_INLINE void RunPass(const Pass& pass)
    {
        const int64_t groups = pass.blocks * Format::PARTS;
        PackA(pass);
        for (int64_t slice = 0; slice < allPanels_; slice += SLICE_PANELS) {
            const int64_t end = std::min(slice + SLICE_PANELS, allPanels_);
            PackB(pass, slice, end);
            for (int64_t first = slice; first < end; first += Instruction::PANELS) {
                TileRun run = {.a = packedA_,
                               .b = packedB_ + (first - slice) * panelBytes_,
                               .bPanelStride = panelBytes_,
                               .groups = groups,
                               .start = StartOf(job_, pass.first == 0 ? job_.start : Accumulator::Keep, first),
                               .c = job_.c + first * job_.cColumnStride,
                               .cPanelStride = job_.cColumnStride,
                               .lookaheads = lookaheads_};
                for (const Band& band : bands_) {
                    if (band.tiles > 0) {
                        RoutineFor<Instruction>(band.rows, std::min<int64_t>(Instruction::PANELS, end - first))(
                            run, band.tiles);
                    }
                }
            }
        }
    }

    HWY_NOINLINE void PackA(const Pass& pass) const
    {
        const int64_t groups = pass.blocks * Format::PARTS;
        std::byte* tile = packedA_;
        int64_t first = 0;
        for (const Band& band : bands_) {
            const int64_t groupStride = band.rows * BLOCK_BYTES;
            for (int64_t index = 0; index < band.tiles; ++index, first += band.rows) {
                for (int64_t row = first; row < first + band.rows; ++row) {
                    std::byte* to = tile + (row - first) * BLOCK_BYTES;
                    PackRow<Instruction::A_FLIP>(format_, to, groupStride, job_.BlockOfA(row, pass.first),
                                                 job_.DepthStrideOfA(row), pass.WholeBlocks(), pass.last);
                    if constexpr (Instruction::CROSSES) {
                        AppendExcessOfRow<Instruction>(to, groupStride, groups);
                    }
                }
                tile += (groups + (Instruction::CROSSES ? 1 : 0)) * groupStride;
            }
        }
    }

    HWY_NOINLINE void PackB(const Pass& pass, int64_t first, int64_t end) const
    {
        const PlainRows& plain = job_.plainB;
        for (int64_t panel = first; panel < end; ++panel) {
            std::byte* to = packedB_ + (panel - first) * panelBytes_;
            const int64_t column = panel * FRACTAL_ROWS;
            const bool isPlain = column < plain.count;
            if (!isPlain || plain.depthIsContiguous) {
                PackPanel(format_, to, job_.BlockOfB(column, pass.first), isPlain ? plain.pitch : BLOCK_BYTES,
                          isPlain ? plain.blockStride : job_.bDepthStride, pass.WholeBlocks());
                if (pass.last != nullptr) {
                    PackLastFractal(format_, to + pass.WholeBlocks() * Format::PARTS * PANEL_GROUP_BYTES,
                                    job_.BlockOfB(column, allBlocks_ - 1), *pass.last);
                }
            } else if constexpr (INPUT != DType::Int4) {
                PlainRows from = plain;
                from.origin = plain.At(pass.first * BLOCK_DEPTH, BytesOf(INPUT, column));
                if (column + SLICE_PANELS * FRACTAL_ROWS <= plain.count && panel == first) {
                    PackAcross<SLICE_PANELS>(format_, to, panelBytes_, from, pass.blocks);
                    break;
                }
                PackAcross<1>(format_, to, panelBytes_, from, pass.blocks);
            }
        }
        for (int64_t panel = first; panel < end && HAS_EXCESS<Instruction>; ++panel) {
            AppendExcessOfColumns<Instruction>(packedB_ + (panel - first) * panelBytes_, pass.blocks * Format::PARTS);
        }
    }

    const Format format_;
    const MultiplyJob job_;
    const PartialBlock last_ = {INPUT, job_.k};
    const int64_t allPanels_ = DivideUp(job_.n, FRACTAL_ROWS);
    const int64_t tilePanels_ = std::min<int64_t>(Instruction::PANELS, allPanels_);
    const std::array<Band, 2> bands_ = SplitRows(job_.m, Instruction::RowsFor(tilePanels_));
    const int64_t allBlocks_ = DivideUp(BytesOf(INPUT, job_.k), BLOCK_BYTES);
    const int64_t passBlocks_ = std::min(allBlocks_, BlocksPerPass(job_, Format::PARTS, tilePanels_));
    const int64_t panelBytes_ = passBlocks_ * Format::PARTS * PANEL_GROUP_BYTES + SUM_ROW_BYTES;
    std::byte* const packedB_ =
        Scratch(SLICE_PANELS * panelBytes_ + job_.m * (passBlocks_ * Format::PARTS + 1) * BLOCK_BYTES);
    std::byte* const packedA_ = packedB_ + SLICE_PANELS * panelBytes_;
    Lookahead lookaheads_[2];
};

template <class Instruction, class Format>
HWY_NOINLINE void MultiplyAs(Format format, MultiplyJob job)
{
    if constexpr (Format::INPUT != DType::Int4) {
        if (job.m <= FEW_ROWS && job.plainB.count > 0 && !job.plainB.depthIsContiguous) {
            MultiplyFewRows<Instruction>(format, job);
            const int64_t panels = job.plainB.count / FRACTAL_ROWS;
            job.n -= job.plainB.count;
            job.c += panels * job.cColumnStride;
            job.bias += job.start == Accumulator::Bias ? panels * SUM_ROW_BYTES : 0;
            job.plainB = {};
        }
    }
    if (job.n > 0) {
        Multiplication<Instruction, Format>(format, job).Run();
    }
}

template <class Instruction, class Format>
void Multiply(const MultiplyJob& job)
{
    MultiplyAs<Instruction>(Format(), job);
}

CUBELAB_SIMD_END
