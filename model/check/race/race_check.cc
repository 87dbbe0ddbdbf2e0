// Races, by happens-before: two accesses to the same bytes, one of them a write, that nothing orders.
#include <ranges>
#include <set>
#include <unordered_map>

#include "model/check/check.h"
#include "model/check/race/buffer_history.h"
#include "model/check/race/core_order.h"
#include "model/check/race/gm_history.h"
#include "model/check/race/race_finding.h"
#include "model/execute/execute.h"

namespace cubelab::check {
namespace {

/// A write this small, read by another core's scalar unit, may be a flag that it polls (assumed).
constexpr int64_t SIGNAL_BYTES = 64;

bool MayBeSignal(const ByteExtent& written) { return written.end - written.begin <= SIGNAL_BYTES; }

/// The first bytes that a write is about to replace. Another core may be writing them, and then either value will do.
__attribute__((no_sanitize("thread"))) uint64_t ValueBefore(const Touch& write)
{
    const auto* bytes = reinterpret_cast<const volatile uint8_t*>(write.base + write.extent.begin);
    uint64_t value = 0;
    for (int64_t at = 0; at < std::min<int64_t>(write.extent.runBytes, sizeof value); ++at) {
        value |= uint64_t{bytes[at]} << 8 * at;
    }
    return value;
}

/// Several vector cores often store the same data, or clear the same bytes, which does no harm. A hash of the values
/// tells that from two copies that differ.
uint32_t DigestOf(const CoreStep& step, const Touch& write)
{
    const Touch& source = step.touches[0];
    if (step.instruction.pipe != Pipe::MTE3 || source.start->space != Space::UB || !write.InGm() ||
        write.kind != AccessKind::Write) {
        return 0;
    }
    const std::byte* first = step.values.At(*source.start + (source.extent.begin - source.start->address));
    // The last block of a run may be read whole and stored in part.
    const int64_t excess = source.extent.runBytes - write.extent.runBytes;
    const int64_t unstored = excess > 0 && excess < BLOCK_BYTES ? excess : 0;
    uint32_t digest = 0;
    bool isAllZeros = true;
    source.extent.ForEachRun([&](int64_t begin, int64_t end) {
        const std::span run(first + (begin - source.extent.begin), end - begin - unstored);
        digest = digest * 31 + std::hash<std::string_view>()({reinterpret_cast<const char*>(run.data()), run.size()});
        isAllZeros =
            isAllZeros && run[0] == std::byte{} && std::ranges::equal(run.subspan(1), run.first(run.size() - 1));
    });
    return isAllZeros ? ALL_ZEROS : digest << 1 | 1;
}

class RaceCheck : public Check {
public:
    explicit RaceCheck(CheckContext& context);
    ~RaceCheck() override;

    void CoreBegan(int core, CoreKind kind) override;
    void Issued(const CoreStep& step) override;
    void Executing(const CoreStep& step) override;
    void BlockEnded(int core) override;
    /// Reports the unordered scalar reads of small writes, but for those that are polls.
    void CoresFinished(const PollTest& waits) override;
    void LaunchEnded(bool completed) override
    {
        if (completed) {
            crossOrder_.NoteUntaken(Launch(), GetTally());
        }
    }

private:
    struct ScalarRead {
        Use use;
        int allocation;
    };

    struct CoreState {
        CoreOrder order;
        bool hasAutomaticSync;
        int64_t issued = 0;
        std::optional<ScalarRead> pendingRead = {};
        std::optional<std::pair<int64_t, int64_t>> pendingAtomic = {};  // its address and its sequence number
        // By site, what the first small write to GM replaced.
        std::unordered_map<const void*, uint64_t> replaced = {};
        // Races that this core came upon and that a poll would excuse, by the sites and the core of the read.
        std::map<std::tuple<const void*, const void*, int>, std::pair<Use, Use>> readsAndWrites = {};
        // Unordered copies to the same L1 that nothing has read yet. Kernels make them to prefetch into L2.
        std::vector<std::pair<Use, Use>> unreadCopies = {};
    };

    GmHistory& HistoryOf(int allocation);
    void CheckPendingRead(CoreState& state);
    void AnnounceAtomic(const CoreStep& step, const Clock& clock);
    void FollowPendingAtomic(CoreState& state);
    static void Suspect(CoreState& state, const Use& read, const Use& write);
    void Report(const Use& earlier, const Use& later, Space space);
    void ReportCopiesUnder(CoreState& state, const Use& read);
    void OnRace(CoreState& state, const Use& earlier, const Use& later, Space space);

    std::span<const int64_t> allocationBytes_;
    CrossOrder crossOrder_;
    std::vector<std::unique_ptr<CoreState>> cores_;
    std::vector<BufferHistory> buffers_;
    std::vector<std::atomic<GmHistory*>> allocations_;  // made on first use
    std::mutex atomicsMutex_;
    std::unordered_map<int64_t, Clock> atomics_;  // by address, what its scalar atomic operations knew
};

RaceCheck::RaceCheck(CheckContext& context)
    : Check(context),
      allocationBytes_(context.allocationBytes),
      cores_(CoreCount(Launch())),
      buffers_(Launch().slots * BUFFERS_PER_SLOT),
      allocations_(allocationBytes_.size())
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
    if (state.pendingRead) {
        CheckPendingRead(state);
    }
    if (state.pendingAtomic) {
        FollowPendingAtomic(state);
    }
    state.order.Issue(step.instruction);
    ++state.issued;
}

void RaceCheck::BlockEnded(int core)
{
    CoreState& state = *cores_[core];
    if (state.pendingRead) {
        CheckPendingRead(state);
    }
    for (const auto& copies : std::exchange(state.unreadCopies, {})) {
        const Use& earlier = copies.first;
        const Use& later = copies.second;
        GetTally().Note({"harmless race", later.site.returnAddress, earlier.site.returnAddress}, core, [&] {
            Finding finding = DescribeRace(Launch(), earlier, later, Space::L1);
            finding.severity = Severity::Warning;
            return finding;
        });
    }
    state.order.AwaitAllPipes(state.issued);
}

void RaceCheck::Executing(const CoreStep& step)
{
    CoreState& state = *cores_[step.coreIndex];
    const Clock& clock = state.order.Execute(step, crossOrder_);
    if (step.touches.empty()) {
        return;
    }
    const Instruction& instruction = step.instruction;
    const Pipe pipe = instruction.pipe;
    const Overtaking overtakes = OvertakingOf(instruction, step.Arch(), state.hasAutomaticSync);
    for (const Touch& touch : step.touches) {
        const bool endsAtIssue = EndsAtIssue(pipe, touch.Writes(), state.hasAutomaticSync);
        const Actor actor = {static_cast<int16_t>(step.coreIndex), pipe,
                             static_cast<uint8_t>(endsAtIssue ? ISSUE_LANE : static_cast<int>(pipe)),
                             touch.kind == AccessKind::Update ? AccessKind::Write : touch.kind};
        const Use use = {actor, static_cast<int64_t>(instruction.sequence), *touch.site, touch.extent,
                         DigestOf(step, touch)};
        const Viewpoint view = {use, clock, overtakes};
        const auto onRace = [&](const Use& earlier) { OnRace(state, earlier, use, touch.start->space); };
        if (!touch.InGm()) {
            if (!state.unreadCopies.empty() && touch.start->space == Space::L1 && !touch.Writes()) {
                ReportCopiesUnder(state, use);
            }
            buffers_[touch.memory].Add(view, onRace);
        } else if (pipe == Pipe::S && !touch.Writes()) {
            state.pendingRead = {use, touch.memory};
        } else {
            if (pipe == Pipe::S && touch.kind == AccessKind::Atomic) {
                AnnounceAtomic(step, clock);
            }
            if (touch.Writes() && MayBeSignal(touch.extent) && !state.replaced.contains(use.site.returnAddress)) {
                state.replaced[use.site.returnAddress] = ValueBefore(touch);
            }
            HistoryOf(touch.memory).Add(view, [&onRace](const Use& earlier, const Clock&) { onRace(earlier); });
        }
    }
}

/// Scalar atomic operations on one word order their cores, as a lock or a count of arrivals needs.
[[gnu::noinline]] void RaceCheck::AnnounceAtomic(const CoreStep& step, const Clock& clock)
{
    const int64_t address = step.touches[0].start->address;
    const auto sequence = static_cast<int64_t>(step.instruction.sequence);
    Clock signal = clock;
    signal[ISSUE_LANE] = signal[static_cast<int>(Pipe::S)] = sequence + 1;
    cores_[step.coreIndex]->pendingAtomic = {address, sequence};
    const std::lock_guard lock(atomicsMutex_);
    atomics_[address].Join(signal.Exported(step.coreIndex));
}

[[gnu::noinline]] void RaceCheck::FollowPendingAtomic(CoreState& state)
{
    const auto [address, sequence] = *std::exchange(state.pendingAtomic, std::nullopt);
    const std::lock_guard lock(atomicsMutex_);
    state.order.AwaitCore(atomics_[address], sequence);
}

/// A scalar load is checked once it has been made: only then has every write that it could see been announced.
[[gnu::noinline]] void RaceCheck::CheckPendingRead(CoreState& state)
{
    const ScalarRead read = *std::exchange(state.pendingRead, std::nullopt);
    const auto onRace = [&](const Use& earlier, const Clock& itsClock) {
        if (earlier.actor.core == read.use.actor.core || !MayBeSignal(earlier.extent)) {
            return OnRace(state, earlier, read.use, Space::GM);
        }
        // Scalar stores reach other scalar units at once, so any signal that was issued after one orders it (assumed).
        if (earlier.actor.pipe != Pipe::S ||
            state.order.ScalarClock().TimeOf(earlier.actor.core, ISSUE_LANE) <= earlier.sequence) {
            Suspect(state, read.use, earlier);
        }
        Clock signal = itsClock;
        signal[earlier.actor.lane] = earlier.sequence + 1;
        state.order.AwaitCore(signal.Exported(earlier.actor.core), read.use.sequence);
    };
    HistoryOf(read.allocation).Add({read.use, state.order.ScalarClock(), {}}, std::ref(onRace));
}

[[gnu::noinline]] void RaceCheck::ReportCopiesUnder(CoreState& state, const Use& read)
{
    std::erase_if(state.unreadCopies, [&](const std::pair<Use, Use>& copies) {
        const Use& earlier = copies.first;
        const Use& later = copies.second;
        const bool isRead = Overlap(earlier.extent, read.extent) && Overlap(later.extent, read.extent);
        if (isRead) {
            Report(earlier, later, Space::L1);
        }
        return isRead;
    });
}

void RaceCheck::OnRace(CoreState& state, const Use& earlier, const Use& later, Space space)
{
    const bool onOneCore = earlier.actor.core == later.actor.core;
    if (onOneCore && earlier.sequence == later.sequence) {
        return;
    }
    if (onOneCore && later.actor.pipe == Pipe::S && state.hasAutomaticSync) {
        return state.order.AwaitPipe(earlier.actor.pipe, later.sequence);
    }
    if (space == Space::GM && earlier.actor.pipe == Pipe::S && !earlier.actor.Writes() && MayBeSignal(later.extent)) {
        return onOneCore ? void() : Suspect(state, earlier, later);
    }
    constexpr size_t MOST_UNREAD_COPIES = 256;  // each read of L1 looks at all of them
    if (onOneCore && space == Space::L1 && earlier.actor.pipe == Pipe::MTE2 && later.actor.pipe == Pipe::MTE2 &&
        state.unreadCopies.size() < MOST_UNREAD_COPIES) {
        state.unreadCopies.emplace_back(earlier, later);
    } else {
        Report(earlier, later, space);
    }
}

void RaceCheck::Report(const Use& earlier, const Use& later, Space space)
{
    const char* rule = IsHarmless(earlier, later) ? "harmless race" : "race";
    GetTally().Note({rule, later.site.returnAddress, earlier.site.returnAddress}, later.actor.core,
                    [&] { return DescribeRace(Launch(), earlier, later, space); });
}

void RaceCheck::Suspect(CoreState& state, const Use& read, const Use& write)
{
    state.readsAndWrites.try_emplace({read.site.returnAddress, write.site.returnAddress, read.actor.core}, read, write);
}

void RaceCheck::CoresFinished(const PollTest& waits)
{
    // Which core finds a race depends on the host's threads, so the races are sorted before they are reported.
    decltype(CoreState::readsAndWrites) all;
    for (const auto& state : cores_) {
        all.merge(state->readsAndWrites);
    }
    std::map<const void*, bool> isPoll;
    std::set<std::pair<const void*, uint64_t>> tried;
    for (const auto& [read, write] : std::views::values(all)) {
        const void* site = read.site.returnAddress;
        const uint64_t earlier = cores_[write.actor.core]->replaced[write.site.returnAddress];
        if (!isPoll[site] && tried.emplace(site, earlier).second) {
            isPoll[site] = waits(site, earlier);
        }
    }
    for (const auto& [read, write] : std::views::values(all)) {
        if (!isPoll[read.site.returnAddress]) {
            GetTally().Note({"race", read.site.returnAddress, write.site.returnAddress}, read.actor.core,
                            [&] { return DescribeRace(Launch(), write, read, Space::GM); });
        }
    }
}

const Registered<RaceCheck> REGISTERED({.name = "race",
                                        .lifetime = Lifetime::Launch,
                                        .stage = Stage::Order,
                                        .issued = ALL_OPERATIONS,
                                        .executing = ALL_OPERATIONS});

}  // namespace
}  // namespace cubelab::check
