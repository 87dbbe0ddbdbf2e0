#pragma once

#include <map>
#include <mutex>

#include "model/check/core_step.h"
#include "model/check/race/clock.h"

namespace cubelab::check {

/// Carries exported clocks along the cross-core flags: the nth wait learns what the senders of the nth signal knew.
class CrossOrder {
public:
    void Send(const CoreStep& step, isa::CrossFlag flag, const Clock& clock);
    Clock Take(int core, isa::CrossFlag flag);
    /// For the end of a launch.
    void NoteUntaken(const LaunchInfo& launch, Tally& tally) const;

private:
    struct Signals {
        ClockQueue clocks;
        int id = 0;
        bool isFromMatmul = false;
        int lastSender = 0;
        const void* lastSite = nullptr;

        void Push(const CoreStep& step, isa::CrossFlag flag, const Clock& clock);
    };

    std::mutex mutex_;
    std::map<std::tuple<int, isa::CrossMode, int>, Signals> sent_;  // and waiting for the rest of the group
    std::map<std::pair<int, int>, Signals> delivered_;
};

}  // namespace cubelab::check
