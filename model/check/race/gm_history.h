// The uses of one GM allocation during a launch. Most allocations are only read, or have each byte written once, so a
// use is only appended to its core's log. The logs are indexed when a byte is about to be used again. A use stays until
// its own call repeats it, so the pairs that race are the same in whichever order the cores come.
#pragma once

#include <atomic>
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

    bool Extend(const Use& use);
    ByteExtent Whole() const;
    /// Appends its uses that overlap `extent` and are surely not before `horizon`, the latest first.
    void Find(const ByteExtent& extent, int64_t horizon, std::vector<PastUse>& found) const;
};

class GmHistory {
public:
    GmHistory(int64_t bytes, int cores) : bytes_(bytes), logs_(cores) {}

    // Safe from any thread.

    /// Appends each earlier use that races with this one, then remembers it.
    void Add(const Viewpoint& view, std::vector<PastUse>& races);
    /// Appends the writes that overlap `extent`, unless `core` has made them all, through its cache.
    void FindWrites(const ByteExtent& extent, int core, std::vector<PastUse>& found);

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
        /// Where many uses lie, it also drops those that a write covers and follows.
        void Search(const Viewpoint& view, std::vector<PastUse>& races);
        /// Calls `visit` with each series near `extent` and its whole extent, and drops it if that returns true.
        template <class Visit>
        void Sift(const ByteExtent& extent, Visit visit);

    private:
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
    /// False when no write overlaps `extent`.
    bool IndexWritesFor(const ByteExtent& extent);

    int64_t bytes_;
    std::vector<Log> logs_;
    std::atomic<bool> isRead_ = false;
    std::atomic<bool> isWritten_ = false;
    std::atomic<int> soleWriter_ = -1;  // the core, while all writes are from one cache
    std::mutex mutex_;
    std::optional<Written> written_;
};

}  // namespace cubelab::check
