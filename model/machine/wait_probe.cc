#include "model/machine/wait_probe.h"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <cstring>
#include <ranges>

#include "model/isa/cross_route.h"
#include "model/machine/traps.h"

namespace cubelab {
namespace {

// A loop's first round, or its first core, often has nothing to wait for. So copies are kept of the two lowest cores,
// at a read's first few times and then at every power of two.
constexpr size_t CORES_PER_POINT = 2;
constexpr uint64_t FIRST_TIMES = 4;

// A recursion reads at every depth. Once the memory is spent, a site that has no copy counts as a poll.
constexpr int MOST_POINTS_OF_SITE = 256;
constexpr int64_t MOST_KEPT_BYTES = 128 * MIB;

// A trial that reads its address so often, or keeps returning to it for so long, would never end (assumed).
constexpr int64_t ENDLESS_READS = 1 << 14;
constexpr int64_t STEPS_PER_READ = 128;
constexpr int64_t LONGEST_ROUND = 1 << 14;  // in steps

/// A poll that gives up in the end reads at least so many times as often for one value as for another.
constexpr int64_t PATIENCE = 16;

/// A loop may copy several rows of flags before it looks at them.
constexpr size_t MOST_COPIES = 4;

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

/// A trial may stop inside a call, so it works on a copy of the registers. Its stack may still refer to the real ones.
std::variant<Core::Pause, Finding> RunTrial(const ReadPoint& point, Trial& trial, TrapGuard& guard)
{
    Core& core = *point.core;
    std::any registers = core.SdkState();
    registers.swap(core.SdkState());
    core.Rewind(point, trial);
    auto outcome = guard.Resume(core);
    registers.swap(core.SdkState());
    return outcome;
}

int IndexOf(const Core& core) { return FlatIndex(core.Launch(), core.Id()); }

}  // namespace

bool MayBePoll(const Instruction& instruction)
{
    const auto* copy = std::get_if<isa::Copy>(&instruction.operation);
    return copy != nullptr && copy->from.space == Space::GM && copy->to.space == Space::UB &&
           copy->runBytes * copy->axes[0].count * copy->axes[1].count * copy->axes[2].count <= isa::POLLED_BYTES;
}

Trial::~Trial()
{
    for (auto store = overwritten_.rbegin(); store != overwritten_.rend(); ++store) {
        std::memcpy(store->first, store->second.data(), store->second.size());
    }
}

bool Trial::IsEndless() const
{
    return reads_ >= mostReads_ || (mostReads_ == ENDLESS_READS && steps_ >= ENDLESS_READS * STEPS_PER_READ);
}

bool Trial::Step() { return ++steps_ - stepOfLastRead_ < LONGEST_ROUND && !IsEndless() && !isInCycle_; }

void Trial::Issuing(const Instruction& instruction)
{
    if (const auto* control = std::get_if<isa::CacheControl>(&instruction.operation)) {
        isCleaned_ |= control->Evicts(point_.address);
    }
    if (point_.isCopy && instruction.site.returnAddress == point_.site && MayBePoll(instruction) &&
        std::get<isa::Copy>(instruction.operation).from.address == point_.address) {
        ++reads_;
        stepOfLastRead_ = steps_;
        hasCopied_ = true;
    }
}

bool Trial::WantsStateAt(int64_t address) const
{
    return (point_.isCopy ? hasCopied_ : address == point_.address) && states_.size() < MOST_STATES;
}

void Trial::NoteState(uint64_t state)
{
    isInCycle_ |= std::ranges::count(states_, state) > 0;
    states_.push_back(state);
    hasCopied_ = false;
}

void Trial::BeforeAccess(std::byte* at, int64_t bytes, bool isWrite)
{
    const bool isAgain = !isWrite && !point_.isCopy && reinterpret_cast<int64_t>(at) == point_.address;
    if (isAgain) {
        isCleanedBetweenReads_ = isCleaned_;
        ++reads_;
        stepOfLastRead_ = steps_;
    }
    const auto isInGm = [&] { return IsAllocated(memory_, reinterpret_cast<uintptr_t>(at), bytes); };
    const auto isInUb = [&] {
        return static_cast<uint64_t>(at - point_.core->HostAddress({.space = Space::UB})) < ON_CHIP_WINDOW;
    };
    const bool isReplaced = isAgain || (!isWrite && ((everywhere_ && isInGm()) || (point_.isCopy && isInUb())));
    if (isWrite || isReplaced) {
        overwritten_.emplace_back(at, std::string(reinterpret_cast<const char*>(at), bytes));
    }
    for (int64_t done = 0; isReplaced && done < bytes; done += sizeof value_) {
        std::memcpy(at + done, &value_, std::min<size_t>(bytes - done, sizeof value_));
    }
}

void WaitProbe::NoteCopy(int core, const Instruction& copy)
{
    std::vector<Copy>& copies = copies_[core];
    if (copies.size() == MOST_COPIES) {
        copies.erase(copies.begin());
    }
    copies.push_back({copy.site.returnAddress, std::get<isa::Copy>(copy.operation).from.address});
}

bool WaitProbe::Wants(ReadPoint& point, const void* frame, ReadCounts& counts)
{
    const int core = IndexOf(*point.core);
    if (static_cast<uint64_t>(point.address) < ON_CHIP_WINDOW) {
        if (copies_[core].empty()) {
            return false;
        }
        const Copy copy = copies_[core].back();
        copies_[core].pop_back();
        point = {point.core, point.block, copy.site, copy.address, sizeof(uint32_t), true};
    }
    const std::optional<Allocation> allocation = memory_.Around(point.address);
    const ptrdiff_t depth = static_cast<const std::byte*>(frame) - point.core->Stack().data();
    uint64_t key = boost::hash_value(
        std::tuple(reinterpret_cast<uintptr_t>(point.site), depth, allocation ? allocation->begin : 0));
    const uint64_t& count = ++counts[key];
    if ((count > FIRST_TIMES && !std::has_single_bit(count)) || !IsAllocated(memory_, point.address, point.bytes)) {
        return false;
    }
    boost::hash_combine(key, count);
    point.key = key;
    point.total = &count;
    point.number = point.core->IssuedCount();
    const std::lock_guard lock(mutex_);
    int& ofSite = pointsOfSite_[point.site];
    if (keptBytes_ >= MOST_KEPT_BYTES || (ofSite == MOST_POINTS_OF_SITE && !points_.contains(key))) {
        return false;
    }
    std::map<int, ReadPoint>& byCore = points_[key];
    ofSite += byCore.empty() ? 1 : 0;
    return byCore.size() < CORES_PER_POINT || core < byCore.rbegin()->first;
}

void WaitProbe::Keep(ReadPoint point)
{
    const std::lock_guard lock(mutex_);
    keptBytes_ += std::ssize(point.state);
    std::map<int, ReadPoint>& byCore = points_[point.key];
    const int core = IndexOf(*point.core);
    byCore.emplace(core, std::move(point));
    if (byCore.size() > CORES_PER_POINT) {
        keptBytes_ -= std::ssize(byCore.extract(std::prev(byCore.end())).mapped().state);
    }
}

/// A long loop that only uses the value ends as it did in the launch, whatever the value is.
Waiting WaitProbe::TryAtLength(const ReadPoint& point, uint64_t value) const
{
    Trial trial(memory_, point, value, false, ENDLESS_READS + 2 * static_cast<int64_t>(*point.total));
    TrapGuard guard;
    RunTrial(point, trial, guard);
    return trial.IsEndless() || trial.IsInCycle() ? trial.Manner() : Waiting::None;
}

Waiting WaitProbe::Waits(const void* site, uint64_t earlier) const
{
    std::vector<const ReadPoint*> points;
    for (const auto& byCore : std::views::values(points_)) {
        for (const ReadPoint& point : std::views::values(byCore)) {
            if (point.site == site) {
                points.push_back(&point);
            }
        }
    }
    if (points.empty()) {
        return keptBytes_ >= MOST_KEPT_BYTES ? Waiting::Afresh : Waiting::None;
    }
    std::ranges::sort(points, {},
                      [](const ReadPoint* point) { return std::pair(IndexOf(*point->core), point->number); });
    bool canEnd = false;
    for (TrapGuard guard; const ReadPoint* kept : points) {
        const ReadPoint& point = *kept;
        uint64_t last = 0;
        std::memcpy(&last, reinterpret_cast<const void*>(point.address), std::min<size_t>(point.bytes, sizeof last));
        // A loop may wait for any of several flags, or compare its flag with another value in GM.
        for (const bool everywhere : {false, true}) {
            std::vector<int64_t> reads;
            Waiting manner = Waiting::WithoutCleaning;
            for (const uint64_t value :
                 {earlier, earlier + 1, uint64_t{0}, uint64_t{1}, last - 1, last, last + 1, last + 2, UINT64_MAX}) {
                Trial trial(memory_, point, value, everywhere, ENDLESS_READS);
                const auto outcome = RunTrial(point, trial, guard);
                const Finding* trap = std::get_if<Finding>(&outcome);
                if (trial.IsInCycle() || (trap != nullptr && trap->kind == FindingKind::Deadlock)) {
                    return trial.IsInCycle() ? trial.Manner() : Waiting::None;
                }
                manner = std::max(manner, trial.Manner());
                // A poll may give up with a trap. A run that fails at once only had a value that makes no sense.
                if ((trap == nullptr && !trial.HasFailed()) || trial.Reads() >= PATIENCE) {
                    const int64_t before = point.isCopy ? 1 : 0;  // the trial starts after the first copy
                    reads.push_back(trial.IsEndless() ? ENDLESS_READS : before + trial.Reads());
                }
            }
            canEnd |= !everywhere && (reads.empty() || std::ranges::min(reads) < ENDLESS_READS);
            if (!reads.empty() && IsPollWithLimit(reads)) {
                return manner;
            }
        }
    }
    // A loop that none of the values ends is waiting for another.
    return canEnd ? Waiting::None : TryAtLength(*points.front(), earlier);
}

}  // namespace cubelab
