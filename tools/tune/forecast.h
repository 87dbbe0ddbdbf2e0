// What `cubelab predict` has to say.
#pragma once

#include "tools/data/json.h"
#include "tools/tune/rehearsal.h"

namespace cubelab::tune {

struct Forecast {
    gemm::Plan plan;
    timing::Prediction prediction;
};

/// How the tiles fall to the cores.
struct Balance {
    explicit Balance(const gemm::Plan& plan);

    int64_t tiles = 0;  // with those that are cut counted by their parts
    int64_t fewest = INT64_MAX;
    int64_t most = 0;
    int coresWithMost = 0;
    int idleCores = 0;
    double heaviestShare = 0;  // the multiply-adds of the busiest core, against an even share among all the chip's
    int64_t heaviestRows = 0;

    /// Such as "24 tiles on 20 cores: 4 cores take 2, the others 1".
    std::string text;
};

std::string Describe(const Forecast& forecast);
data::Json ToJson(const Forecast& forecast);

}  // namespace cubelab::tune
