// Multiply: the blocking around the tiles.
//
// L0 is small enough to need one level only. A is packed once and streams from the host's L2 cache. B is packed a
// tile's width at a time, just before its use, and stays in L1. C is read and written in place, in address order.
#pragma once

#include <algorithm>
#include <array>

#include "model/numeric/integer.h"
#include "model/simd/scratch.h"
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

inline SumView<const std::byte> StartOf(const MultiplyJob& job, int64_t panel)
{
    switch (job.start) {
        case Accumulator::Keep: return {job.c + panel * job.cColumnStride, SUM_ROW_BYTES, job.cColumnStride};
        case Accumulator::Bias: return {job.bias + panel * SUM_ROW_BYTES, 0, SUM_ROW_BYTES};
        default: return ZERO_SUMS;
    }
}

template <class Instruction, class Format>
HWY_NOINLINE void MultiplyAs(Format format, const MultiplyJob& job)
{
    const int64_t groups = DivideUp(job.k * Bits(Format::INPUT), 8 * BLOCK_BYTES) * Format::PARTS;
    const int64_t panelBytes = groups * PANEL_GROUP_BYTES + SUM_ROW_BYTES;
    std::byte* packedB = Scratch(Instruction::PANELS * panelBytes + job.m * groups * BLOCK_BYTES);
    std::byte* packedA = packedB + Instruction::PANELS * panelBytes;
    Lookahead& lookahead = Lookahead::OfThread();
    const PartialBlock last(Format::INPUT, job.k);
    const auto bands = SplitRows(job.m, Instruction::ROWS);

    int64_t row = 0;
    for (const Band& band : bands) {
        for (int64_t tile = 0; tile < band.tiles; ++tile, row += band.rows) {
            PackRows<Instruction::A_FLIP>(format, job, last, packedA + row * groups * BLOCK_BYTES, row, band.rows);
        }
    }

    const int64_t allPanels = DivideUp(job.n, FRACTAL_ROWS);
    for (int64_t first = 0; first < allPanels; first += Instruction::PANELS) {
        const int64_t panels = std::min<int64_t>(Instruction::PANELS, allPanels - first);
        for (int64_t panel = 0; panel < panels; ++panel) {
            PackPanel(format, job, last, packedB + panel * panelBytes, job.b + (first + panel) * FRACTAL_BYTES);
            if constexpr (Instruction::A_FLIP != 0) {
                AppendExcess<Instruction>(packedB + panel * panelBytes, groups);
            }
        }
        TileRun run = {.a = packedA,
                       .b = packedB,
                       .bPanelStride = panelBytes,
                       .groups = groups,
                       .start = StartOf(job, first),
                       .c = job.c + first * job.cColumnStride,
                       .cPanelStride = job.cColumnStride,
                       .lookahead = &lookahead};
        for (const Band& band : bands) {
            if (band.tiles > 0) {
                RoutineFor<Instruction>(band.rows, panels)(run, band.tiles);
            }
        }
    }
}

template <class Instruction, class Format>
void Multiply(const MultiplyJob& job)
{
    MultiplyAs<Instruction>(Format(), job);
}

CUBELAB_SIMD_END
