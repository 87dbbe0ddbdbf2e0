// Misused flags, and the state that a kernel leaves for the next one.
#pragma once

#include "model/check/core_step.h"
#include "model/isa/unit_flags.h"

namespace cubelab::check {

/// For one core. It reads the instructions in program order.
class SignalCheck {
public:
    void Issue(const CoreStep& step);
    void EndBlock(const LaunchInfo& launch, int core, Tally& tally);

private:
    struct Flag {
        isa::Event event;
        int64_t pending = 0;  // sets less waits
        CallSite lastSet = {};
        bool isMisused = false;
    };

    Flag& FlagOf(isa::Event event);

    std::array<uint16_t, isa::Event::COUNT> flagNumbers_ = {};  // from 1
    std::vector<Flag> flags_;
    std::array<const void*, isa::MUTEX_IDS> mutexHolders_ = {};
    UnitSet units_;
    CallSite lastMarking_;
    CallSite lastDraining_;
    std::optional<CallSite> atomicSince_;
};

}  // namespace cubelab::check
