#include "model/check/race/counter_watch.h"

#include <fmt/format.h>

#include "model/rules/sync.h"

namespace cubelab::check {

constexpr size_t MAX_COUNT = isa::CrossFlag::MAX_COUNT;

bool CounterWatch::Wait::IsKnown(int core, const Clock& clock, int knower) const
{
    // A wait of the scalar unit is over once anything later has been issued.
    const int lane = pipe == Pipe::S ? ISSUE_LANE : static_cast<int>(pipe);
    return (core == knower ? clock[lane] : clock.TimeOf(core, lane)) > sequence;
}

void CounterWatch::Sent(const CoreStep& step, isa::CrossFlag flag, const Clock& clock)
{
    const std::tuple sender = {step.coreIndex, flag.mode, flag.id};
    const std::lock_guard lock(mutex_);
    const size_t signal = signals_[sender]++;
    if (signal < MAX_COUNT || leads_.contains(sender)) {
        return;
    }
    const CrossRoute route = RouteOf(step.launch, step.core, flag);
    for (const int receiver : route.receivers) {
        const std::vector<Wait>& waits = waits_[{receiver, route.counter}];
        const size_t needed = signal - MAX_COUNT;
        const bool isOwnPipe =
            receiver == step.coreIndex && needed < waits.size() && waits[needed].pipe == step.instruction.pipe;
        if (!isOwnPipe && (needed >= waits.size() || !waits[needed].IsKnown(receiver, clock, step.coreIndex))) {
            const CallSite& site = step.instruction.site;
            leads_[sender] = {site.returnAddress, {flag, site.api, receiver, route.counter, signal}};
            return;
        }
    }
}

void CounterWatch::Taken(const CoreStep& step, isa::CrossFlag flag, const Clock& clock)
{
    const Instruction& instruction = step.instruction;
    const std::lock_guard lock(mutex_);
    std::vector<Wait>& waits = waits_[{step.coreIndex, CounterOf(flag)}];
    if (!waits.empty() && waits.back().pipe != instruction.pipe &&
        !waits.back().IsKnown(step.coreIndex, clock, step.coreIndex)) {
        step.Note("two pipes wait", waits.back().site, [&] {
            Finding finding =
                Breach(rules::ONE_PIPE_WAITS, fmt::format("waits for flag {} on pipe {} while {} may too", flag.id,
                                                          Name(instruction.pipe), Name(waits.back().pipe)));
            finding.sites.push_back({waits.back().site, "the other wait"});
            return finding;
        });
    }
    waits.push_back({instruction.pipe, static_cast<int64_t>(instruction.sequence), instruction.site.returnAddress});
}

void CounterWatch::Report(const LaunchInfo& launch, Tally& tally) const
{
    for (const auto& [sender, entry] : leads_) {
        const int core = std::get<0>(sender);
        const void* site = entry.first;
        const Lead& lead = entry.second;
        tally.Note({&rules::COUNTER_DEPTH, site}, core, [&] {
            Finding finding = Breach(
                rules::COUNTER_DEPTH,
                fmt::format("{} on {} can overflow cross-core flag {}: nothing keeps its signal {} from coming before "
                            "{} has taken signal {}",
                            lead.api, CoreName(launch, core), lead.flag.id, lead.signal + 1,
                            CoreName(launch, lead.receiver), lead.signal + 1 - MAX_COUNT));
            finding.sites.push_back({site});
            if (const std::vector<Wait>& waits = waits_.at({lead.receiver, lead.counter}); !waits.empty()) {
                finding.sites.push_back({waits.back().site, "where the signals are taken"});
            }
            return finding;
        });
    }
}

}  // namespace cubelab::check
