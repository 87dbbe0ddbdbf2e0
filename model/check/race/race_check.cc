// Races, by happens-before: two accesses to the same bytes, one of them a write, that nothing orders.
#include <set>

#include "model/check/check.h"
#include "model/check/race/buffer_history.h"
#include "model/check/race/core_order.h"
#include "model/check/race/core_races.h"
#include "model/check/race/counter_watch.h"
#include "model/check/race/scalar_caches.h"
#include "model/execute/execute.h"

namespace cubelab::check {
namespace {

/// Kernels often clear the same bytes twice, which does no harm.
Values ValuesOf(const CoreStep& step, const Touch& write)
{
    const Touch& source = step.touches[0];
    if (step.instruction.pipe != Pipe::MTE3 || source.start->space != Space::UB || write.kind != AccessKind::Write) {
        return Values::Unknown;
    }
    const std::byte* first = step.values.At(*source.start + (source.extent.begin - source.start->address));
    // The last block of a run may be read whole and stored in part.
    const int64_t excess = source.extent.runBytes - write.extent.runBytes;
    const int64_t unstored = excess > 0 && excess < BLOCK_BYTES ? excess : 0;
    bool isAllZeros = true;
    source.extent.ForEachRun([&](int64_t begin, int64_t end) {
        const std::span run(first + (begin - source.extent.begin), end - begin - unstored);
        isAllZeros =
            isAllZeros && run[0] == std::byte{} && std::ranges::equal(run.subspan(1), run.first(run.size() - 1));
    });
    return isAllZeros ? Values::Zeros : Values::Unknown;
}

bool IsScalarAtomic(const Actor& actor) { return actor.pipe == Pipe::S && actor.kind == AccessKind::Atomic; }

/// The scalar unit polls by itself, or copies its flags to UB.
bool MayPoll(const Use& read, const Use& write)
{
    return !read.actor.Writes() && (read.actor.pipe == Pipe::S || read.actor.pipe == Pipe::MTE2) && MayBeFlag(write);
}

class RaceCheck : public Check {
public:
    explicit RaceCheck(CheckContext& context);
    ~RaceCheck() override;

    void CoreBegan(int core, CoreKind kind) override;
    void Issued(const CoreStep& step) override;
    void Executing(const CoreStep& step) override;
    void Written(int core) override;
    void BlockEnded(int core) override;
    void CoresFinished(const PollTest& waits) override { caches_.FindPolls(waits); }
    void LaunchEnded(bool completed) override;

private:
    struct CoreState {
        CoreOrder order;
        bool hasAutomaticSync;
        int64_t issued = 0;
        std::vector<PastUse> races = {};  // of the access that is being checked
        // Unordered copies to the same L1 that nothing has read yet. Kernels make them to prefetch into L2.
        std::vector<std::pair<Use, Use>> unreadCopies = {};
        CoreRaces own = {};
    };

    GmHistory& HistoryOf(int allocation);
    void CheckInGm(CoreState& state, const Touch& touch, const Viewpoint& view);
    bool CheckBetweenCores(CoreState& state, const Touch& touch, const Viewpoint& view);
    void OrderByAtomic(CoreState& state, const Use& use, int64_t address);
    static void ReportCopiesUnder(CoreState& state, const Use& read);
    void OnRace(CoreState& state, const Use& earlier, const Use& later, Space space);

    std::span<const int64_t> allocationBytes_;
    CrossOrder crossOrder_;
    CounterWatch counters_;
    std::vector<std::unique_ptr<CoreState>> cores_;
    std::vector<BufferHistory> buffers_;
    std::vector<std::atomic<GmHistory*>> allocations_;  // made on first use
    std::map<int64_t, Clock> atomics_;                  // by address, what its scalar atomic operations knew
    RivalWrites rivals_;
    Conflicts conflicts_;
    ScalarCaches caches_;
};

RaceCheck::RaceCheck(CheckContext& context)
    : Check(context),
      allocationBytes_(context.allocationBytes),
      cores_(CoreCount(Launch())),
      buffers_(Launch().slots * BUFFERS_PER_SLOT),
      allocations_(allocationBytes_.size()),
      rivals_(CoreCount(Launch()), allocationBytes_),
      conflicts_(CoreCount(Launch())),
      caches_(CoreCount(Launch()), allocationBytes_.size(), conflicts_)
{
}

RaceCheck::~RaceCheck()
{
    for (GmHistory* history : allocations_) {
        delete history;
    }
}

GmHistory& RaceCheck::HistoryOf(int allocation)
{
    GmHistory* history = allocations_[allocation];
    if (history == nullptr) {
        auto fresh = std::make_unique<GmHistory>(allocationBytes_[allocation], CoreCount(Launch()));
        if (allocations_[allocation].compare_exchange_strong(history, fresh.get())) {
            history = fresh.release();
        }
    }
    return *history;
}

void RaceCheck::CoreBegan(int core, CoreKind kind)
{
    cores_[core] = std::make_unique<CoreState>(CoreOrder(core), HasAutomaticSync(Launch(), kind));
}

void RaceCheck::Issued(const CoreStep& step)
{
    CoreState& state = *cores_[step.coreIndex];
    caches_.Issued(step);
    state.order.Issue(step.instruction);
    state.own.Issued(step.instruction);
    ++state.issued;
}

void RaceCheck::Written(int core)
{
    caches_.Written(core);
    rivals_.End(core);
}

void RaceCheck::LaunchEnded(bool completed)
{
    for (int core = 0; core < std::ssize(cores_); ++core) {
        if (cores_[core] != nullptr) {
            cores_[core]->own.Report(Launch(), GetTally(), core, false);
        }
    }
    caches_.EndLaunch();
    conflicts_.Report(Launch(), rivals_, GetTally());
    if (completed) {
        counters_.Report(Launch(), GetTally());
        crossOrder_.NoteUntaken(Launch(), GetTally());
    }
}

void RaceCheck::BlockEnded(int core)
{
    CoreState& state = *cores_[core];
    caches_.EndBlock(core, state.issued);
    for (const auto& [earlier, later] : std::exchange(state.unreadCopies, {})) {
        state.own.Add(earlier, later, Space::L1, true);
    }
    state.own.Report(Launch(), GetTally(), core, true);
    state.order.AwaitAllPipes(state.issued);
}

void RaceCheck::Executing(const CoreStep& step)
{
    CoreState& state = *cores_[step.coreIndex];
    const Clock& clock = state.order.Execute(step, crossOrder_);
    if (step.touches.empty()) {
        if (const auto* control = step.As<isa::CacheControl>()) {
            caches_.Control(step, *control, clock);
        }
        return counters_.Follow(step, clock);
    }
    const Instruction& instruction = step.instruction;
    const Pipe pipe = instruction.pipe;
    const Overtaking overtakes = OvertakingOf(instruction, step.Arch(), state.hasAutomaticSync);
    for (const Touch& touch : step.touches) {
        const bool isAutomatic = state.hasAutomaticSync && (touch.InGm() || IsOnTensors(instruction.site));
        const bool endsAtIssue = touch.kind != AccessKind::Atomic && EndsAtIssue(pipe, touch.Writes(), isAutomatic);
        const Actor actor = {
            static_cast<int16_t>(step.coreIndex), pipe,
            static_cast<uint8_t>(endsAtIssue ? ISSUE_LANE : static_cast<int>(pipe)),
            touch.kind == AccessKind::Update ? AccessKind::Write : touch.kind,
            pipe == Pipe::S && touch.InGm() && touch.kind != AccessKind::Atomic && !touch.start->bypassesCache};
        const Use use = {actor, static_cast<int64_t>(instruction.sequence), *touch.site, touch.extent,
                         touch.InGm() ? ValuesOf(step, touch) : Values::Unknown};
        const Viewpoint view = {use, clock, overtakes};
        const auto onRace = [&](const Use& earlier) { OnRace(state, earlier, use, touch.start->space); };
        if (!touch.InGm()) {
            if (!state.unreadCopies.empty() && touch.start->space == Space::L1 && !touch.Writes()) {
                ReportCopiesUnder(state, use);
            }
            buffers_[touch.memory].Add(view, onRace);
        } else {
            CheckInGm(state, touch, view);
        }
    }
}

void RaceCheck::CheckInGm(CoreState& state, const Touch& touch, const Viewpoint& view)
{
    const Use& use = view.use;
    if (IsScalarAtomic(use.actor)) {
        OrderByAtomic(state, use, touch.start->address);
    }
    if (use.actor.Writes()) {
        rivals_.Begin(use);
    }
    if (MayBeFlag(use)) {
        conflicts_.NoteFlag(use, touch.base);
    }
    GmHistory& history = HistoryOf(touch.memory);
    history.Add(view, state.races);
    bool polls = false;
    if (!state.races.empty()) [[unlikely]] {
        // Of this core's own uses, the latest of each call stands for the others.
        const auto own = std::ranges::partition(
            state.races, [&](const PastUse& race) { return race.use.actor.core != use.actor.core; });
        std::ranges::sort(own, std::greater(), [](const PastUse& race) { return race.use.sequence; });
        std::set<const void*> sites;
        for (const PastUse& race : own) {
            if (sites.insert(race.use.site.returnAddress).second) {
                OnRace(state, race.use, use, Space::GM);
            }
        }
        state.races.erase(own.begin(), own.end());
        polls = CheckBetweenCores(state, touch, view);
        state.races.clear();
    }
    caches_.Access({use, view.clock, touch.memory, touch.base, history, polls});
}

/// Returns whether the use reads a flag that nothing else orders before it. It is then taken for a poll, and reported
/// after the launch if it was none.
[[gnu::noinline]] bool RaceCheck::CheckBetweenCores(CoreState& state, const Touch& touch, const Viewpoint& view)
{
    const Use& use = view.use;
    std::vector<PastUse> writes;
    if (use.actor.kind == AccessKind::Write) {
        rivals_.Compare(use, touch.memory, touch.base, state.races);
    } else if (!use.actor.Writes() && !state.races.empty()) {
        HistoryOf(touch.memory).FindWrites(use.extent, use.actor.core, writes);
    }
    const std::vector<ByteExtent> rivals = use.actor.Writes() ? PlainWritesOf(state.races) : std::vector<ByteExtent>();
    bool polls = false;
    for (const PastUse& race : state.races) {
        const Use& earlier = race.use;
        if (use.actor.Writes() && earlier.actor.Writes()) {
            conflicts_.NoteWrites(use, earlier, touch.memory);
        } else if (use.actor.Writes()) {
            const bool hasTwin = use.actor.kind == AccessKind::Write && Cover(rivals, earlier.extent, use.extent);
            conflicts_.NoteRead(earlier, use, touch.memory, {MayPoll(earlier, use), hasTwin});
        } else if (earlier.actor.pipe != Pipe::S || !IsBefore(earlier, use.actor.core, view.clock)) {
            const Conflicts::Excuses excuses = {MayPoll(use, earlier), FollowsRivalOf(race, use, view.clock, writes)};
            conflicts_.NoteRead(use, earlier, touch.memory, excuses);
            polls |= excuses.mayBePoll && !excuses.followsRival;
        }
    }
    for (auto& [earlier, signal] : state.races) {
        if (MayPoll(use, earlier)) {
            signal[earlier.actor.lane] = earlier.sequence + 1;
            state.order.AwaitCore(signal.Exported(earlier.actor.core), use.sequence);
        }
    }
    return polls;
}

/// Scalar atomic operations on one word order their cores, as a lock or a count of arrivals needs. A core runs alone
/// while it makes one.
[[gnu::noinline]] void RaceCheck::OrderByAtomic(CoreState& state, const Use& use, int64_t address)
{
    Clock& known = atomics_.try_emplace(address, Clock().Exported(use.actor.core)).first->second;
    state.order.AwaitCore(known, use.sequence);
    Clock signal = state.order.ScalarClock();
    signal[ISSUE_LANE] = signal[use.actor.lane] = use.sequence + 1;
    known.Join(signal.Exported(use.actor.core));
}

[[gnu::noinline]] void RaceCheck::ReportCopiesUnder(CoreState& state, const Use& read)
{
    std::erase_if(state.unreadCopies, [&](const std::pair<Use, Use>& copies) {
        const Use& earlier = copies.first;
        const Use& later = copies.second;
        const bool isRead = Overlap(earlier.extent, read.extent) && Overlap(later.extent, read.extent);
        if (isRead) {
            state.own.Add(earlier, later, Space::L1);
        }
        return isRead;
    });
}

void RaceCheck::OnRace(CoreState& state, const Use& earlier, const Use& later, Space space)
{
    if (earlier.actor.core != later.actor.core) {
        return conflicts_.NoteOnChip(later, earlier, space);
    }
    if (earlier.sequence == later.sequence) {
        return;
    }
    if (state.hasAutomaticSync && CompilerOrders(earlier, later)) {
        return later.actor.pipe == Pipe::S ? state.order.AwaitPipe(earlier.actor.pipe, later.sequence) : void();
    }
    if (space == Space::GM && earlier.actor.pipe == Pipe::S && !earlier.actor.Writes() && MayBeFlag(later)) {
        return;
    }
    constexpr size_t MOST_UNREAD_COPIES = 256;  // each read of L1 looks at all of them
    if (space == Space::L1 && earlier.actor.pipe == Pipe::MTE2 && later.actor.pipe == Pipe::MTE2 &&
        state.unreadCopies.size() < MOST_UNREAD_COPIES) {
        state.unreadCopies.emplace_back(earlier, later);
    } else {
        state.own.Add(earlier, later, space);
    }
}

const Registered<RaceCheck> REGISTERED({.name = "race",
                                        .lifetime = Lifetime::Launch,
                                        .stage = Stage::Order,
                                        .issued = ALL_OPERATIONS,
                                        .executing = ALL_OPERATIONS});

}  // namespace
}  // namespace cubelab::check
