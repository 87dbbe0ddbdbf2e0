// What the scheduler remembers of a core's small reads and writes of GM, any of which may be a flag.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace cubelab {

struct GmRange {
    int64_t begin = 0;
    int64_t end = 0;

    bool Overlaps(GmRange other) const { return begin < other.end && other.begin < end; }
    bool operator==(const GmRange&) const = default;
};

class FlagTraffic {
public:
    /// True when the core has read the same few places so often that it had better wait for a write to one of them.
    bool Read(GmRange range)
    {
        if (!reads_.Has(range)) {
            reads_.Add(range);
            rereads_ = 0;
        }
        if (++rereads_ % patience_ != 0) {
            return false;
        }
        patience_ *= 2;  // it may be reading a table
        return true;
    }

    /// Whether a write could end its loop only if Watches says so.
    bool IsWatching() const { return rereads_ >= FIRST_PATIENCE; }
    bool Watches(GmRange range) const { return IsWatching() && reads_.Overlaps(range); }
    void NoteWatchedWrite() { patience_ = FIRST_PATIENCE; }

    /// Whether the write would replace a value of this core's that another may be waiting for.
    bool Overwrites(GmRange range) const { return overwrites_ < MOST_OVERWRITES && writes_.Has(range); }

    void Write(GmRange range)
    {
        if (writes_.Has(range)) {
            ++overwrites_;
        } else {
            writes_.Add(range);
        }
    }

private:
    static constexpr uint64_t FIRST_PATIENCE = 8;
    /// A core that has made more keeps a sum in GM, and would be slow if it waited at each.
    static constexpr int64_t MOST_OVERWRITES = 4096;

    struct Recent {
        std::array<GmRange, 4> ranges = {};
        size_t added = 0;

        bool Has(GmRange range) const { return std::ranges::find(ranges, range) != ranges.end(); }
        bool Overlaps(GmRange other) const
        {
            return std::ranges::any_of(ranges, [&](GmRange range) { return range.Overlaps(other); });
        }
        void Add(GmRange range) { ranges[added++ % ranges.size()] = range; }
    };

    Recent reads_;
    Recent writes_;
    uint64_t rereads_ = 0;
    uint64_t patience_ = FIRST_PATIENCE;
    int64_t overwrites_ = 0;
};

}  // namespace cubelab
