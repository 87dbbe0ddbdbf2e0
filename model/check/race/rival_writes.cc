#include "model/check/race/rival_writes.h"

namespace cubelab::check {
namespace {

/// Rising and apart.
using Runs = std::vector<std::pair<int64_t, int64_t>>;

Runs RunsOf(std::span<const ByteExtent> extents)
{
    Runs all;
    for (const ByteExtent& extent : extents) {
        extent.ForEachRun([&](int64_t begin, int64_t end) { all.emplace_back(begin, end); });
    }
    std::ranges::sort(all);
    Runs joined;
    for (const auto& [begin, end] : all) {
        if (joined.empty() || joined.back().second < begin) {
            joined.emplace_back(begin, end);
        }
        joined.back().second = std::max(joined.back().second, end);
    }
    return joined;
}

Runs RunsOf(const ByteExtent& extent) { return RunsOf({&extent, 1}); }

Runs Common(const Runs& one, const Runs& other)
{
    Runs common;
    for (auto a = one.begin(), b = other.begin(); a != one.end() && b != other.end();
         ++(a->second < b->second ? a : b)) {
        if (std::max(a->first, b->first) < std::min(a->second, b->second)) {
            common.emplace_back(std::max(a->first, b->first), std::min(a->second, b->second));
        }
    }
    return common;
}

void AddOnce(std::vector<ByteExtent>& extents, const ByteExtent& extent)
{
    if (std::ranges::find(extents, extent) == extents.end()) {
        extents.push_back(extent);
    }
}

}  // namespace

std::vector<ByteExtent> PlainWritesOf(std::span<const PastUse> uses)
{
    std::vector<ByteExtent> extents;
    for (const PastUse& past : uses) {
        if (past.use.actor.kind == AccessKind::Write) {
            AddOnce(extents, past.use.extent);
        }
    }
    return extents;
}

bool Cover(std::span<const ByteExtent> parts, const ByteExtent& one, const ByteExtent& other)
{
    if (parts.empty()) {
        return false;
    }
    const Runs shared = Common(RunsOf(one), RunsOf(other));
    return Common(shared, RunsOf(parts)) == shared;
}

bool FollowsRivalOf(const PastUse& write, const Use& read, const Clock& clock, std::span<const PastUse> writes)
{
    const Actor& writer = write.use.actor;
    std::vector<ByteExtent> rivals;
    for (const PastUse& past : writes) {
        const Use& other = past.use;
        // A race with the core's own write has its own finding.
        const bool follows = other.actor.core == read.actor.core ? other.sequence < read.sequence
                                                                 : IsBefore(other, read.actor.core, clock);
        if (other.actor.kind == AccessKind::Write && other.actor.core != writer.core && follows &&
            !IsBefore(other, writer.core, write.clock)) {
            AddOnce(rivals, other.extent);
        }
    }
    return writer.kind == AccessKind::Write && Cover(rivals, read.extent, write.use.extent);
}

void RivalWrites::Compare(const Use& write, int allocation, int64_t base, std::span<const PastUse> races)
{
    std::vector<ByteExtent> all;
    std::vector<ByteExtent> zeros;  // known even where a later write has replaced them
    for (const PastUse& race : races) {
        if (const Use& rival = race.use; rival.actor.kind == AccessKind::Write) {
            writers_[rival.actor.core].underWay.wait(IdOf(rival));
            AddOnce(rival.values == Values::Zeros ? zeros : all, rival.extent);
        }
    }
    if (all.empty() && zeros.empty()) {
        return;
    }
    Writer& writer = writers_[write.actor.core];
    writer.allocation = allocation;
    writer.base = base;
    const auto* memory = reinterpret_cast<const std::byte*>(base);
    const Runs own = RunsOf(write.extent);
    for (const auto& [begin, end] : Common(own, RunsOf(all))) {
        writer.kept.push_back({begin, {memory + begin, memory + end}});
    }
    for (const auto& [begin, end] : Common(own, RunsOf(zeros))) {
        writer.kept.push_back({begin, std::vector<std::byte>(end - begin)});
    }
}

void RivalWrites::End(int core)
{
    Writer& writer = writers_[core];
    for (const auto& [begin, bytes] : writer.kept) {
        const auto* now = reinterpret_cast<const std::byte*>(writer.base + begin);
        if (std::equal(bytes.begin(), bytes.end(), now)) {
            continue;
        }
        const std::lock_guard lock(mutex_);
        ByteSet& disputed = disputed_.try_emplace(writer.allocation, allocationBytes_[writer.allocation]).first->second;
        for (int64_t at = 0, from = 0; at <= std::ssize(bytes); ++at) {
            if (at == std::ssize(bytes) || bytes[at] == now[at]) {
                if (from < at) {
                    disputed.Add(ByteExtent::Dense(begin + from, at - from));
                }
                from = at + 1;
            }
        }
    }
    writer.kept.clear();
    writer.underWay = 0;
    writer.underWay.notify_all();
}

bool RivalWrites::Differ(int allocation, const ByteExtent& one, const ByteExtent& other) const
{
    const auto disputed = disputed_.find(allocation);
    return disputed != disputed_.end() && std::ranges::any_of(Common(RunsOf(one), RunsOf(other)), [&](const auto& run) {
               return disputed->second.HasAny(ByteExtent::Dense(run.first, run.second - run.first));
           });
}

}  // namespace cubelab::check
