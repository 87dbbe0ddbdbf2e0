#include "model/machine/run.h"

#include "model/machine/deadlock.h"
#include "model/machine/traps.h"

namespace cubelab {
namespace {

/// A loop that reads the same memory looks the same whether it waits or computes. After this many reads, with no
/// core writing anything, it counts as waiting (assumed).
constexpr int64_t IDLE_READS = int64_t{1} << 22;
constexpr int64_t IDLE_TURNS = IDLE_READS / PollWatch::WINDOW;

}  // namespace

Run::Run(const LaunchRequest& request, const LaunchInfo& info, const ChipMemory& chipMemory, const GlobalMemory& memory,
         std::span<StreamReader* const> readers, FindingLog& findings)
    : request_(request), info_(info), memory_(memory), readers_(readers), findings_(findings), flags_(info)
{
    const auto add = [&](CoreId id, const MemoryView& view) {
        ready_.push_back(CoreCount());
        cores_.emplace_back(*this, id, view, chipMemory.Stack(CoreCount()));
    };
    for (int slot = 0; slot < info.slots; ++slot) {
        const int firstVector = info.cubeCoresPerSlot == 0 ? slot : slot * VECTOR_CORES_PER_CUBE;
        if (info.cubeCoresPerSlot > 0) {
            MemoryView view;
            chipMemory.AddCubeBuffers(slot, view);
            view.unifiedBuffers = {chipMemory.UnifiedBuffer(firstVector), chipMemory.UnifiedBuffer(firstVector + 1)};
            add({CoreKind::Cube, slot, 0, slot}, view);
        }
        for (int subBlock = 0; subBlock < info.vectorCoresPerSlot; ++subBlock) {
            MemoryView view;
            chipMemory.AddCubeBuffers(firstVector / VECTOR_CORES_PER_CUBE, view);
            view.unifiedBuffers.fill(chipMemory.UnifiedBuffer(firstVector + subBlock));
            add({CoreKind::Vector, slot, subBlock, slot * info.vectorCoresPerSlot + subBlock}, view);
        }
    }
    turns_.resize(cores_.size());
    unfinished_ = CoreCount();
}

void Run::Work()
{
    TrapGuard guard;
    std::unique_lock lock(mutex_);
    for (int core = NextCore(lock); core >= 0; core = NextCore(lock)) {
        turns_[core].woken = false;
        ++running_;
        lock.unlock();
        auto outcome = guard.Resume(cores_[core]);
        lock.lock();
        --running_;
        if (auto* trap = std::get_if<Finding>(&outcome)) {
            const bool isStuck = trap->kind == FindingKind::Deadlock;
            FailLocked(isStuck ? LaunchStatus::Deadlock : LaunchStatus::Fault, std::move(*trap));
        } else {
            EndTurn(core, std::get<Core::Pause>(outcome));
        }
    }
    changed_.notify_all();
}

int Run::NextCore(std::unique_lock<std::mutex>& lock)
{
    while (unfinished_ > 0 && !HasFailed()) {
        std::deque<int>& queue = ready_.empty() && idleTurns_ < IDLE_TURNS ? polling_ : ready_;
        if (!queue.empty()) {
            const int core = queue.front();
            queue.pop_front();
            if (!ready_.empty() || !polling_.empty()) {
                changed_.notify_one();
            }
            return core;
        }
        if (running_ == 0) {
            FailLocked(LaunchStatus::Deadlock, ExplainDeadlock(cores_, flags_));
        } else {
            changed_.wait(lock);
        }
    }
    return -1;
}

void Run::EndTurn(int core, Core::Pause pause)
{
    const bool progressed = cores_[core].TakeProgress() || pause != Core::Pause::Polling;
    idleTurns_ = progressed ? 0 : idleTurns_ + 1;
    if (pause == Core::Pause::Finished) {
        --unfinished_;
    } else if (pause == Core::Pause::Polling) {
        polling_.push_back(core);
    } else if (turns_[core].woken) {
        ready_.push_front(core);
    } else {
        turns_[core].blocked = true;
    }
}

void Run::FlushOutput()
{
    for (Core& core : cores_) {
        core.FlushOutput();
    }
}

void Run::Wake(const std::vector<int>& cores)
{
    const std::lock_guard lock(mutex_);
    for (int core : cores) {
        turns_[core].woken = true;
        if (std::exchange(turns_[core].blocked, false)) {
            // Ahead of the cores that have not started: what it waited for is still in the host's cache.
            ready_.push_front(core);
            changed_.notify_one();
        }
    }
}

void Run::Fail(LaunchStatus status, std::optional<Finding> finding)
{
    const std::lock_guard lock(mutex_);
    FailLocked(status, std::move(finding));
}

void Run::FailLocked(LaunchStatus status, std::optional<Finding> finding)
{
    if (!failed_.exchange(true)) {
        status_ = status;
        failure_ = std::move(finding);
    }
}

}  // namespace cubelab
