// Chooses a TCubeTiling: first each core's part of the problem, then its base block, then what stays in L1.
//
// Candidates are rated by the library's own estimate. Kernels often leave tails out, so one that divides the problem
// exactly wins unless it is much slower.
#pragma once

#include <limits>
#include <numeric>
#include <string>
#include <vector>

#include "matmul/caching.h"
#include "tiling/heuristic.h"

namespace AscendC::CubelabMatmul {

/// What a program has asked for along one of M, N and K. A number that is not positive leaves the choice open.
struct AxisRequest {
    int64_t single = -1, least = -1, most = -1, alignment = -1;
    int64_t base = -1, leastBase = -1, mostBase = -1;
};

struct TilingRequest {
    Tiling::GemmProblem problem;
    Tiling::Hardware hardware;
    AxisRequest m, n, k;
    int64_t tileBytes = INT32_MAX;  // the most that a tile of C should take
    bool splitsK = false;
    bool alongN = false;
    bool sparse = false;  // B with its index is smaller than a dense one, and is planned as that

    bool FixesPart() const { return std::max({m.single, n.single, k.single}) > 0; }
};

class TilingSearch {
    using GemmProblem = Tiling::GemmProblem;
    using GemmConfig = Tiling::GemmConfig;

    static constexpr double TAIL_PENALTY = 1.3;
    /// A core's part that takes fewer cycles is not cut further, since the launch itself takes as long.
    static constexpr double SHORTEST_PART_CYCLES = 2000;
    static constexpr double OVERSIZE_PENALTY = 1e6;
    static constexpr double NEVER = std::numeric_limits<double>::infinity();

public:
    explicit TilingSearch(const TilingRequest& request) : request_(request), unit_(Granule(request.problem))
    {
        unit_.k = request.sparse ? SPARSE_DEPTH : unit_.k;
    }

    /// Fills in the chosen fields and returns an empty string, or returns why there is no tiling.
    std::string Run(TCubeTiling& tiling) const
    {
        GemmProblem part = request_.problem;
        if (request_.FixesPart()) {
            // The program divides the work itself, so the axes that it leaves open stay whole (observed).
            part.m = request_.m.single > 0 ? request_.m.single : part.m;
            part.n = request_.n.single > 0 ? request_.n.single : part.n;
            part.k = request_.k.single > 0 ? request_.k.single : part.k;
        } else if (!ChoosePart(part)) {
            return "no division among " + std::to_string(request_.hardware.cores) +
                   " cores meets SetSingleRange and SetAlignSplit";
        }
        if (request_.m.base > RoundUp(part.m, unit_.m) ||
            request_.n.base > RoundUp(part.n, Larger(unit_.n, part.b.C0()))) {
            return "SetFixSplit asks for a base block larger than one core's " + std::to_string(part.m) + " x " +
                   std::to_string(part.n);
        }
        if (part.a.Bytes(Larger(request_.m.base, 0) * request_.k.base) > request_.hardware.l0A ||
            part.b.Bytes(Larger(request_.n.base, 0) * request_.k.base) > request_.hardware.l0B) {
            return "SetFixSplit asks for a base block of A or B that is larger than L0A or L0B";
        }
        const GemmConfig base = ChooseBase(part);
        tiling.singleCoreM = part.m;
        tiling.singleCoreN = part.n;
        tiling.singleCoreK = part.k;
        tiling.usedCoreNum = request_.FixesPart() ? request_.hardware.cores : Cores(part);
        tiling.baseM = base.l0.m;
        tiling.baseN = base.l0.n;
        tiling.baseK = base.l0.k;
        tiling.iterateOrder = request_.alongN;
        const bool fits = base.l0.k != 0 && ChooseCaching(part, request_.hardware, tiling);
        return fits ? "" : "no base block that SetFixSplit and SetSplitRange allow fits the buffers";
    }

private:
    int64_t Cores(const GemmProblem& part) const
    {
        const GemmProblem& whole = request_.problem;
        return DivideUp(whole.m, part.m) * DivideUp(whole.n, part.n) * DivideUp(whole.k, part.k);
    }

    /// The extents that a core's part may have along an axis, longest first.
    static std::vector<int64_t> Cuts(int64_t extent, const AxisRequest& axis, int64_t unit, int64_t cores)
    {
        unit = std::lcm(std::lcm(unit, Larger(axis.base, 1)), Larger(axis.alignment, 1));
        std::vector<int64_t> cuts;
        for (int64_t parts = 1; parts <= cores; ++parts) {
            const int64_t cut = Smaller(RoundUp(Larger(DivideUp(extent, parts), axis.least), unit), extent);
            const bool allowed = (axis.most <= 0 || cut <= axis.most) && (cut >= axis.base || cut == extent);
            if (allowed && (cuts.empty() || cut != cuts.back())) {
                cuts.push_back(cut);
            }
        }
        return cuts;
    }

    /// A base extent of up to `most`: one that divides `extent` if there is a large one, else the most even one.
    static int64_t Even(int64_t extent, const AxisRequest& axis, int64_t most, int64_t unit)
    {
        if (axis.base > 0) {
            return axis.base;
        }
        most = Larger((axis.mostBase > 0 ? Smaller(most, axis.mostBase) : most) / unit * unit, unit);
        const int64_t least = RoundUp(Larger(axis.leastBase, 1), unit);
        for (int64_t base = most; extent > most && 2 * base >= most && base >= least; base -= unit) {
            if (extent % base == 0) {
                return base;
            }
        }
        return Larger(RoundUp(DivideUp(extent, DivideUp(extent, most)), unit), least);
    }

    GemmConfig WithSides(const GemmProblem& part, int64_t mostM, int64_t mostN) const
    {
        GemmConfig config;
        config.cores = 1;
        config.l0.m = config.l1.m = Even(part.m, request_.m, mostM, unit_.m);
        config.l0.n = config.l1.n = Even(part.n, request_.n, mostN, unit_.n);
        return config;
    }

    /// Rates a part as if L1 were loaded in steps of one fixed depth, whatever the base block.
    double Cycles(const GemmProblem& part, GemmConfig config) const
    {
        config.l1.k = Smaller(RoundUp(part.k, unit_.k), 8 * Tiling::GM_BURST_BYTES / part.a.bits);
        return Tiling::EstimateCycles(part, config);
    }

    /// Of equally good divisions, the one with the fewest cores wins, and then the one that cuts M. With a fixed base
    /// block it is the one that cuts N, as public kernels expect (observed).
    bool ChoosePart(GemmProblem& best) const
    {
        const GemmProblem& whole = request_.problem;
        const int64_t cores = request_.hardware.cores;
        const bool cutsN = request_.m.base > 0 && request_.n.base > 0;
        const AxisRequest alongK = {-1, request_.k.least, request_.k.most, request_.k.alignment};
        double least = NEVER;
        GemmProblem part = whole;
        for (const int64_t k : Cuts(whole.k, alongK, unit_.k, request_.splitsK ? cores : 1)) {
            for (const int64_t m : Cuts(whole.m, request_.m, unit_.m, cores)) {
                for (const int64_t n : Cuts(whole.n, request_.n, unit_.n, cores)) {
                    part.m = m;
                    part.n = n;
                    part.k = k;
                    if (Cores(part) > cores) {
                        break;
                    }
                    const bool exact = whole.m % m == 0 && whole.n % n == 0 && whole.k % k == 0;
                    const double own =
                        std::min(Cycles(part, WithSides(part, 128, 256)), Cycles(part, WithSides(part, 256, 128)));
                    const double cycles = std::max(own, SHORTEST_PART_CYCLES) * (exact ? 1 : TAIL_PENALTY);
                    if (cycles < least ||
                        (cycles == least && (Cores(part) < Cores(best) || (Cores(part) == Cores(best) && !cutsN)))) {
                        least = cycles;
                        best = part;
                    }
                }
            }
        }
        return least != NEVER;
    }

    /// Double buffers in L0 are given up only for a base block that the program has fixed. No depth if nothing fits.
    GemmConfig WithDepth(const GemmProblem& part, GemmConfig config) const
    {
        const auto fits = [&](int64_t depth, uint32_t buffers) {
            config.l0.k = config.l1.k = RoundUp(depth, unit_.k);
            config.pipeline.l0Buffers = config.pipeline.l1Buffers = buffers;
            return Fits(part, config, request_.hardware);
        };
        // The vendor's tiling ignores a fixed depth, and programs size L1 for the double-buffered one that it gives.
        if (request_.k.base > 0 && fits(request_.k.base, 2)) {
            return config;
        }
        const int64_t least = Larger(unit_.k, request_.k.leastBase);
        for (const uint32_t buffers : {2, 1}) {
            for (int64_t depth = 1024; depth >= least; depth /= 2) {
                const bool allowed = request_.k.mostBase <= 0 || depth <= request_.k.mostBase;
                if (allowed && fits(Smaller(depth, part.k), buffers)) {
                    return config;
                }
            }
        }
        return {};
    }

    GemmConfig ChooseBase(const GemmProblem& part) const
    {
        GemmConfig best;
        double least = NEVER;
        for (int64_t mostM = 16; mostM <= 256; mostM *= 2) {
            for (int64_t mostN = 16; mostN <= 256; mostN *= 2) {
                const GemmConfig config = WithDepth(part, WithSides(part, mostM, mostN));
                if (config.l0.k == 0) {
                    continue;
                }
                const bool exact = part.m % config.l0.m == 0 && part.n % config.l0.n == 0;
                // If every tile is too large, the smallest wins.
                const int64_t excess = Larger(part.c.Bytes(config.l0.m * config.l0.n) - request_.tileBytes, 0);
                const double cycles = Cycles(part, config) * (exact ? 1 : TAIL_PENALTY) *
                                      (3 - config.pipeline.l0Buffers) * (1 + excess * OVERSIZE_PENALTY);
                if (cycles < least) {
                    least = cycles;
                    best = config;
                }
            }
        }
        return best;
    }

    const TilingRequest& request_;
    Tiling::TileShape unit_;
};

}  // namespace AscendC::CubelabMatmul
