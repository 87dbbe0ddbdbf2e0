#pragma once

#include <string>

#include "bench/problem.h"
#include "bench/race.h"

namespace cubelab::bench {

struct Comparison {
    double ourSeconds;
    double peerSeconds;
    std::string peer;       // the fastest
    int64_t wrongElements;  // of ours, against sgemm on the same values
};

/// Races a launch against every way in which the peers can compute the same product.
Comparison Compare(const Problem& problem, const RaceRules& rules);

}  // namespace cubelab::bench
