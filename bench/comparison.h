#pragma once

#include <string>

#include "bench/problem.h"
#include "bench/race.h"

namespace cubelab::bench {

struct Comparison {
    double exampleSeconds;
    double blazeSeconds;
    double peerSeconds;
    std::string peer;  // the fastest
};

/// Races our two kernels against every way in which the peers can compute the same product, and verifies them.
Comparison Compare(const Problem& problem, const RaceRules& rules);

}  // namespace cubelab::bench
