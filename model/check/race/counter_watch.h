// The counter of a cross-core flag holds 15 signals. Whether it overflows on the card depends on the cores' speeds, so
// this asks whether it could: each signal must be ordered after the wait for the fifteenth before it.
#pragma once

#include <map>
#include <mutex>

#include "model/check/core_step.h"
#include "model/check/race/clock.h"

namespace cubelab::check {

class CounterWatch {
public:
    /// `clock` is what the instruction's pipe knows once it has run. Other instructions than these flags are ignored.
    void Follow(const CoreStep& step, const Clock& clock)
    {
        if (const auto* set = step.As<isa::CrossSet>()) {
            Sent(step, set->flag, clock);
        } else if (const auto* wait = step.As<isa::CrossWait>()) {
            Taken(step, wait->flag, clock);
        }
    }

    /// For a launch that has completed. In any other, a counter that did overflow has its own finding.
    void Report(const LaunchInfo& launch, Tally& tally) const;

private:
    struct Wait {
        Pipe pipe;
        int64_t sequence;
        const void* site;

        /// `core` made the wait, and `clock` is of `knower`.
        bool IsKnown(int core, const Clock& clock, int knower) const;
    };

    struct Lead {
        isa::CrossFlag flag;
        const char* api;
        int receiver;
        int counter;
        size_t signal;  // the first that is too far ahead, from 0
    };

    void Sent(const CoreStep& step, isa::CrossFlag flag, const Clock& clock);
    void Taken(const CoreStep& step, isa::CrossFlag flag, const Clock& clock);

    std::mutex mutex_;
    std::map<std::tuple<int, isa::CrossMode, int>, size_t> signals_;                      // by sender and flag
    std::map<std::pair<int, int>, std::vector<Wait>> waits_;                              // by receiver and counter
    std::map<std::tuple<int, isa::CrossMode, int>, std::pair<const void*, Lead>> leads_;  // the first of each
};

}  // namespace cubelab::check
