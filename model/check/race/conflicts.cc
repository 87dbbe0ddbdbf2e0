#include "model/check/race/conflicts.h"

#include <fmt/format.h>

#include <cstring>
#include <set>

#include "model/check/race/race_finding.h"

namespace cubelab::check {
namespace {

/// A read is blamed before a write, and otherwise the higher core.
bool IsBlamed(const Use& one, const Use& other)
{
    return std::pair(!one.actor.Writes(), one.actor.core) > std::pair(!other.actor.Writes(), other.actor.core);
}

std::string Told(const LaunchInfo& launch, const Use& use, const char* deed)
{
    const std::string bytes = fmt::format("[{:#x}, {:#x})", use.extent.begin, use.extent.end);
    return fmt::format("{} on {} {}", use.site.api, CoreName(launch, use.actor.core),
                       fmt::format(fmt::runtime(deed), bytes));
}

}  // namespace

void Conflicts::Pair::Merge(const Pair& pair)
{
    const auto rank = [](const Pair& of) {
        const ByteExtent& one = of.blamed.extent;
        const ByteExtent& other = of.other.extent;
        return std::array<int64_t, 8>{of.allocation,
                                      std::max(one.begin, other.begin),
                                      of.blamed.actor.core,
                                      of.other.actor.core,
                                      one.begin,
                                      one.end,
                                      other.begin,
                                      other.end};
    };
    const std::bitset<256> both = cores | pair.cores;
    if (rank(pair) < rank(*this)) {
        *this = pair;
    }
    cores = both;
}

void Conflicts::NoteFlag(const Use& write, int64_t base)
{
    if (const auto [entry, isNew] = replaced_[write.actor.core].try_emplace(write.site.returnAddress); isNew) {
        std::memcpy(&entry->second, reinterpret_cast<const void*>(base + write.extent.begin),
                    std::min<size_t>(write.extent.runBytes, sizeof entry->second));
    }
}

void Conflicts::Note(Key key, const Use& blamed, const Use& other, int allocation, bool mayBeEqual)
{
    key.site = blamed.site.returnAddress;
    key.otherSite = other.site.returnAddress;
    if (mayBeEqual) {
        key.place = {allocation, std::max(blamed.extent.begin, other.extent.begin),
                     std::min(blamed.extent.end, other.extent.end)};
    }
    Pair pair = {blamed, other, allocation};
    pair.cores.set(blamed.actor.core);
    const std::lock_guard lock(mutex_);
    pairs_.try_emplace(key, pair).first->second.Merge(pair);
}

void Conflicts::NoteRead(const Use& read, const Use& write, int allocation, Excuses excuses)
{
    Note({.mayBePoll = excuses.mayBePoll}, read, write, allocation, excuses.followsRival);
}

void Conflicts::NoteWrites(const Use& one, const Use& other, int allocation)
{
    const bool isFirst = IsBlamed(one, other);
    Note(Key(), isFirst ? one : other, isFirst ? other : one, allocation, one.actor.kind == other.actor.kind);
}

void Conflicts::NoteOnChip(const Use& one, const Use& other, Space space)
{
    const bool isFirst = IsBlamed(one, other);
    Note({.space = space}, isFirst ? one : other, isFirst ? other : one, 0, false);
}

void Conflicts::Note(const Hazard& hazard, const Use& blamed, const Use& other, int allocation)
{
    Note({&hazard}, blamed, other, allocation, false);
}

void Conflicts::FindPolls(const PollTest& waits, const Hazard& stale)
{
    polls_.emplace();
    std::set<std::pair<const void*, uint64_t>> tried;
    for (const auto& [key, pair] : pairs_) {
        if (key.mayBePoll && !polls_->contains(key.site)) {
            const uint64_t earlier = replaced_[pair.other.actor.core][key.otherSite];
            const Waiting waiting = tried.emplace(key.site, earlier).second ? waits(key.site, earlier) : Waiting::None;
            if (waiting != Waiting::None) {
                polls_->emplace(key.site, waiting);
            }
        }
    }
    for (const auto& [key, pair] : pairs_) {
        const auto poll = polls_->find(key.site);
        if (key.mayBePoll && pair.blamed.actor.isCached && poll != polls_->end() &&
            poll->second == Waiting::WithoutCleaning) {
            pairs_.try_emplace({&stale, key.site, key.otherSite}, pair).first->second.Merge(pair);
        }
    }
}

Finding Conflicts::Describe(const LaunchInfo& launch, const Key& key, const Pair& pair)
{
    if (key.hazard == nullptr) {
        return DescribeRace(launch, pair.other, pair.blamed, key.space);
    }
    Finding finding = Breach(key.hazard->rule, Told(launch, pair.blamed, key.hazard->deed));
    finding.sites = {{key.site}, {key.otherSite, Told(launch, pair.other, key.hazard->otherDeed)}};
    return finding;
}

void Conflicts::Report(const LaunchInfo& launch, const RivalWrites& rivals, Tally& tally) const
{
    // A write cannot tell whether an earlier read followed its rival, but then that rival has found the read.
    std::set<std::pair<const void*, int>> lonelyReads;
    for (const auto& [key, pair] : pairs_) {
        if (key.hazard == nullptr && key.space == Space::GM && !key.place) {
            lonelyReads.emplace(key.site, pair.allocation);
        }
    }
    std::map<std::pair<bool, Key>, Pair> byCalls;  // the harmless ones last
    std::set<std::pair<const void*, const void*>> racing;
    for (auto [key, pair] : pairs_) {
        const bool reads = !pair.blamed.actor.Writes();
        const bool isEqual = key.place && !(reads && lonelyReads.contains({key.site, pair.allocation})) &&
                             !rivals.Differ(pair.allocation, pair.blamed.extent, pair.other.extent);
        if ((isEqual && reads) || (key.mayBePoll && (!polls_ || polls_->contains(key.site)))) {
            continue;
        }
        pair.blamed.values = pair.other.values = isEqual ? Values::SameAsRival : Values::Unknown;
        if (key.hazard == nullptr && !isEqual) {
            racing.insert(std::minmax(key.site, key.otherSite));
        }
        const Key calls = {key.hazard, key.site, key.otherSite, key.space};
        byCalls.try_emplace({isEqual, calls}, pair).first->second.Merge(pair);
    }
    // By their source lines, which unrolled calls share, and which do not change from run to run as addresses do.
    std::map<std::tuple<bool, bool, std::string>, std::pair<Key, Pair>> byLines;
    for (const auto& [calls, pair] : byCalls) {
        const auto& [isEqual, key] = calls;
        if ((isEqual || key.hazard != nullptr) && racing.contains(std::minmax(key.site, key.otherSite))) {
            continue;
        }
        const std::string identity = IdentityOf(Describe(launch, key, pair));
        auto& [keptKey, kept] =
            byLines.try_emplace({isEqual, key.hazard != nullptr, identity}, key, pair).first->second;
        kept.Merge(pair);
        if (kept.blamed.site.returnAddress == key.site && kept.other.site.returnAddress == key.otherSite) {
            keptKey = key;
        }
    }
    for (const auto& [lines, entry] : byLines) {
        Finding finding = Describe(launch, entry.first, entry.second);
        finding.count = finding.cores = static_cast<int>(entry.second.cores.count());
        tally.Add(std::move(finding));
    }
}

}  // namespace cubelab::check
