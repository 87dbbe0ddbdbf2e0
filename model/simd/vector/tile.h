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
#include "model/simd/vector/pack.h"
#include "model/simd/vector/target.h"

CUBELAB_SIMD_BEGIN

inline constexpr int PANEL_VECTORS = SUM_ROW_BYTES / BYTES<WordTag>;

template <int TILE_ROWS, int TILE_PANELS, uint32_t FLIP = 0>
struct TileShape {
    static constexpr int ROWS = TILE_ROWS;      // of the largest tile
    static constexpr int PANELS = TILE_PANELS;  // its fractals of 16 columns
    static constexpr uint32_t A_FLIP = FLIP;    // xor-ed into A's words, for an instruction that wants them unsigned
    static constexpr bool INTEGER = false;
};

template <int TILE_ROWS, int TILE_PANELS, uint32_t FLIP = 0>
struct IntegerTileShape : TileShape<TILE_ROWS, TILE_PANELS, FLIP> {
    static constexpr bool INTEGER = true;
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

/// Tiles of one height, one below another. Running them moves `a`, `start` and `c` past them.
struct TileRun {
    const std::byte* a;
    const std::byte* b;
    int64_t bPanelStride;
    int64_t groups;
    SumView<const std::byte> start;
    std::byte* c;
    int64_t cPanelStride;
    Lookahead* lookahead;
};

/// Flipping A's signs adds 128 times a column's sum to each of its results. That is put after the packed panel, for
/// the tiles to subtract.
template <class Instruction>
HWY_INLINE void AppendExcess(std::byte* panel, int64_t groups)
{
    const WordTag tag;
    for (int at = 0; at < SUM_ROW_BYTES; at += BYTES<WordTag>) {
        Words excess = hn::Zero(tag);
        for (int64_t step = 0; step < groups * GROUP_STEPS; ++step) {
            const Words b = Load(tag, panel + step * SUM_ROW_BYTES + at);
            excess = Instruction::Step(excess, hn::Set(tag, Instruction::A_FLIP), b);
        }
        Store(panel + groups * PANEL_GROUP_BYTES + at, excess);
    }
}

/// Sums of products stay below 2^30, so a start value below that cannot saturate, and wrapping additions will do.
template <int ROWS, int VECTORS>
HWY_INLINE bool MaySaturate(const Words (&starts)[ROWS][VECTORS])
{
    Words signs = hn::Zero(WordTag());
    CUBELAB_UNROLL
    for (int i = 0; i < ROWS * VECTORS; ++i) {
        signs = hn::Or(signs, hn::Add(starts[i / VECTORS][i % VECTORS], hn::Set(WordTag(), 1U << 30)));
    }
    return !hn::AllFalse(IntTag(), hn::Lt(hn::BitCast(IntTag(), signs), hn::Zero(IntTag())));
}

using RunRoutine = void (*)(TileRun& run, int64_t tiles);

/// One tile the slow way: its products apart, and then a saturating addition.
HWY_NOINLINE inline void SaturateTile(RunRoutine routine, TileRun run, int rows, int panels)
{
    constexpr int MOST_SUMS = 32 * BYTES<WordTag> / 4;  // a tile fits the registers
    int32_t products[MOST_SUMS];
    TileRun apart = run;
    apart.start = ZERO_SUMS;
    apart.c = reinterpret_cast<std::byte*>(products);
    apart.cPanelStride = rows * SUM_ROW_BYTES;
    routine(apart, 1);
    for (int line = 0; line < panels * rows; ++line) {
        int32_t sums[FRACTAL_ROWS];
        std::memcpy(sums, run.start.At(line % rows, line / rows * PANEL_VECTORS), sizeof(sums));
        for (int j = 0; j < FRACTAL_ROWS; ++j) {
            sums[j] = std::clamp<int64_t>(int64_t{sums[j]} + products[line * FRACTAL_ROWS + j], INT32_MIN, INT32_MAX);
        }
        std::memcpy(run.c + line / rows * run.cPanelStride + line % rows * SUM_ROW_BYTES, sums, sizeof(sums));
    }
}

template <class Instruction, int ROWS, int VECTORS>
HWY_INLINE void AddGroup(Words (&sums)[ROWS][VECTORS], const std::byte* a, const SumView<const std::byte>& b)
{
    CUBELAB_UNROLL
    for (int step = 0; step < GROUP_STEPS; ++step) {
        asm("" ::: "memory");  // or the compiler loads for later steps too early, and runs out of registers
        Words columns[VECTORS];
        CUBELAB_UNROLL
        for (int v = 0; v < VECTORS; ++v) {
            columns[v] = Load(WordTag(), b.At(step, v));
        }
        CUBELAB_UNROLL
        for (int row = 0; row < ROWS; ++row) {
            uint32_t word;
            std::memcpy(&word, a + row * BLOCK_BYTES + step * 4, 4);
            CUBELAB_UNROLL
            for (int v = 0; v < VECTORS; ++v) {
                sums[row][v] = Instruction::Step(sums[row][v], hn::Set(WordTag(), word), columns[v]);
            }
        }
    }
}

/// False, with nothing done, when the tile needs SaturateTile.
template <class Instruction, int ROWS, int PANELS>
HWY_INLINE bool RunTile(const TileRun& run)
{
    constexpr int VECTORS = PANELS * PANEL_VECTORS;
    Words sums[ROWS][VECTORS];
    CUBELAB_UNROLL
    for (int i = 0; i < ROWS * VECTORS; ++i) {
        sums[i / VECTORS][i % VECTORS] = Load(WordTag(), run.start.At(i / VECTORS, i % VECTORS));
    }
    if (Instruction::INTEGER && MaySaturate(sums)) {
        return false;
    }
    const std::byte* a = run.a;
    SumView<const std::byte> b = {run.b, SUM_ROW_BYTES, run.bPanelStride};
    for (int64_t group = 0; group < run.groups; ++group) {
        AddGroup<Instruction>(sums, a, b);
        a += ROWS * BLOCK_BYTES;
        b.data += PANEL_GROUP_BYTES;
    }
    const SumView<std::byte> c = {run.c, SUM_ROW_BYTES, run.cPanelStride};
    CUBELAB_UNROLL
    for (int i = 0; i < ROWS * VECTORS; ++i) {
        const Words sum = sums[i / VECTORS][i % VECTORS];
        Store(c.At(i / VECTORS, i % VECTORS),
              Instruction::A_FLIP == 0 ? sum : hn::Sub(sum, Load(WordTag(), b.At(0, i % VECTORS))));
    }
    return true;
}

template <class Instruction, int ROWS, int PANELS>
HWY_NOINLINE void RunTiles(TileRun& shared, int64_t tiles)
{
    TileRun run = shared;  // a copy, which stores of bytes cannot alias
    for (int64_t tile = 0; tile < tiles; ++tile) {
        run.lookahead->Step();
        if (!RunTile<Instruction, ROWS, PANELS>(run)) [[unlikely]] {
            SaturateTile(RunTiles<Instruction, ROWS, PANELS>, run, ROWS, PANELS);
        }
        run.a += run.groups * ROWS * BLOCK_BYTES;
        run.start.data += ROWS * run.start.rowStride;
        run.c += ROWS * SUM_ROW_BYTES;
    }
    shared = run;
}

template <class Instruction, int... SHAPES>
constexpr auto ListRoutines(std::integer_sequence<int, SHAPES...> /*shapes*/)
{
    return std::array{RunTiles<Instruction, SHAPES % Instruction::ROWS + 1, SHAPES / Instruction::ROWS + 1>...};
}

template <class Instruction>
RunRoutine RoutineFor(int64_t rows, int64_t panels)
{
    static constexpr auto ROUTINES =
        ListRoutines<Instruction>(std::make_integer_sequence<int, Instruction::ROWS * Instruction::PANELS>());
    return ROUTINES[(panels - 1) * Instruction::ROWS + rows - 1];
}

CUBELAB_SIMD_END
