// The event flags of one core that are set twice, or that no wait takes.
#pragma once

#include <optional>
#include <vector>

#include "model/check/core_step.h"

namespace cubelab::check {

class FlagWatch {
public:
    struct Surplus {
        isa::Event event;
        CallSite set;
    };

    /// In program order. Other instructions than flags are ignored.
    void Issued(const Instruction& instruction)
    {
        if (const auto* set = std::get_if<isa::SetFlag>(&instruction.operation)) {
            Set(set->event, instruction.site);
        } else if (const auto* wait = std::get_if<isa::WaitFlag>(&instruction.operation)) {
            --FlagOf(wait->event).pending;
        }
    }

    /// A flag between these pipes that lacks a wait. The caller reports that, so Report leaves such flags out.
    std::optional<Surplus> Claim(Pipe from, Pipe to);
    /// "EnQue" or "FreeTensor" if a queue has set a flag between these pipes, and otherwise nothing.
    std::string_view QueueCall(Pipe from, Pipe to) const;
    /// For the end of a block. Forgets all.
    void Report(const LaunchInfo& launch, Tally& tally, int core);

private:
    struct Flag {
        isa::Event event;
        int64_t pending = 0;  // sets less waits
        CallSite lastSet = {};
        int64_t setsAgain = 0;
        std::pair<CallSite, CallSite> firstClash = {};  // the earlier set and the later
        bool isClaimed = false;
    };

    Flag& FlagOf(isa::Event event);
    void Set(isa::Event event, const CallSite& site);

    std::array<uint16_t, isa::Event::COUNT> flagNumbers_ = {};  // from 1
    std::vector<Flag> flags_;
};

/// Whether a queue sets this flag, for the kernel.
bool IsOfQueue(const CallSite& set);

}  // namespace cubelab::check
