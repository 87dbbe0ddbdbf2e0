#include "model/check/race/gm_history.h"

#include <ranges>

namespace cubelab::check {
namespace {

/// How many calls may alternate in one loop over an allocation.
constexpr size_t OPEN_SERIES = 8;
constexpr size_t LONG_LOG = 4096;
/// So many flags keep a clock of their own before they are joined in series.
constexpr size_t SEPARATE_FLAGS = 256;
/// A search that has passed so many uses starts to drop them.
constexpr int CROWD = 256;

Series& Append(std::vector<Series>& log, const Use& use)
{
    for (size_t back = 1; back <= std::min(OPEN_SERIES, log.size()); ++back) {
        if (Series& series = log[log.size() - back]; series.first.site.returnAddress == use.site.returnAddress) {
            const bool isNextFlag = MayBeFlag(use) && log.size() < SEPARATE_FLAGS && series.first.extent != use.extent;
            if (!isNextFlag && series.Extend(use)) {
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
    if (use.actor != first.actor || use.values != first.values || !use.extent.HasShapeOf(first.extent) ||
        (steps.count > 1 && offset != steps.count * steps.stride)) {
        return false;
    }
    if (offset == 0) {
        first.sequence = use.sequence;
    } else {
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

void Series::Find(const ByteExtent& extent, int64_t horizon, std::vector<PastUse>& found) const
{
    int64_t index = steps.count - 1;
    if (index > 0) {
        const int64_t room = steps.stride > 0 ? extent.end - first.extent.begin : first.extent.end - extent.begin;
        index = std::min(index, DivideDown(room - 1, std::abs(steps.stride)));
    }
    for (; index >= 0; --index) {
        Use use = first;
        use.sequence = index == steps.count - 1 ? lastSequence : first.sequence + index * leastGap;
        use.extent.Shift(index * steps.stride);
        if (use.sequence < horizon || use.extent.end <= extent.begin || extent.end <= use.extent.begin) {
            break;
        }
        if (Overlap(use.extent, extent)) {
            found.push_back({use, clock});
        }
    }
}

void GmHistory::Index::Insert(Series series)
{
    const ByteExtent whole = series.Whole();
    auto& entries = byMaxSpan_[static_cast<int64_t>(std::bit_ceil<uint64_t>(whole.end - whole.begin))];
    for (auto [entry, end] = entries.equal_range(whole.begin); entry != end; ++entry) {
        if (const Use& first = entry->second.second.first;
            first.actor == series.first.actor && first.site.returnAddress == series.first.site.returnAddress &&
            entry->second.first == whole) {
            entry->second.second = std::move(series);
            return;
        }
    }
    entries.emplace(whole.begin, std::pair(whole, std::move(series)));
}

template <class Visit>
void GmHistory::Index::Sift(const ByteExtent& extent, Visit visit)
{
    for (auto& [maxSpan, entries] : byMaxSpan_) {
        for (auto entry = entries.upper_bound(extent.begin - maxSpan);
             entry != entries.end() && entry->first < extent.end;) {
            entry = visit(entry->second.second, entry->second.first) ? entries.erase(entry) : std::next(entry);
        }
    }
}

void GmHistory::Index::Search(const Viewpoint& view, std::vector<PastUse>& races)
{
    const ByteExtent& extent = view.use.extent;
    int passed = 0;
    Sift(extent, [&](const Series& series, const ByteExtent& whole) {
        const int64_t horizon = view.Horizon(series.first.actor);
        if (series.lastSequence < horizon) {
            return ++passed > CROWD && view.use.actor.kind == AccessKind::Write && extent.Covers(whole);
        }
        if (Overlap(whole, extent)) {
            series.Find(extent, horizon, races);
        }
        return false;
    });
}

void GmHistory::FindWrites(const ByteExtent& extent, int core, std::vector<PastUse>& found)
{
    if (!isWritten_ || soleWriter_ == core || extent.begin >= bytes_) {
        return;
    }
    const std::lock_guard lock(mutex_);
    const ByteExtent inside = ByteExtent::Dense(extent.begin, std::min(extent.end, bytes_) - extent.begin);
    if (!IndexWritesFor(extent.depth == 0 ? inside : extent)) {
        return;
    }
    written_->writes.Sift(extent, [&](const Series& series, const ByteExtent& whole) {
        if (Overlap(whole, extent)) {
            series.Find(extent, 0, found);
        }
        return false;
    });
}

void GmHistory::Add(const Viewpoint& view, std::vector<PastUse>& races)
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
        if (isWritten_ && !(use.actor.isCached && soleWriter_ == use.actor.core)) {
            const std::lock_guard lock(mutex_);
            if (IndexWritesFor(use.extent)) {
                written_->writes.Search(view, races);
            }
        }
        return;
    }
    const std::lock_guard lock(mutex_);
    if (const int sole = use.actor.isCached && (!written_ || soleWriter_ == use.actor.core) ? use.actor.core : -1;
        sole != soleWriter_) {
        soleWriter_ = sole;
    }
    if (!written_) {
        written_.emplace(bytes_);
        isWritten_ = true;
    }
    if (IndexWritesFor(use.extent)) {
        written_->writes.Search(view, races);
    }
    if (isRead_) {
        IndexReads();
        if (written_->byReads.HasAny(use.extent)) {
            written_->reads.Search(view, races);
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

bool GmHistory::IndexWritesFor(const ByteExtent& extent)
{
    if (!written_->byWrites.HasAny(extent)) {
        return false;
    }
    if (std::exchange(written_->hasLoggedWrites, false)) {
        for (Log& log : logs_) {
            for (Series& series : log.writes) {
                written_->writes.Insert(std::move(series));
            }
            log.writes.clear();
        }
    }
    return true;
}

}  // namespace cubelab::check
