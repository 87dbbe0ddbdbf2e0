#include "model/check/race/core_races.h"

#include <fmt/format.h>

#include <ranges>

#include "model/check/race/race_finding.h"

namespace cubelab::check {
namespace {

/// Of one pair of sites. A race that first shows in a later round of a loop than these gets a finding of its own.
constexpr size_t KEPT_REPEATS = 256;

void BlameMissingWait(const FlagWatch::Surplus& surplus, Finding& finding)
{
    const auto& [event, set] = surplus;
    finding.sites.push_back({set.returnAddress, fmt::format("{} sets {}, which lacks a wait", set.api, Name(event))});
    finding.fix = IsOfQueue(set) ? "DeQue the tensor before <0>"
                                 : fmt::format("WaitFlag<HardEvent::{}_{}>({}) before <0>, once for each SetFlag",
                                               Name(event.from), Name(event.to), event.id);
}

}  // namespace

bool CompilerOrders(const Use& earlier, const Use& later)
{
    if (later.actor.pipe == Pipe::S) {
        return IsOnTensors(later.site) && later.actor.kind != AccessKind::Atomic && IsOnTensors(earlier.site);
    }
    // A barrier that it adds for a call on tensors may well stand between the two.
    return earlier.actor.pipe == Pipe::V && later.actor.pipe == Pipe::V && IsOnTensors(earlier.site);
}

void CoreRaces::Add(const Use& one, const Use& other, Space space, bool isUnread)
{
    const Race race = one.sequence < other.sequence ? Race{one, other, space} : Race{other, one, space};
    Repeats& repeats = races_[{isUnread || IsHarmless(race.first, race.second), race.second.site.returnAddress,
                               race.first.site.returnAddress}];
    ++repeats.count;
    const Place place = {race.second.sequence, -race.first.sequence};
    if (repeats.earliest.size() < KEPT_REPEATS || place < repeats.earliest.rbegin()->first) {
        Race& kept = repeats.earliest.try_emplace(place, race).first->second;
        kept.firstWrites |= race.first.actor.Writes();
        kept.secondWrites |= race.second.actor.Writes();
    }
    if (repeats.earliest.size() > KEPT_REPEATS) {
        repeats.earliest.erase(std::prev(repeats.earliest.end()));
    }
}

bool CoreRaces::Mends(const Race& fixed, const Race& other)
{
    // One flag covers two uses of one pipe. Two that conflict are ordered, unless they have a race of their own.
    const auto goTogether = [&](const Use& one, const Use& another, bool eitherWrites) {
        return one.actor.pipe == another.actor.pipe ||
               (fixed.space == other.space && eitherWrites && Overlap(one.extent, another.extent));
    };
    return other.first.sequence <= fixed.first.sequence && fixed.second.sequence <= other.second.sequence &&
           goTogether(other.first, fixed.first, other.firstWrites || fixed.firstWrites) &&
           goTogether(fixed.second, other.second, other.secondWrites || fixed.secondWrites);
}

void CoreRaces::Report(const LaunchInfo& launch, Tally& tally, int core, bool hasEnded)
{
    std::multimap<std::pair<bool, Place>, const Repeats*> inOrder;
    for (const auto& [kind, repeats] : races_) {
        inOrder.emplace(std::pair(std::get<0>(kind), repeats.earliest.begin()->first), &repeats);
    }
    std::vector<const Race*> fixed;
    for (const auto& [rank, repeats] : inOrder) {
        const bool isHarmless = rank.first;
        const Race& race = repeats->earliest.begin()->second;
        if (std::ranges::any_of(fixed, [&](const Race* other) { return Mends(*other, race); })) {
            continue;
        }
        for (const Race& repeat : std::views::values(repeats->earliest)) {
            fixed.push_back(&repeat);
        }
        const auto surplus =
            hasEnded && !isHarmless ? flags_.Claim(race.first.actor.pipe, race.second.actor.pipe) : std::nullopt;
        for (int64_t time = 0; time < repeats->count; ++time) {
            tally.Note(
                {isHarmless ? "harmless race" : "race", race.second.site.returnAddress, race.first.site.returnAddress},
                core, [&] {
                    Finding finding = DescribeRace(launch, race.first, race.second, race.space);
                    finding.severity = isHarmless ? Severity::Warning : Severity::Error;
                    if (surplus) {
                        BlameMissingWait(*surplus, finding);
                    } else if (const auto call = flags_.QueueCall(race.first.actor.pipe, race.second.actor.pipe);
                               !call.empty() && race.space != Space::GM) {
                        finding.fix += fmt::format("; if the tensor is a queue's, call {} only after <1>", call);
                    }
                    return finding;
                });
        }
    }
    races_.clear();
    if (hasEnded) {
        flags_.Report(launch, tally, core);
    }
}

}  // namespace cubelab::check
