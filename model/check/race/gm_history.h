// The uses of one GM allocation during a launch. Most allocations are only read, or have each byte written once, so a
// use is only appended to its core's log. The logs are indexed when a byte is about to be used again.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

#include "model/check/byte_set.h"
#include "model/check/race/use.h"

namespace cubelab::check {

/// Uses of one call that move through memory at a constant step, as a loop over K makes them.
struct Series {
    Use first;
    Axis steps;
    int64_t lastSequence;
    int64_t leastGap;  // between the sequence numbers of neighbours
    Clock clock;       // of a write's last use, for a core that polls it
    std::vector<uint32_t> laterDigests;

    bool Extend(const Use& use);
    ByteExtent Whole() const;
    /// The latest of its uses that overlaps `extent` and is surely not before `horizon`.
    std::optional<Use> Find(const ByteExtent& extent, int64_t horizon) const;
};

class GmHistory {
public:
    using OnRace = std::function<void(const Use& earlier, const Clock& itsClock)>;

    GmHistory(int64_t bytes, int cores) : bytes_(bytes), logs_(cores) {}

    /// Calls `onRace` with each earlier use that races with this one, then remembers it. Safe from any thread.
    void Add(const Viewpoint& view, const OnRace& onRace);

private:
    struct alignas(64) Log {
        std::mutex mutex;
        std::atomic<bool> hasReads = false;
        std::vector<Series> reads;
        std::vector<Series> writes;  // under the history's own mutex
    };

    /// By where they begin, in classes of like span, so that a search of each class is one range.
    class Index {
    public:
        void Insert(Series series);
        /// Also drops what the use makes irrelevant.
        void Search(const Viewpoint& view, const OnRace& onRace);

    private:
        /// Whether the use is ordered after another core's write of the same values.
        bool FollowsTwinOf(const Use& write, const Viewpoint& view) const;

        std::map<int64_t, std::multimap<int64_t, std::pair<ByteExtent, Series>>> byMaxSpan_;
    };

    struct Written {
        explicit Written(int64_t bytes) : byReads(bytes), byWrites(bytes) {}

        ByteSet byReads;
        ByteSet byWrites;
        Index reads;
        Index writes;
        bool hasLoggedWrites = false;
    };

    void IndexReads();
    void SearchWrites(const Viewpoint& view, const OnRace& onRace);

    int64_t bytes_;
    std::vector<Log> logs_;
    std::atomic<bool> isRead_ = false;
    std::atomic<bool> isWritten_ = false;
    std::mutex mutex_;
    std::optional<Written> written_;
};

}  // namespace cubelab::check
