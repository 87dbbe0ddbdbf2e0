// Which lane-wise call is meant, and what its template arguments choose. Kernels and host code both include this.
#pragma once

#include <cstdint>

namespace cubelab::sdk::high_level::lanewise {

enum class CallName : uint8_t {
#define CUBELAB_LANE_CALL(Name, ...) Name,
#include "sdk/high_level/lanewise/call_table.h"
};

struct Options {
    bool reusesSource = false;
    bool isPrecise = false;  // highPrecision, or the second algorithm of a config
    bool isFast = false;     // highPerformance
    uint32_t steps = 0;      // the terms of a series, or the rounds of an iteration
};

template <class Config>
constexpr Options Configured(bool reusesSource, const Config& config, uint32_t steps = 0)
{
    return {reusesSource, config.algo != Config().algo, false, steps};
}

}  // namespace cubelab::sdk::high_level::lanewise
