// One stretch of K for one tile of the reference product. Operands are first copied as 32-bit words, each holding as
// many steps of K as one multiply-add takes. Everything is inlined into a caller that names the instruction set.
#pragma once

#include <algorithm>
#include <cstring>

#include "tools/data/product.h"
#include "tools/data/scalar.h"

namespace cubelab::data::product {

inline constexpr int64_t TILE_ROWS = 192;
inline constexpr int64_t TILE_COLUMNS = PRODUCT_ROW_LENGTH;
inline constexpr int64_t DEPTH_WORDS = 256;  // int8 products stay exact in a float over this many steps
inline constexpr int64_t A_PITCH = DEPTH_WORDS + 16;
inline constexpr int64_t SUM_PITCH = TILE_COLUMNS + 8;
inline constexpr int STRIP_ROWS = 6;

struct Tile {
    alignas(64) uint32_t a[TILE_ROWS * A_PITCH];
    alignas(64) uint32_t b[(DEPTH_WORDS + 1) * TILE_COLUMNS];  // in panels, as wide as the registers allow
    alignas(64) double sums[TILE_ROWS * SUM_PITCH];
    double rowSquares[TILE_ROWS];
    double columnSquares[TILE_COLUMNS];
};

/// A multiply-add of floats, into `VECTORS` registers of `LANES` for each row.
template <int LANE_COUNT, int VECTOR_COUNT>
struct FloatStep {
    static constexpr int LANES = LANE_COUNT;
    static constexpr int VECTORS = VECTOR_COUNT;
    static constexpr int STEPS = 1;
    static constexpr int B_OFFSET = 0;  // what was added to B's elements
    using Sum = float __attribute__((ext_vector_type(LANES)));
    using Words = uint32_t __attribute__((ext_vector_type(LANES)));

    template <class T>
    [[gnu::always_inline]] static uint32_t Bits(T element, int /*offset*/)
    {
        return std::bit_cast<uint32_t>(static_cast<float>(element));
    }

    [[gnu::always_inline]] static void Add(Sum& sum, const Words& a, const Words& b)
    {
#pragma clang fp contract(fast)
        sum += __builtin_bit_cast(Sum, a) * __builtin_bit_cast(Sum, b);
    }
};

template <class Step, class T>
struct Stretch {
    static constexpr int64_t WIDTH = Step::LANES * Step::VECTORS;
    static constexpr int64_t PANEL = (DEPTH_WORDS + 1) * WIDTH;
    static constexpr int STEPS = Step::STEPS;
    static constexpr int STEP_BITS = 32 / STEPS;

    [[gnu::always_inline]] static void CopyA(const Window& a, Tile& tile)
    {
#pragma clang fp reassociate(on) contract(fast)
        for (int64_t row = 0; row < a.rows; ++row) {
            const T* from = a.matrix->Data<T>() + a.IndexOf(row, 0);
            uint32_t* words = tile.a + row * A_PITCH;
            if constexpr (STEPS == 1) {
                for (int64_t k = 0; k < a.columns; ++k) {
                    words[k] = Step::Bits(from[k], 0);
                }
            } else {
                words[a.columns / STEPS] = 0;
                std::memcpy(words, from, a.columns * sizeof(T));
            }
            if constexpr (!std::is_integral_v<T>) {
                double squares = 0;
                for (int64_t k = 0; k < a.columns; ++k) {
                    const double value = static_cast<float>(from[k]);
                    squares += value * value;
                }
                tile.rowSquares[row] += squares;
            } else if constexpr (Step::B_OFFSET != 0) {
                int32_t total = 0;
                for (int64_t k = 0; k < a.columns; ++k) {
                    total += from[k];
                }
                tile.rowSquares[row] += total;  // integers need no norm, but this to undo B's offset
            }
        }
    }

    [[gnu::always_inline]] static void CopyPanelRow(const T* const (&from)[STEPS], int64_t column, int64_t count,
                                                    uint32_t* __restrict words, double* __restrict squares)
    {
#pragma clang fp contract(fast)
#pragma clang loop vectorize(assume_safety) vectorize_width(Step::LANES)
        for (int64_t i = 0; i < count; ++i) {
            uint32_t word = 0;
#pragma unroll
            for (int step = 0; step < STEPS; ++step) {
                const T element = from[step][column + i];
                word |= Step::Bits(element, Step::B_OFFSET) << (step * STEP_BITS);
                if constexpr (!std::is_integral_v<T>) {
                    const double value = static_cast<float>(element);
                    squares[i] += value * value;
                }
            }
            words[i] = word;
        }
    }

    [[gnu::always_inline]] static void CopyB(const Window& b, Tile& tile)
    {
        constexpr int64_t AHEAD = 16;
        static constexpr uint32_t ZEROS[TILE_COLUMNS] = {};
        const int64_t pitch = b.matrix->GetExtent().columns;
        for (int64_t k = 0; k < b.rows; k += STEPS) {
            const T* from[STEPS];
            for (int step = 0; step < STEPS; ++step) {
                const T* row = b.matrix->Data<T>() + b.first + (k + step) * pitch;
                from[step] = k + step < b.rows ? row : reinterpret_cast<const T*>(ZEROS);
                for (int64_t column = 0; column < b.columns; column += 64 / sizeof(T)) {
                    __builtin_prefetch(row + AHEAD * pitch + column);
                }
            }
            for (int64_t column = 0; column < b.columns; column += WIDTH) {
                uint32_t* words = tile.b + column / WIDTH * PANEL + k / STEPS * WIDTH;
                CopyPanelRow(from, column, std::min(WIDTH, b.columns - column), words, tile.columnSquares + column);
            }
        }
    }

    template <int ROWS>
    [[gnu::always_inline]] static void AddStrip(const uint32_t* a, const uint32_t* panel, int64_t depth, double* sums)
    {
        using Words = typename Step::Words;
        using Wide = double __attribute__((ext_vector_type(Step::LANES)));
        typename Step::Sum partial[ROWS][Step::VECTORS] = {};
        for (int64_t k = 0; k < depth; ++k) {
#pragma unroll
            for (int i = 0; i < ROWS * Step::VECTORS; ++i) {
                const int row = i / Step::VECTORS;
                const int vector = i % Step::VECTORS;
                const Words repeated = a[row * A_PITCH + k];
                Step::Add(partial[row][vector], repeated, reinterpret_cast<const Words*>(panel + k * WIDTH)[vector]);
            }
        }
#pragma unroll
        for (int i = 0; i < ROWS * Step::VECTORS; ++i) {
            const int row = i / Step::VECTORS;
            const int vector = i % Step::VECTORS;
            double* at = sums + row * SUM_PITCH + vector * Step::LANES;  // less aligned than a Wide
            Wide total;
            std::memcpy(&total, at, sizeof(total));
            total += __builtin_convertvector(partial[row][vector], Wide);
            std::memcpy(at, &total, sizeof(total));
        }
    }

    /// Adds a * b to the tile's sums. Past the windows' ends, the sums get values that mean nothing.
    [[gnu::always_inline]] static void Add(const Window& a, const Window& b, Tile& tile)
    {
        CopyA(a, tile);
        CopyB(b, tile);
        const int64_t depth = (a.columns + STEPS - 1) / STEPS;
        for (int64_t column = 0; column < b.columns; column += WIDTH) {
            const uint32_t* panel = tile.b + column / WIDTH * PANEL;
            int64_t row = 0;
            for (; row + 2 < a.rows; row += STRIP_ROWS) {
                AddStrip<STRIP_ROWS>(tile.a + row * A_PITCH, panel, depth, tile.sums + row * SUM_PITCH + column);
            }
            if (row < a.rows) {
                AddStrip<2>(tile.a + row * A_PITCH, panel, depth, tile.sums + row * SUM_PITCH + column);
            }
        }
    }
};

}  // namespace cubelab::data::product
