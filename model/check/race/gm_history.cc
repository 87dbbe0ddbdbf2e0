#include "model/check/race/gm_history.h"

#include <ranges>

namespace cubelab::check {
namespace {

/// How many calls may alternate in one loop over an allocation.
constexpr size_t OPEN_SERIES = 8;
constexpr size_t LONG_LOG = 4096;

Series& Append(std::vector<Series>& log, const Use& use)
{
    for (size_t back = 1; back <= std::min(OPEN_SERIES, log.size()); ++back) {
        if (Series& series = log[log.size() - back]; series.first.site.returnAddress == use.site.returnAddress) {
            if (series.Extend(use)) {
                return series;
            }
            break;
        }
    }
    return log.emplace_back(use, Axis{}, use.sequence, INT32_MAX);
}

/// A loop over a small table reads the same bytes again and again, and only the last time can race with what follows.
void DropRepeats(std::vector<Series>& log)
{
    std::map<std::tuple<const void*, int64_t, int64_t>, const Series*> latest;
    std::vector<Series> kept;
    for (const Series& series : std::views::reverse(log)) {
        const ByteExtent whole = series.Whole();
        const auto [entry, isNew] =
            latest.try_emplace({series.first.site.returnAddress, whole.begin, whole.end}, &series);
        if (isNew || entry->second->first.actor != series.first.actor || entry->second->Whole() != whole) {
            kept.push_back(series);
        }
    }
    log.assign(kept.rbegin(), kept.rend());
    log.reserve(4 * log.size());
}

}  // namespace

bool Series::Extend(const Use& use)
{
    const int64_t offset = use.extent.begin - first.extent.begin;
    if (use.actor != first.actor || !use.extent.HasShapeOf(first.extent) ||
        (steps.count > 1 && offset != steps.count * steps.stride)) {
        return false;
    }
    if (offset == 0) {
        first.sequence = use.sequence;
        first.digest = use.digest;
    } else {
        laterDigests.resize(use.digest != 0 ? steps.count : 0, use.digest);
        steps = {steps.count + 1, steps.count == 1 ? offset : steps.stride};
        leastGap = std::min(leastGap, use.sequence - lastSequence);
    }
    lastSequence = use.sequence;
    return true;
}

ByteExtent Series::Whole() const
{
    ByteExtent whole = first.extent;
    whole.Repeat(steps);
    return whole;
}

std::optional<Use> Series::Find(const ByteExtent& extent, int64_t horizon) const
{
    int64_t index = steps.count - 1;
    if (index > 0) {
        const int64_t room = steps.stride > 0 ? extent.end - first.extent.begin : first.extent.end - extent.begin;
        index = std::min(index, DivideDown(room - 1, std::abs(steps.stride)));
    }
    for (; index >= 0; --index) {
        Use use = first;
        use.sequence = index == steps.count - 1 ? lastSequence : first.sequence + index * leastGap;
        use.digest = index == 0 ? first.digest : index <= std::ssize(laterDigests) ? laterDigests[index - 1] : 0;
        use.extent.Shift(index * steps.stride);
        if (use.sequence < horizon || use.extent.end <= extent.begin || extent.end <= use.extent.begin) {
            break;
        }
        if (Overlap(use.extent, extent)) {
            return use;
        }
    }
    return std::nullopt;
}

void GmHistory::Index::Insert(Series series)
{
    const ByteExtent whole = series.Whole();
    auto& entries = byMaxSpan_[static_cast<int64_t>(std::bit_ceil<uint64_t>(whole.end - whole.begin))];
    for (auto [entry, end] = entries.equal_range(whole.begin); entry != end; ++entry) {
        if (entry->second.second.first.actor == series.first.actor && entry->second.first == whole) {
            entry->second.second = std::move(series);
            return;
        }
    }
    entries.emplace(whole.begin, std::pair(whole, std::move(series)));
}

void GmHistory::Index::Search(const Viewpoint& view, const OnRace& onRace)
{
    const ByteExtent& extent = view.use.extent;
    const bool isCopyIn = !view.use.actor.Writes() && view.use.actor.pipe != Pipe::S;
    for (auto& [maxSpan, entries] : byMaxSpan_) {
        for (auto entry = entries.upper_bound(extent.begin - maxSpan);
             entry != entries.end() && entry->first < extent.end;) {
            const auto& [whole, series] = entry->second;
            const int64_t horizon = view.Horizon(series.first.actor);
            const std::optional<Use> earlier =
                series.lastSequence >= horizon && Overlap(whole, extent) ? series.Find(extent, horizon) : std::nullopt;
            if (earlier && !(isCopyIn && FollowsTwinOf(*earlier, view))) {
                onRace(*earlier, series.clock);
            }
            // Twins both stay, since a later read needs to follow only one of them.
            const bool isReplaced = view.use.actor.kind == AccessKind::Write && extent.Covers(whole) &&
                                    !(earlier && AreTwins(*earlier, view.use));
            entry = isReplaced ? entries.erase(entry) : std::next(entry);
        }
    }
}

bool GmHistory::Index::FollowsTwinOf(const Use& write, const Viewpoint& view) const
{
    for (const auto& [maxSpan, entries] : byMaxSpan_) {
        for (auto entry = entries.upper_bound(write.extent.begin - maxSpan);
             write.digest != 0 && entry != entries.end() && entry->first < write.extent.end; ++entry) {
            const std::optional<Use> other = entry->second.second.Find(write.extent, 0);
            if (other && AreTwins(*other, write) && other->sequence < view.Horizon(other->actor)) {
                return true;
            }
        }
    }
    return false;
}

void GmHistory::Add(const Viewpoint& view, const OnRace& onRace)
{
    const Use& use = view.use;
    Log& log = logs_[use.actor.core];
    // Each side shows itself before it looks for the other, so of two at once at least one finds the other.
    if (!use.actor.Writes()) {
        {
            const std::lock_guard lock(log.mutex);
            if (log.reads.empty()) {
                log.hasReads = true;
                isRead_ = true;
            }
            if (use.actor.pipe == Pipe::S && log.reads.size() >= LONG_LOG && log.reads.size() == log.reads.capacity()) {
                DropRepeats(log.reads);
            }
            Append(log.reads, use);
        }
        if (isWritten_) {
            const std::lock_guard lock(mutex_);
            SearchWrites(view, onRace);
        }
        return;
    }
    const std::lock_guard lock(mutex_);
    if (!written_) {
        written_.emplace(bytes_);
        isWritten_ = true;
    }
    bool hasTwin = false;
    const auto onWrite = [&](const Use& earlier, const Clock& itsClock) {
        hasTwin = hasTwin || AreTwins(earlier, use);
        onRace(earlier, itsClock);
    };
    SearchWrites(view, std::ref(onWrite));
    // The reads have been checked against the twin, and this write changes nothing that they see.
    if (isRead_ && !hasTwin) {
        IndexReads();
        if (written_->byReads.HasAny(use.extent)) {
            written_->reads.Search(view, onRace);
        }
    }
    written_->byWrites.Add(use.extent);
    written_->hasLoggedWrites = true;
    Append(log.writes, use).clock = view.clock;
}

void GmHistory::IndexReads()
{
    for (Log& log : logs_) {
        if (log.hasReads) {
            const std::lock_guard lock(log.mutex);
            for (Series& series : log.reads) {
                written_->byReads.Add(series.Whole());
                written_->reads.Insert(std::move(series));
            }
            log.reads.clear();
            log.hasReads = false;
        }
    }
}

void GmHistory::SearchWrites(const Viewpoint& view, const OnRace& onRace)
{
    if (!written_->byWrites.HasAny(view.use.extent)) {
        return;
    }
    if (std::exchange(written_->hasLoggedWrites, false)) {
        for (Log& log : logs_) {
            for (Series& series : log.writes) {
                written_->writes.Insert(std::move(series));
            }
            log.writes.clear();
        }
    }
    written_->writes.Search(view, onRace);
}

}  // namespace cubelab::check
