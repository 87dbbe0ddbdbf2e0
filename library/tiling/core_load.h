// How evenly a configuration spreads the work.
#pragma once

#include <vector>

#include "tiling/budget.h"

namespace Blaze::Tiling {

/// Sums over the work of one core.
struct CoreLoad {
    int64_t tiles = 0;
    int64_t rows = 0;
    int64_t products = 0;  // multiply-adds
};

inline std::vector<CoreLoad> CoreLoads(const GemmProblem& problem, const GemmConfig& config)
{
    const WorkDivision division = Divide(problem, config);
    std::vector<CoreLoad> loads(config.cores);
    for (uint32_t core = 0; core < config.cores; ++core) {
        Work work;
        for (int64_t turn = 0; division.At(core, turn, work); ++turn) {
            if (work.m != 0 && work.n != 0) {
                loads[core].tiles += 1;
                loads[core].rows += work.m;
                loads[core].products += work.m * work.n * work.k;
            }
        }
    }
    return loads;
}

}  // namespace Blaze::Tiling
