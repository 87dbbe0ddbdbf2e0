// Times several ways to one result in turns, so that a host whose speed drifts treats them alike.
#pragma once

#include <deque>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace cubelab::bench {

struct RaceRules {
    double seconds = 4;  // rounds go on until this has passed
    int leastRounds = 3;
    bool cpuTime = false;
};

/// Work that is timed by itself. Libraries keep their threads spinning after a call, so each turn begins only when the
/// process is idle.
struct Stage {
    std::function<void()> work;
    std::function<void()> prepare = [] {};  // before each turn
    double bestSeconds = std::numeric_limits<double>::infinity();
};

/// Contenders may share a stage.
struct Contender {
    std::string name;
    std::vector<Stage*> stages;

    double Seconds() const;
};

/// Times `stages` in their order, round after round. A stage that serves only peers far behind the best one drops out.
void Race(std::deque<Stage>& stages, const std::vector<Contender>& peers, const RaceRules& rules);

}  // namespace cubelab::bench
