// Several cores often store the same values to the same GM, which does no harm. So a write that races with earlier ones
// is compared with what they left. If any two writers of a byte differ, so do two that follow each other, in any order.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "model/check/byte_set.h"
#include "model/check/race/use.h"

namespace cubelab::check {

/// The distinct extents of those that are writes, and not atomic.
std::vector<ByteExtent> PlainWritesOf(std::span<const PastUse> uses);
/// Whether `parts` have all the bytes that the other two share.
bool Cover(std::span<const ByteExtent> parts, const ByteExtent& one, const ByteExtent& other);
/// Whether `read`, at the time `clock`, follows some of `writes` that race with `write` over all the bytes that the two
/// share. If the values are equal, it need not follow that one too.
bool FollowsRivalOf(const PastUse& write, const Use& read, const Clock& clock, std::span<const PastUse> writes);

class RivalWrites {
public:
    RivalWrites(int cores, std::span<const int64_t> allocationBytes)
        : writers_(cores), allocationBytes_(allocationBytes)
    {
    }

    // From the writing core, in this order.

    /// Before any other core can learn of the write.
    void Begin(const Use& write) { writers_[write.actor.core].underWay = IdOf(write); }
    /// Waits until the writes among `races` are done, and keeps what they left.
    void Compare(const Use& write, int allocation, int64_t base, std::span<const PastUse> races);
    void End(int core);

    /// After the launch: whether writes that race differ in a byte that these two share.
    bool Differ(int allocation, const ByteExtent& one, const ByteExtent& other) const;

private:
    struct KeptRun {
        int64_t begin;
        std::vector<std::byte> bytes;
    };

    struct alignas(64) Writer {
        std::atomic<uint32_t> underWay = 0;
        int allocation = 0;
        int64_t base = 0;
        std::vector<KeptRun> kept;
    };

    /// Never 0.
    static uint32_t IdOf(const Use& use)
    {
        return (use.sequence * PIPE_COUNT + static_cast<int>(use.actor.pipe)) << 1 | 1;
    }

    std::vector<Writer> writers_;
    std::span<const int64_t> allocationBytes_;
    std::mutex mutex_;
    std::map<int, ByteSet> disputed_;  // by allocation
};

}  // namespace cubelab::check
