// The innermost loop: a tile of C stays in registers while the whole depth is added to it.
//
// It is written once for every multiply instruction. An instruction is a TileShape with a function Step(sum, a, b),
// which gives the sums with one more product in each lane.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "model/simd/lookahead.h"
#include "model/simd/vector/excess.h"
#include "model/simd/vector/pack.h"
#include "model/simd/vector/target.h"

CUBELAB_SIMD_BEGIN

inline constexpr int PANEL_VECTORS = SUM_ROW_BYTES / BYTES<WordTag>;

template <int TILE_ROWS, int TILE_PANELS, uint32_t FLIP = 0>
struct TileShape {
    static constexpr int ROWS = TILE_ROWS;      // of the widest tile
    static constexpr int PANELS = TILE_PANELS;  // its fractals of 16 columns
    static constexpr uint32_t A_FLIP = FLIP;    // xor-ed into A's words, for an instruction that wants them unsigned
    static constexpr bool CROSSES = false;      // see excess.h

    /// A narrower tile is taller, up to a point, so that it still has sums enough to hide their latency.
    static constexpr int RowsFor(int64_t panels) { return std::min<int>(2 * ROWS, ROWS * PANELS / panels); }
};

/// Where sums are, or what they start from. A stride of 0 repeats a bias.
template <class Byte>
struct SumView {
    Byte* data;
    int64_t rowStride;
    int64_t panelStride;

    /// Vectors are counted along the row, through the panels.
    HWY_INLINE Byte* At(int64_t row, int vector) const
    {
        return data + row * rowStride + vector / PANEL_VECTORS * panelStride + vector % PANEL_VECTORS * BYTES<WordTag>;
    }
};

alignas(SUM_ROW_BYTES) inline constexpr std::byte ZERO_ROW[SUM_ROW_BYTES] = {};
inline constexpr SumView<const std::byte> ZERO_SUMS = {ZERO_ROW, 0, 0};

inline SumView<const std::byte> StartOf(const MultiplyJob& job, Accumulator start, int64_t panel)
{
    switch (start) {
        case Accumulator::Keep: return {job.c + panel * job.cColumnStride, SUM_ROW_BYTES, job.cColumnStride};
        case Accumulator::Bias: return {job.bias + panel * SUM_ROW_BYTES, 0, SUM_ROW_BYTES};
        default: return ZERO_SUMS;
    }
}

template <int ROWS, int VECTORS>
HWY_INLINE void LoadSums(Words (&sums)[ROWS][VECTORS], const SumView<const std::byte>& from)
{
    CUBELAB_UNROLL
    for (int i = 0; i < ROWS * VECTORS; ++i) {
        sums[i / VECTORS][i % VECTORS] = Load(WordTag(), from.At(i / VECTORS, i % VECTORS));
    }
}

HWY_INLINE Words Broadcast(const std::byte* from)
{
    uint32_t word;
    std::memcpy(&word, from, sizeof word);
    return hn::Set(WordTag(), word);
}

/// Running a tile moves `a`, `start` and `c` to the one below it.
struct TileRun {
    const std::byte* a;
    const std::byte* b;
    int64_t bPanelStride;
    int64_t groups;
    SumView<const std::byte> start;
    std::byte* c;
    int64_t cPanelStride;
    Lookahead* lookaheads;  // of A and of B
};

template <class Instruction, int ROWS, int VECTORS>
HWY_INLINE void AddGroup(Words (&sums)[ROWS][VECTORS], const std::byte* a, const SumView<const std::byte>& b)
{
    constexpr int STEPS = Instruction::CROSSES ? 2 : 1;
    CUBELAB_UNROLL
    for (int step = 0; step < GROUP_STEPS; step += STEPS) {
        asm("" ::: "memory");  // or the compiler loads for later steps too early, and runs out of registers
        Words columns[VECTORS][STEPS];
        CUBELAB_UNROLL
        for (int i = 0; i < VECTORS * STEPS; ++i) {
            columns[i / STEPS][i % STEPS] = Load(WordTag(), b.At(step + i % STEPS, i / STEPS));
        }
        CUBELAB_UNROLL
        for (int row = 0; row < ROWS; ++row) {
            const std::byte* words = a + row * BLOCK_BYTES + step * 4;
            const Words left[] = {Broadcast(words), Broadcast(words + (STEPS - 1) * 4)};
            CUBELAB_UNROLL
            for (int v = 0; v < VECTORS; ++v) {
                if constexpr (Instruction::CROSSES) {
                    sums[row][v] = CrossedStep<Instruction>(sums[row][v], left, columns[v]);
                } else {
                    sums[row][v] = Instruction::Step(sums[row][v], left[0], columns[v][0]);
                }
            }
        }
    }
}

/// Runs `count` tiles, one below the other. Integer sums wrap.
template <class Instruction, int ROWS, int PANELS>
HWY_NOINLINE void RunTiles(TileRun& shared, int64_t count)
{
    TileRun run = shared;  // a copy, which stores of bytes cannot alias
    constexpr int VECTORS = PANELS * PANEL_VECTORS;
    for (; count > 0; --count) {
        Words sums[ROWS][VECTORS];
        LoadSums(sums, run.start);
        run.lookaheads[0].Turn();
        run.lookaheads[1].Turn();
        SumView<const std::byte> b = {run.b, SUM_ROW_BYTES, run.bPanelStride};
        for (int64_t group = 0; group < run.groups; ++group) {
            AddGroup<Instruction>(sums, run.a, b);
            run.a += ROWS * BLOCK_BYTES;
            b.data += PANEL_GROUP_BYTES;
        }
        const SumView<std::byte> c = {run.c, SUM_ROW_BYTES, run.cPanelStride};
        CUBELAB_UNROLL
        for (int i = 0; i < ROWS * VECTORS; ++i) {
            Words sum = sums[i / VECTORS][i % VECTORS];
            if constexpr (HAS_EXCESS<Instruction>) {
                sum = hn::Sub(sum, Load(WordTag(), b.At(0, i % VECTORS)));
            }
            if constexpr (Instruction::CROSSES) {
                sum = hn::Sub(sum, Broadcast(run.a + i / VECTORS * BLOCK_BYTES));
            }
            Store(c.At(i / VECTORS, i % VECTORS), sum);
        }
        run.a += Instruction::CROSSES ? ROWS * BLOCK_BYTES : 0;
        run.start.data += ROWS * run.start.rowStride;
        run.c += ROWS * SUM_ROW_BYTES;
    }
    shared.a = run.a;
    shared.start.data = run.start.data;
    shared.c = run.c;
}

using TileRoutine = void (*)(TileRun&, int64_t);

template <class Instruction, int ROWS, int PANELS>
constexpr TileRoutine RoutineIfItFits()
{
    if constexpr (ROWS <= Instruction::RowsFor(PANELS)) {
        return RunTiles<Instruction, ROWS, PANELS>;
    }
    return nullptr;
}

template <class Instruction, int... SHAPES>
constexpr auto ListRoutines(std::integer_sequence<int, SHAPES...> /*shapes*/)
{
    constexpr int PANELS = Instruction::PANELS;
    return std::array{RoutineIfItFits<Instruction, SHAPES / PANELS + 1, SHAPES % PANELS + 1>()...};
}

template <class Instruction>
TileRoutine RoutineFor(int64_t rows, int64_t panels)
{
    static constexpr auto ROUTINES =
        ListRoutines<Instruction>(std::make_integer_sequence<int, Instruction::RowsFor(1) * Instruction::PANELS>());
    return ROUTINES[(rows - 1) * Instruction::PANELS + panels - 1];
}

CUBELAB_SIMD_END
