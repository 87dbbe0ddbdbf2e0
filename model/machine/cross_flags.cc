#include "model/machine/cross_flags.h"

#include <algorithm>
#include <utility>

namespace cubelab {

using isa::CrossFlag;

CrossFlags::CrossFlags(const LaunchInfo& launch) : launch_(launch), counters_(CoreCount(launch)) {}

uint8_t& CrossFlags::Sent(int core, CrossFlag flag)
{
    return counters_[core].sent[static_cast<int>(flag.mode)][flag.id];
}

uint8_t& CrossFlags::Received(const CoreId& core, CrossFlag flag)
{
    return counters_[FlatIndex(launch_, core)].received[CounterOf(flag)];
}

bool CrossFlags::CanSet(const CoreId& core, CrossFlag flag)
{
    const CrossRoute signal = RouteOf(launch_, core, flag);
    const std::lock_guard lock(mutex_);
    const int waiting = signal.senders.empty() ? 0 : Sent(FlatIndex(launch_, core), flag);
    const bool hasRoom = std::ranges::all_of(signal.receivers, [&](int receiver) {
        return waiting + counters_[receiver].received[signal.counter] < CrossFlag::MAX_COUNT;
    });
    if (!hasRoom && std::ranges::count(heldBack_, FlatIndex(launch_, core)) == 0) {
        heldBack_.push_back(FlatIndex(launch_, core));
    }
    return hasRoom;
}

std::vector<int> CrossFlags::Set(const CoreId& core, CrossFlag flag)
{
    CrossRoute signal = RouteOf(launch_, core, flag);
    const std::lock_guard lock(mutex_);
    if (!signal.senders.empty()) {
        ++Sent(FlatIndex(launch_, core), flag);
    }
    if (std::ranges::any_of(signal.senders, [&](int sender) { return Sent(sender, flag) == 0; })) {
        return {};
    }
    for (int sender : signal.senders) {
        --Sent(sender, flag);
    }
    for (int receiver : signal.receivers) {
        ++counters_[receiver].received[signal.counter];
    }
    return std::move(signal.receivers);
}

bool CrossFlags::CanTake(const CoreId& core, CrossFlag flag)
{
    const std::lock_guard lock(mutex_);
    return Received(core, flag) > 0;
}

bool CrossFlags::HasSent(const CoreId& core, CrossFlag flag)
{
    const std::lock_guard lock(mutex_);
    return flag.id < IDS && Sent(FlatIndex(launch_, core), flag) > 0;
}

std::vector<int> CrossFlags::Take(const CoreId& core, CrossFlag flag)
{
    const std::lock_guard lock(mutex_);
    --Received(core, flag);
    return std::exchange(heldBack_, {});
}

}  // namespace cubelab
