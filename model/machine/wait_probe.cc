#include "model/machine/wait_probe.h"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <cstring>

#include "model/machine/traps.h"

namespace cubelab {
namespace {

// A loop's first round, or its first core, often has nothing to wait for. So copies are kept of two cores, at a read's
// first few times and then at every power of two.
constexpr int CORES_PER_POINT = 2;
constexpr uint64_t FIRST_TIMES = 4;

// A recursion reads at every depth. Once the memory is spent, a site that has no copy counts as a poll.
constexpr int MOST_POINTS_OF_SITE = 256;
constexpr int64_t MOST_KEPT_BYTES = 128 * MIB;

// A trial that reads its address so often, or keeps returning to it for so long, would never end (assumed).
constexpr int64_t ENDLESS_READS = 1 << 14;
constexpr int64_t ENDLESS_STEPS = 1 << 21;
constexpr int64_t LONGEST_ROUND = 1 << 14;  // in steps

/// A poll that gives up in the end reads at least so many times as often for one value as for another.
constexpr int64_t PATIENCE = 16;

/// A cycle is looked for in so many reads.
constexpr size_t MOST_STATES = 40;

/// Whether a loop whose state keeps changing is a poll that counts its tries, from how often it reads for each of
/// several values. A poll has two counts: at once, or until it gives up. A loop that the value bounds has more.
bool IsPollWithLimit(const std::vector<int64_t>& reads)
{
    const auto [fewest, most] = std::ranges::minmax(reads);
    const bool hasTwoCounts =
        std::ranges::all_of(reads, [&](int64_t count) { return count == fewest || count >= most - most / PATIENCE; });
    return most / PATIENCE >= fewest && hasTwoCounts;
}

bool IsAllocated(const GlobalMemory& memory, uintptr_t address, int64_t bytes)
{
    const std::optional<Allocation> allocation = memory.Around(address);
    return allocation && address >= allocation->begin && address + bytes <= allocation->begin + allocation->bytes;
}

}  // namespace

Trial::~Trial()
{
    for (auto store = overwritten_.rbegin(); store != overwritten_.rend(); ++store) {
        std::memcpy(store->first, store->second.data(), store->second.size());
    }
}

bool Trial::IsEndless() const { return reads_ >= ENDLESS_READS || steps_ >= ENDLESS_STEPS; }

bool Trial::Step() { return ++steps_ - stepOfLastRead_ < LONGEST_ROUND && !IsEndless() && !isInCycle_; }

bool Trial::WantsStateAt(int64_t address) const { return address == point_.address && states_.size() < MOST_STATES; }

void Trial::NoteState(uint64_t state)
{
    isInCycle_ |= std::ranges::count(states_, state) > 0;
    states_.push_back(state);
}

void Trial::BeforeAccess(std::byte* at, int64_t bytes, bool isWrite)
{
    const bool isAgain = !isWrite && reinterpret_cast<int64_t>(at) == point_.address;
    if (isAgain) {
        ++reads_;
        stepOfLastRead_ = steps_;
    }
    const bool isReplaced =
        isAgain || (!isWrite && everywhere_ && IsAllocated(memory_, reinterpret_cast<uintptr_t>(at), bytes));
    if (isWrite || isReplaced) {
        overwritten_.emplace_back(at, std::string(reinterpret_cast<const char*>(at), bytes));
    }
    for (int64_t done = 0; isReplaced && done < bytes; done += sizeof value_) {
        std::memcpy(at + done, &value_, std::min<size_t>(bytes - done, sizeof value_));
    }
}

bool WaitProbe::Wants(const ReadPoint& point, const void* frame, ReadCounts& counts)
{
    const std::optional<Allocation> allocation = memory_.Around(point.address);
    const ptrdiff_t depth = static_cast<const std::byte*>(frame) - point.core->Stack().data();
    uint64_t key = boost::hash_value(
        std::tuple(reinterpret_cast<uintptr_t>(point.site), depth, allocation ? allocation->begin : 0));
    const uint64_t count = ++counts[key];
    if ((count > FIRST_TIMES && !std::has_single_bit(count)) || !IsAllocated(memory_, point.address, point.bytes)) {
        return false;
    }
    boost::hash_combine(key, count);
    const std::lock_guard lock(mutex_);
    int& ofSite = pointsOfSite_[point.site];
    if (keptBytes_ >= MOST_KEPT_BYTES || ofSite == MOST_POINTS_OF_SITE || ++takers_[key] > CORES_PER_POINT) {
        return false;
    }
    ++ofSite;
    keptBytes_ += std::ssize(point.core->Stack()) - depth;
    return true;
}

void WaitProbe::Keep(ReadPoint point)
{
    const std::lock_guard lock(mutex_);
    points_.push_back(std::move(point));
}

bool WaitProbe::Waits(const void* site, uint64_t earlier) const
{
    TrapGuard guard;
    bool canEnd = false;
    for (const ReadPoint& point : points_) {
        if (point.site != site) {
            continue;
        }
        uint64_t last = 0;
        std::memcpy(&last, reinterpret_cast<const void*>(point.address), std::min<size_t>(point.bytes, sizeof last));
        // A loop may wait for any of several flags, or compare its flag with another value in GM.
        for (const bool everywhere : {false, true}) {
            std::vector<int64_t> reads;
            for (const uint64_t value :
                 {earlier, earlier + 1, uint64_t{0}, uint64_t{1}, last - 1, last, last + 1, last + 2, UINT64_MAX}) {
                Trial trial(memory_, point, value, everywhere);
                point.core->Rewind(point, trial);
                const auto outcome = guard.Resume(*point.core);
                const Finding* trap = std::get_if<Finding>(&outcome);
                if (trial.IsInCycle() || (trap != nullptr && trap->kind == FindingKind::Deadlock)) {
                    return trial.IsInCycle();
                }
                // A poll may give up with a trap. A run that fails at once only had a value that makes no sense.
                if ((trap == nullptr && !trial.HasFailed()) || trial.Reads() >= PATIENCE) {
                    reads.push_back(trial.IsEndless() ? ENDLESS_READS : trial.Reads());
                }
            }
            canEnd |= !everywhere && (reads.empty() || std::ranges::min(reads) < ENDLESS_READS);
            if (!reads.empty() && IsPollWithLimit(reads)) {
                return true;
            }
        }
    }
    // A loop that none of the values ends is waiting for another.
    return std::ranges::count(points_, site, &ReadPoint::site) == 0 ? keptBytes_ >= MOST_KEPT_BYTES : !canEnd;
}

}  // namespace cubelab
