#pragma once

#include <map>
#include <mutex>

#include "model/check/race/clock.h"
#include "model/isa/cross_route.h"

namespace cubelab::check {

/// Carries exported clocks along the cross-core flags: the nth wait learns what the senders of the nth signal knew.
class CrossOrder {
public:
    void Send(const LaunchInfo& launch, const CoreId& sender, isa::CrossFlag flag, const Clock& clock)
    {
        const CrossRoute route = RouteOf(launch, sender, flag);
        const auto sentBy = [&](int core) -> ClockQueue& { return sent_[{core, flag.mode, flag.id}]; };
        const std::lock_guard lock(mutex_);
        Clock joined = clock;
        if (!route.senders.empty()) {
            sentBy(FlatIndex(launch, sender)).Push(clock);
            if (std::ranges::any_of(route.senders, [&](int core) { return sentBy(core).Empty(); })) {
                return;
            }
            joined = {};
            for (int core : route.senders) {
                joined.Join(sentBy(core).Pop());
            }
        }
        for (int receiver : route.receivers) {
            delivered_[{receiver, route.counter}].Push(joined);
        }
    }

    Clock Take(int core, isa::CrossFlag flag)
    {
        const std::lock_guard lock(mutex_);
        return delivered_[{core, CounterOf(flag)}].Pop();
    }

private:
    std::mutex mutex_;
    std::map<std::tuple<int, isa::CrossMode, int>, ClockQueue> sent_;  // and waiting for the rest of the group
    std::map<std::pair<int, int>, ClockQueue> delivered_;
};

}  // namespace cubelab::check
