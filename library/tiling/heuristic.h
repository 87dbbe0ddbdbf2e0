// Chooses tiles quickly, without running anything.
//
// The kernel ends when its busiest core does. So every tile size that fits is rated by the rounds of tiles that it
// needs, times the cycles of one tile: those of the cube or those of the loads, whichever are more. Small tiles spread
// evenly but load more for each product; large ones leave cores idle.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "tiling/refusal.h"

namespace Blaze::Tiling {
namespace Detail {

inline constexpr double GM_BYTES_PER_CYCLE = 64;  // of one core, mostly from L2
inline constexpr double TILE_START_CYCLES = 500;
inline constexpr int64_t L0_STEPS_PER_L1_TILE = 4;
inline constexpr int64_t SECTOR_BYTES = 128;
inline constexpr double REQUEST_BYTES = 256;  // what could be loaded in the time that one request takes

/// Rows that end inside a burst load more slowly, and so do rows that start inside one, which are fetched in pieces
/// as large as they are aligned to. A fractal matrix has no such rows.
inline double LoadedBytes(Matrix matrix, int64_t rows, int64_t columns, int64_t wholeRows, int64_t wholeColumns)
{
    const auto lines = static_cast<double>(matrix.IsTransposed() ? columns : rows);
    const int64_t line = matrix.Bytes(matrix.IsTransposed() ? rows : columns);
    if (matrix.IsFractal()) {
        return lines * line;
    }
    const int64_t starts = line | matrix.Bytes(matrix.IsTransposed() ? wholeRows : wholeColumns) | GM_BURST_BYTES;
    const int64_t requests = DivideUp(line, Larger(starts & -starts, SECTOR_BYTES));
    return lines * std::max((line + RoundUp(line, GM_BURST_BYTES)) / 2.0, requests * REQUEST_BYTES);
}

/// Fills in the depths that are 0 with the largest powers of two that fit.
inline GemmConfig WithDepths(const GemmProblem& problem, GemmConfig config, const Hardware& hardware)
{
    const uint32_t unit = Alignment(problem).k;
    const int64_t needed = DivideUp(problem.k, Larger(config.schedule.splitK, 1));
    const auto grow = [&](uint32_t& depth, int64_t most, auto fits) {
        while (depth < needed && 2 * depth <= most) {
            depth *= 2;
            if (!fits()) {
                depth /= 2;
                return;
            }
        }
    };
    if (config.l0.k == 0) {
        config.l0.k = unit;
        grow(config.l0.k, config.l1.k == 0 ? MAX_MMAD_SIDE : Smaller(config.l1.k, MAX_MMAD_SIDE), [&] {
            GemmConfig trial = config;
            trial.l1.k = config.l0.k;
            return Fits(problem, trial, hardware);
        });
    }
    if (config.l1.k == 0) {
        config.l1.k = config.l0.k;
        grow(config.l1.k, L0_STEPS_PER_L1_TILE * config.l0.k, [&] { return Fits(problem, config, hardware); });
    }
    return config;
}

inline GemmConfig WithSides(const GemmProblem& problem, GemmConfig config, const Hardware& hardware, uint32_t m,
                            uint32_t n)
{
    config.l1.m = m;
    config.l1.n = n;
    config.l0.m = config.l0.m == 0 ? m : config.l0.m;
    config.l0.n = config.l0.n == 0 ? n : config.l0.n;
    return WithDepths(problem, config, hardware);
}

}  // namespace Detail

/// The cycles of the busiest core. It is good for ranking configurations, and is no prediction of time.
inline double EstimateCycles(const GemmProblem& problem, const GemmConfig& config)
{
    const TileShape tile = config.l1;
    const int64_t slices = Larger(Smaller(config.schedule.splitK, DivideUp(problem.k, tile.k)), 1);
    const double tiles = 1.0 * problem.batch * DivideUp(problem.m, tile.m) * DivideUp(problem.n, tile.n) * slices;
    const double rounds = config.schedule.streamK ? tiles / config.cores : std::ceil(tiles / config.cores);
    const int64_t m = Smaller(tile.m, problem.m);
    const int64_t n = Smaller(tile.n, problem.n);
    const double cube = 1.0 * DivideUp(m, FRACTAL_ROWS) * DivideUp(n, FRACTAL_ROWS) * tile.k / problem.a.C0();
    const double loads = (Detail::LoadedBytes(problem.a, m, tile.k, problem.m, problem.k) +
                          Detail::LoadedBytes(problem.b, tile.k, n, problem.k, problem.n)) /
                         Detail::GM_BYTES_PER_CYCLE;
    // The two never overlap perfectly, which also breaks ties in favour of less traffic.
    const double step = std::max(cube, loads) + std::min(cube, loads) / 8;
    const double store = Detail::LoadedBytes(problem.c, m, n, problem.m, problem.n) / Detail::GM_BYTES_PER_CYCLE;
    return rounds * (step * problem.k / tile.k / slices + store + Detail::TILE_START_CYCLES);
}

/// A configuration in which everything is still to be chosen.
inline GemmConfig OpenConfig()
{
    GemmConfig open;
    open.schedule.swizzleOffset = 0;
    return open;
}

/// Chooses what is 0 in `given`: the cores, the tiles, and the swizzle (offset and direction). The rest is kept even if
/// it cannot run, so check the result with Refusal.
inline GemmConfig ChooseConfig(const GemmProblem& problem, const Hardware& hardware, GemmConfig given = OpenConfig())
{
    given.cores = given.cores == 0 ? hardware.cores : given.cores;
    if (given.schedule.swizzleOffset == 0) {
        given.schedule.swizzleOffset = Schedule{}.swizzleOffset;
        given.schedule.swizzleDirection = problem.m > problem.n ? 0 : 1;
    }
    const uint32_t givenM = given.l1.m == 0 ? given.l0.m : given.l1.m;
    const uint32_t givenN = given.l1.n == 0 ? given.l0.n : given.l1.n;
    const TileShape unit = Granule(problem);
    const int64_t firstM = givenM == 0 ? unit.m : givenM;
    const int64_t firstN = givenN == 0 ? unit.n : givenN;
    const int64_t lastM = givenM == 0 ? Smaller(Larger(RoundUp(problem.m, unit.m), unit.m), MAX_MMAD_SIDE) : givenM;
    const int64_t lastN = givenN == 0 ? Smaller(Larger(RoundUp(problem.n, unit.n), unit.n), MAX_MMAD_SIDE) : givenN;

    GemmConfig best = Detail::WithSides(problem, given, hardware, firstM, firstN);
    double leastCycles = std::numeric_limits<double>::infinity();
    for (int64_t m = firstM; m <= lastM; m += unit.m) {
        for (int64_t n = firstN; n <= lastN; n += unit.n) {
            const GemmConfig config = Detail::WithSides(problem, given, hardware, m, n);
            if (!Fits(problem, config, hardware)) {
                break;
            }
            const double cycles = EstimateCycles(problem, config);
            if (cycles < leastCycles) {
                leastCycles = cycles;
                best = config;
            }
        }
    }
    return best;
}

}  // namespace Blaze::Tiling
