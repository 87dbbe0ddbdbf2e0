// Finds the configuration that the timer rates fastest. A formula ranks every tile; the timer runs the best of them,
// and then, from the fastest, changes one thing at a time for as long as that helps.
#pragma once

#include "tools/tune/forecast.h"

namespace cubelab::tune {

struct Tuning {
    Forecast usual;              // what `cubelab gemm` would run
    std::vector<Forecast> best;  // the fastest first
    int64_t estimated = 0;
    int64_t timed = 0;
};

/// The same request always gives the same answer. `progress` gets the share that is done.
Tuning Tune(const gemm::Request& request, const std::function<void(double)>& progress = {});

/// Why the winner is faster than the usual configuration, a sentence for each reason.
std::vector<std::string> Explain(const Tuning& tuning);

std::string Describe(const Tuning& tuning);
data::Json ToJson(const Tuning& tuning);

}  // namespace cubelab::tune
