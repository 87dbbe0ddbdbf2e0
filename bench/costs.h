// What one feature of the model costs: the same kind of launch with and without it, timed in turns.
#pragma once

#include <string>
#include <vector>

#include "bench/race.h"

namespace cubelab::bench {

struct Cost {
    std::string what;
    std::string measured;
    std::string target;
    bool isMet;
};

std::vector<Cost> CostOfGelu(const RaceRules& rules);
std::vector<Cost> CostOfMxFormats(const RaceRules& rules);
std::vector<Cost> CostOfChecking(const RaceRules& rules);
std::vector<Cost> CostOfTiming(const RaceRules& rules);
std::vector<Cost> GainOfSecondThread(const RaceRules& rules);
std::vector<Cost> CostOfLaunching(const RaceRules& rules);

}  // namespace cubelab::bench
