#include "model/check/race/race_check.h"

#include <ranges>
#include <set>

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

/// Both vector cores of a block often run the same code on the same data, which does no harm. A sample of the values
/// tells that from two that differ.
uint32_t DigestOf(const CoreStep& step, const MemoryView& values)
{
    constexpr int64_t SAMPLES = 32;
    const Touch& source = step.touches[0];
    if (step.instruction.pipe != Pipe::MTE3 || step.launch.vectorCoresPerSlot < 2 || source.start->space != Space::UB) {
        return 0;
    }
    const std::byte* run = values.At(*source.start + (source.extent.begin - source.start->address));
    uint32_t digest = 0;
    for (int64_t at = 0; at < source.extent.runBytes; at += source.extent.runBytes / SAMPLES | 1) {
        digest = digest * 31 + std::to_integer<uint32_t>(run[at]);
    }
    return digest << 1 | 1;
}

}  // namespace

RaceCheck::RaceCheck(const LaunchInfo& launch, std::span<const int64_t> allocationBytes, Tally& tally)
    : launch_(launch),
      allocationBytes_(allocationBytes),
      tally_(tally),
      cores_(CoreCount(launch)),
      buffers_(launch.slots * BUFFERS_PER_SLOT),
      allocations_(allocationBytes.size())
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
        auto fresh = std::make_unique<GmHistory>(allocationBytes_[allocation], CoreCount(launch_));
        if (allocations_[allocation].compare_exchange_strong(history, fresh.get())) {
            history = fresh.release();
        }
    }
    return *history;
}

void RaceCheck::BeginCore(int core, CoreKind kind)
{
    cores_[core] = std::make_unique<CoreState>(CoreOrder(core), HasAutomaticSync(launch_, kind));
}

void RaceCheck::Issue(int core, const Instruction& instruction)
{
    CoreState& state = *cores_[core];
    if (state.pendingRead) {
        CheckPendingRead(state);
    }
    state.order.Issue(instruction);
    ++state.issued;
}

void RaceCheck::EndBlock(int core)
{
    CoreState& state = *cores_[core];
    if (state.pendingRead) {
        CheckPendingRead(state);
    }
    state.order.AwaitAllPipes(state.issued);
}

void RaceCheck::Execute(const CoreStep& step, const MemoryView* values)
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
        const Use use = {actor, static_cast<int64_t>(instruction.sequence), instruction.site, touch.extent,
                         touch.Writes() ? DigestOf(step, *values) : 0};
        const Viewpoint view = {use, clock, overtakes};
        const auto onRace = [&](const Use& earlier) { OnRace(state, earlier, use, touch.start->space); };
        if (!touch.InGm()) {
            buffers_[touch.memory].Add(view, onRace);
        } else if (pipe == Pipe::S && !touch.Writes()) {
            state.pendingRead = {use, touch.memory};
        } else {
            if (touch.Writes() && MayBeSignal(touch.extent) && !state.replaced.contains(use.site.returnAddress)) {
                state.replaced[use.site.returnAddress] = ValueBefore(touch);
            }
            HistoryOf(touch.memory).Add(view, [&onRace](const Use& earlier, const Clock&) { onRace(earlier); });
        }
    }
}

/// A scalar load is checked once it has been made: only then has every write that it could see been announced.
void RaceCheck::CheckPendingRead(CoreState& state)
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
    const bool repeats = AreTwinWrites(launch_, earlier, later);
    tally_.Note({repeats ? "twin writes" : "race", later.site.returnAddress, earlier.site.returnAddress},
                later.actor.core, [&] { return DescribeRace(launch_, earlier, later, space); });
}

void RaceCheck::Suspect(CoreState& state, const Use& read, const Use& write)
{
    state.readsAndWrites.try_emplace({read.site.returnAddress, write.site.returnAddress, read.actor.core}, read, write);
}

void RaceCheck::JudgePolls(const PollTest& waits)
{
    // Which core came upon a race is luck, so they are reported in an order of their own.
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
            tally_.Note({"race", read.site.returnAddress, write.site.returnAddress}, read.actor.core,
                        [&] { return DescribeRace(launch_, write, read, Space::GM); });
        }
    }
}

}  // namespace cubelab::check
