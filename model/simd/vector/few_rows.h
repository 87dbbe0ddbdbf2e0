// Multiply for a few rows of A and a plain row-major B. Each element of B is used so little that packing it would cost
// more than multiplying it. So B is read where it is, eight rows at a time, and the sums wait in C.
#pragma once

#include "model/simd/lookahead.h"
#include "model/simd/scratch.h"
#include "model/simd/vector/pack.h"
#include "model/simd/vector/target.h"
#include "model/simd/vector/tile.h"

CUBELAB_SIMD_BEGIN

inline constexpr int FEW_ROWS = 4;
inline constexpr int STREAMS = 8;  // no more than the ways of an L1 cache, since they may all fall into one set

/// Adds `STREAMS` depths to the sums of one panel. `a` is at their first word in the first row.
template <class Instruction, int ROWS, class Format>
HWY_INLINE void AddDepths(const Format& format, Words (&sums)[ROWS][PANEL_VECTORS], const std::byte* a, int64_t aPitch,
                          const std::byte* b, int64_t bPitch)
{
    constexpr int WORD_DEPTHS = 32 / Bits(Format::INPUT);
    CUBELAB_UNROLL
    for (int step = 0; step < STREAMS / WORD_DEPTHS * Format::PARTS; ++step) {
        const int word = step / Format::PARTS;
        const int part = step % Format::PARTS;
        CUBELAB_UNROLL
        for (int v = 0; v < PANEL_VECTORS; ++v) {
            const std::byte* from =
                b + word * WORD_DEPTHS * bPitch + BytesOf(Format::INPUT, v * hn::MaxLanes(WordTag()));
            const Words columns = LoadStep(format, from, bPitch, part);
            CUBELAB_UNROLL
            for (int row = 0; row < ROWS; ++row) {
                const Words left = Broadcast(a + row * aPitch + StepOf<Format>(word, part) * 4);
                sums[row][v] = Instruction::Step(sums[row][v], left, columns);
            }
            if constexpr (Instruction::A_FLIP != 0) {
                const Words excess =
                    Instruction::Step(hn::Zero(WordTag()), hn::Set(WordTag(), Instruction::A_FLIP), columns);
                CUBELAB_UNROLL
                for (int row = 0; row < ROWS; ++row) {
                    sums[row][v] = hn::Sub(sums[row][v], excess);
                }
            }
        }
    }
}

/// Computes the plain columns, for a job of at most `ROWS` rows.
template <class Instruction, int ROWS = FEW_ROWS, class Format>
HWY_NOINLINE void MultiplyFewRows(Format format, const MultiplyJob& shared)
{
    if constexpr (ROWS > 1) {
        if (shared.m < ROWS) {
            return MultiplyFewRows<Instruction, ROWS - 1>(format, shared);
        }
    }
    constexpr int64_t PANEL_BYTES = BytesOf(Format::INPUT, FRACTAL_ROWS);
    constexpr int64_t ROWS_AHEAD = 2 * STREAMS;
    const MultiplyJob job = shared;  // a copy, which stores of bytes cannot alias
    const int64_t blocks = BytesOf(Format::INPUT, job.k) / BLOCK_BYTES;
    const int64_t aPitch = blocks * Format::PARTS * BLOCK_BYTES;
    std::byte* packedA = Scratch(ROWS * aPitch);
    for (int row = 0; row < ROWS; ++row) {
        PackRow<Instruction::A_FLIP>(format, packedA + row * aPitch, BLOCK_BYTES, job.BlockOfA(row, 0),
                                     job.DepthStrideOfA(row), blocks, nullptr);
    }
    const int64_t pitch = job.plainB.pitch;
    const int64_t inLine = (job.plainB.blockStride == BLOCK_BYTES ? LINE_BYTES : BLOCK_BYTES) - 1;
    for (int64_t depth = 0; depth < job.k; depth += STREAMS) {
        const int64_t word = BytesOf(Format::INPUT, depth) / 4;
        const std::byte* a =
            packedA + (word / GROUP_STEPS * Format::PARTS * GROUP_STEPS + StepOf<Format>(word % GROUP_STEPS, 0)) * 4;
        SumView<const std::byte> start = StartOf(job, depth == 0 ? job.start : Accumulator::Keep, 0);
        SumView<std::byte> c = {job.c, SUM_ROW_BYTES, job.cColumnStride};
        for (int64_t at = 0; at < job.plainB.count / FRACTAL_ROWS * PANEL_BYTES; at += PANEL_BYTES) {
            const std::byte* b = job.plainB.At(depth, at);
            for (int row = 0; row < STREAMS && (at & inLine) == 0; ++row) {
                __builtin_prefetch(b + (ROWS_AHEAD + row) * pitch, 0, 2);
            }
            Words sums[ROWS][PANEL_VECTORS];
            LoadSums(sums, start);
            AddDepths<Instruction>(format, sums, a, aPitch, b, pitch);
            CUBELAB_UNROLL
            for (int i = 0; i < ROWS * PANEL_VECTORS; ++i) {
                Store(c.At(i / PANEL_VECTORS, i % PANEL_VECTORS), sums[i / PANEL_VECTORS][i % PANEL_VECTORS]);
            }
            start.data += start.panelStride;
            c.data += c.panelStride;
        }
    }
}

CUBELAB_SIMD_END
