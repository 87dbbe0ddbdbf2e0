#include "model/machine/run.h"

#include <ranges>

#include "model/isa/ordering.h"
#include "model/machine/deadlock.h"
#include "model/machine/traps.h"

namespace cubelab {
namespace {

/// A loop that reads the same memory looks the same whether it waits or computes. After this many reads, with no
/// core writing anything, it counts as waiting (assumed).
constexpr int64_t IDLE_READS = int64_t{1} << 22;
constexpr int64_t IDLE_TURNS = IDLE_READS / PollWatch::WINDOW;

/// A core that only reads goes back among the others after so many steps.
constexpr int64_t LONGEST_SOLO = 256;
/// No core waits for more rounds than this.
constexpr int64_t FAIR_ROUND = 64;
/// Other cores may be in a loop that only the failed one would have ended.
constexpr int64_t MOST_STEPS_AFTER_FAULT = 1 << 16;

/// A core that has written a flag may get as far as its own poll. Real work, and signals, are for all threads.
bool MayRunAlone(const Instruction& instruction, const Footprint& footprint)
{
    const SyncEffect::Role role = SyncOf(instruction).role;
    return (footprint.empty() || std::holds_alternative<isa::ScalarAccess>(instruction.operation)) &&
           role != SyncEffect::Role::SendAcross && role != SyncEffect::Role::AwaitAcross;
}

bool HasQueuedWork(const Core& core)
{
    return std::ranges::any_of(std::views::iota(0, PIPE_COUNT),
                               [&](int pipe) { return !core.Queue(static_cast<Pipe>(pipe)).empty(); });
}

}  // namespace

Run::Run(const LaunchRequest& request, const LaunchInfo& info, const ChipMemory& chipMemory, const GlobalMemory& memory,
         std::span<StreamReader* const> readers, FindingLog& findings)
    : request_(request),
      info_(info),
      memory_(memory),
      readers_(readers.begin(), readers.end()),
      findings_(findings),
      flags_(info)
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
    conducts_.resize(cores_.size());
    unfinished_ = CoreCount();
    // First, so that no reader hears of a write while it is held back.
    if (CoreCount() > 1 && !info.isRehearsal) {
        readers_.insert(readers_.begin(), this);
    }
}

void Run::Work()
{
    TrapGuard guard;
    std::unique_lock lock(mutex_);
    for (int core = NextCore(lock); core >= 0; core = NextCore(lock)) {
        turns_[core] = {};
        ++running_;
        lock.unlock();
        auto outcome = garbageTrials_.Resume(guard, cores_[core]);
        FinishWrite(core);
        lock.lock();
        --running_;
        if (alone_ == core) {
            alone_ = -1;
        }
        if (auto* trap = std::get_if<Finding>(&outcome)) {
            const bool isStuck = trap->kind == FindingKind::Deadlock;
            FailLocked(core, isStuck ? LaunchStatus::Deadlock : LaunchStatus::Fault, std::move(*trap));
            turns_[core].state = State::Over;
        } else {
            EndTurn(core, std::get<Core::Pause>(outcome));
        }
    }
    changed_.notify_all();
}

int Run::NextCore(std::unique_lock<std::mutex>& lock)
{
    while (unfinished_ > 0 && !HasFailed()) {
        if (!ready_.empty()) {
            const int core = ready_.front();
            ready_.pop_front();
            if (!ready_.empty()) {
                changed_.notify_one();
            }
            return core;
        }
        if (running_ > 0) {
            changed_.wait(lock);
        } else if (failedCore_ != INT_MAX) {
            failed_ = true;
        } else if (!writers_.empty()) {
            alone_ = writers_.front();
            writers_.pop_front();
            conducts_[alone_].mayOverwrite = true;
            return alone_;
        } else {
            for (int core = 0; core < CoreCount(); ++core) {
                if (turns_[core].state == State::ToMove) {
                    turns_[core].state = State::Moving;
                    ready_.push_back(core);
                }
            }
            if (ready_.empty()) {
                BeginRound();
            }
        }
    }
    return -1;
}

void Run::BeginRound()
{
    news_.clear();
    const bool isFair = ++rounds_ % FAIR_ROUND == 0;
    // A core that has yet to reach its poll should not miss a value.
    const bool holdsOverwrites = !isFair && std::ranges::count(turns_, State::ToWrite, &Turn::state) > 0;
    for (int core = 0; core < CoreCount(); ++core) {
        if (const State state = turns_[core].state;
            state == State::ToWrite || (state == State::ToOverwrite && !holdsOverwrites)) {
            writers_.push_back(core);
        }
    }
    bool canMove = !writers_.empty();
    for (int core = 0; core < CoreCount(); ++core) {
        if (turns_[core].state == State::Polling &&
            (writers_.empty() || isFair || !conducts_[core].flags.IsWatching() || HasQueuedWork(cores_[core]))) {
            turns_[core].state = State::ToMove;
            canMove = true;
        }
    }
    if (!canMove || idleTurns_ >= IDLE_TURNS) {
        FailLocked(-1, LaunchStatus::Deadlock, ExplainDeadlock(cores_, flags_));
    }
}

void Run::EndTurn(int core, Core::Pause pause)
{
    const std::optional<State> wish = std::exchange(conducts_[core].wish, std::nullopt);
    const bool progressed = cores_[core].TakeProgress() || pause != Core::Pause::Polling;
    idleTurns_ = progressed ? 0 : idleTurns_ + (wish ? 0 : 1);
    State& state = turns_[core].state;
    if (pause == Core::Pause::Finished || pause == Core::Pause::Stopped) {
        state = State::Over;
        unfinished_ -= pause == Core::Pause::Finished ? 1 : 0;
    } else if (pause == Core::Pause::Polling) {
        state = wish.value_or(State::Polling);
    } else if (turns_[core].woken) {
        ready_.push_front(core);
    } else {
        state = State::Blocked;
    }
}

void Run::GiveUpTurn(int core, State wish)
{
    conducts_[core].wish = wish;
    cores_[core].GiveUpTurn();
}

void Run::AwaitTurnToWrite(int core, GmRange range)
{
    const Conduct& conduct = conducts_[core];
    const bool overwrites = conduct.flags.Overwrites(range);
    while (alone_ != core || (overwrites && !conduct.mayOverwrite) ||
           std::ranges::any_of(news_, [&](GmRange news) { return news.Overlaps(range); })) {
        GiveUpTurn(core, overwrites ? State::ToOverwrite : State::ToWrite);
    }
}

void Run::WriteAlone(int core, GmRange range)
{
    AwaitTurnToWrite(core, range);
    Conduct& conduct = conducts_[core];
    conduct.flags.Write(range);
    conduct.mayOverwrite = false;
    conduct.stepsSinceWrite = 0;
    bool isWatched = false;
    for (int other = 0; other < CoreCount(); ++other) {
        State& state = turns_[other].state;
        if ((state == State::Polling || state == State::ToMove) && conducts_[other].flags.Watches(range)) {
            conducts_[other].flags.NoteWatchedWrite();
            state = State::ToMove;
            isWatched = true;
        }
    }
    if (isWatched) {
        news_.push_back(range);
    }
}

void Run::FinishWrite(int core)
{
    if (std::exchange(conducts_[core].isWriting, false)) {
        for (StreamReader* reader : readers_) {
            reader->Written(cores_[core].Id());
        }
    }
}

/// The timer learns of a scalar store as it is issued.
void Run::Issued(const CoreId& id, const Instruction& instruction)
{
    const auto* store = std::get_if<isa::ScalarAccess>(&instruction.operation);
    if (store != nullptr && store->isWrite && store->at.space == Space::GM) {
        AwaitTurnToWrite(FlatIndex(info_, id), {store->at.address, store->at.address + store->bytes});
    }
}

void Run::Executing(const CoreId& id, const Instruction& instruction, const Footprint& footprint)
{
    const int core = FlatIndex(info_, id);
    Conduct& conduct = conducts_[core];
    FinishWrite(core);
    if (failedCore_.load(std::memory_order_relaxed) != INT_MAX && ++conduct.stepsSinceFault > MOST_STEPS_AFTER_FAULT) {
        failed_ = true;
    }
    const auto inGm =
        std::ranges::find(footprint, Space::GM, [](const Access& access) { return access.region.start.space; });
    const bool writes = inGm != footprint.end() && inGm->kind != AccessKind::Read;
    const GmRange range = inGm == footprint.end() ? GmRange() : GmRange{inGm->region.Begin(), inGm->region.End()};
    const bool isScalar = std::holds_alternative<isa::ScalarAccess>(instruction.operation);
    if (writes && (isScalar || range.end - range.begin <= isa::FLAG_BYTES)) {
        WriteAlone(core, range);
    } else if (alone_ == core && (!MayRunAlone(instruction, footprint) || ++conduct.stepsSinceWrite > LONGEST_SOLO)) {
        GiveUpTurn(core, State::ToMove);
    }
    conduct.isWriting = writes;
    if (inGm == footprint.end() || writes || !(isScalar || MayBePoll(instruction))) {
        return;
    }
    if (conduct.flags.Read(range)) {
        GiveUpTurn(core, State::Polling);
    }
    if (probe_ && !isScalar) {
        probe_->NoteCopy(core, instruction);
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
        if (turns_[core].state == State::Blocked) {
            turns_[core].state = State::Moving;
            // Ahead of the cores that have not started: what it waited for is still in the host's cache.
            ready_.push_front(core);
            changed_.notify_one();
        }
    }
}

void Run::Fail(LaunchStatus status, std::optional<Finding> finding)
{
    const Core* core = status == LaunchStatus::Fault ? Core::Current() : nullptr;
    const std::lock_guard lock(mutex_);
    FailLocked(core != nullptr ? FlatIndex(info_, core->Id()) : -1, status, std::move(finding));
}

void Run::FailLocked(int core, LaunchStatus status, std::optional<Finding> finding)
{
    if (core < failedCore_ && (core >= 0 || failedCore_ == INT_MAX)) {
        failedCore_ = core;
        status_ = status;
        failure_ = std::move(finding);
    }
    if (core < 0 || status != LaunchStatus::Fault) {
        failed_ = true;
    }
}

}  // namespace cubelab
