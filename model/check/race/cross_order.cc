#include "model/check/race/cross_order.h"

#include <fmt/format.h>

namespace cubelab::check {

void CrossOrder::Signals::Push(const CoreStep& step, isa::CrossFlag flag, const Clock& clock)
{
    clocks.Push(clock);
    id = flag.id;
    isFromMatmul = step.instruction.site.api == std::string_view("REGIST_MATMUL_OBJ");
    lastSender = step.coreIndex;
    lastSite = step.instruction.site.returnAddress;
}

void CrossOrder::Send(const CoreStep& step, isa::CrossFlag flag, const Clock& clock)
{
    const CrossRoute route = RouteOf(step.launch, step.core, flag);
    const auto sentBy = [&](int core) -> Signals& { return sent_[{core, flag.mode, flag.id}]; };
    const std::lock_guard lock(mutex_);
    Clock joined = clock;
    if (!route.senders.empty()) {
        sentBy(step.coreIndex).Push(step, flag, clock);
        if (std::ranges::any_of(route.senders, [&](int core) { return sentBy(core).clocks.Empty(); })) {
            return;
        }
        joined = {};
        for (int core : route.senders) {
            joined.Join(sentBy(core).clocks.Pop());
        }
    }
    for (int receiver : route.receivers) {
        delivered_[{receiver, route.counter}].Push(step, flag, joined);
    }
}

Clock CrossOrder::Take(int core, isa::CrossFlag flag)
{
    const std::lock_guard lock(mutex_);
    return delivered_[{core, CounterOf(flag)}].clocks.Pop();
}

void CrossOrder::NoteUntaken(const LaunchInfo& launch, Tally& tally) const
{
    const auto note = [&](const auto& entry) {
        const Signals& signals = entry.second;
        // The vector cores signal the cube core in REGIST_MATMUL_OBJ. On the card that signal goes the other way, so
        // none is left where only they register.
        if (signals.clocks.Empty() || signals.isFromMatmul) {
            return;
        }
        tally.Note({"cross-core flag left", signals.lastSite}, signals.lastSender, [&] {
            return Finding{FindingKind::State,
                           fmt::format("{} ends with a signal of cross-core flag {} from {} that no core has taken",
                                       launch.kernelName, signals.id, CoreName(launch, signals.lastSender)),
                           {{signals.lastSite}},
                           "give every CrossCoreSetFlag its CrossCoreWaitFlag",
                           Severity::Warning};
        });
    };
    std::ranges::for_each(sent_, note);
    std::ranges::for_each(delivered_, note);
}

}  // namespace cubelab::check
