// Ordering between cores.
#include <atomic>

#include "model/rules/matmul.h"
#include "model/rules/sync.h"
#include "sdk/lower/ledger.h"
#include "sdk/lower/sync.h"

namespace cubelab::sdk {

using isa::CrossFlag;
using enum isa::CrossMode;

namespace {

// SyncAll has the ids 11 to 14 (documented), in these roles (assumed).
constexpr CrossFlag ALL_CUBES = {AllOfKind, 11};
constexpr CrossFlag VECTORS_ARRIVED = {CubeAndVectors, 12};
constexpr CrossFlag VECTORS_RELEASED = {CubeAndVectors, 13};
constexpr CrossFlag ALL_VECTORS = {AllOfKind, 14};

constexpr int64_t COUNTER_STRIDE = BLOCK_BYTES / sizeof(int32_t);

void RequireSignals(const Call& call)
{
    const KernelType type = call.GetCore().Type();
    if (!type.declaredMixed && (type.cubeCores == 0 || type.vectorCores == 0)) {
        call.Fail(FindingKind::Sync, "is in a kernel whose type leaves the signals between cores switched off",
                  fmt::format("declare the kernel __mix__({}, {})", type.cubeCores, type.vectorCores));
    }
}

void RequireAllResident(const Call& call)
{
    const LaunchInfo& launch = call.GetCore().Launch();
    if (launch.blockCount > launch.slots) {
        call.Fail(
            FindingKind::Deadlock,
            fmt::format("waits for all {} blocks, but the chip runs {} at a time", launch.blockCount, launch.slots),
            fmt::format("launch at most {} blocks", launch.slots));
    }
}

CrossFlag ReadFlag(const Call& call, int number, int32_t id)
{
    RequireSignals(call);
    call.Expect(id >= call.Regs().matmulFlags, rules::MATMUL_HOLDS_FLAGS, "uses flag {}", id);
    const auto mode = static_cast<isa::CrossMode>(number);
    if (mode == AllOfKind || mode == VectorsOfBlock || mode == CubeAndVectors) {
        if (id >= CrossFlag::IDS) {
            ReportOnce(call, rules::CROSS_ID_RANGE, fmt::format("uses id {} as {}", id, id % CrossFlag::IDS));
        }
        return {mode, id % CrossFlag::IDS};
    }
    if (mode != CubeAndOneVector) {
        call.Fail(FindingKind::Unsupported, fmt::format("uses mode {}; the modes are 0, 1, 2 and 4", number));
    }
    call.Require(Feature::PairFlags, "mode 4");
    const Core& core = call.GetCore();
    const int peers = core.Id().kind == CoreKind::Cube ? core.Type().vectorCores : core.Type().cubeCores;
    if (id >= peers * CrossFlag::IDS) {
        call.Fail(FindingKind::Limit, fmt::format("uses id {} in mode 4, and there is no core at that id", id));
    }
    return {mode, id};
}

/// Modes 0 to 2 share their counters, so a wait cannot tell the signals of two modes apart.
void CheckModeSwitch(const Call& call, CrossFlag flag)
{
    Ledger::OpenSignals& open = LedgerOf(call).signals[flag.id];
    if (open.count > 0 && open.mode != flag.mode) {
        ReportOnce(call, rules::ONE_MODE_AT_A_TIME,
                   fmt::format("sets flag {} in mode {} before it has waited for that of mode {}", flag.id,
                               static_cast<int>(flag.mode), static_cast<int>(open.mode)));
    }
    if (flag.mode != CubeAndVectors) {
        open = {flag.mode, open.count + 1};
    }
}

void Signal(const Call& call, CrossFlag flag, pipe_t pipe)
{
    const Core& core = call.GetCore();
    if (flag.mode == AllOfKind) {
        RequireAllResident(call);
        if (core.Type().startsPiecemeal && core.Launch().blockCount > 1 && call.Arch().Has(Feature::BatchedSync)) {
            ReportOnce(call, rules::BATCH_MODE, "waits for cores that may start later, if another stream holds them");
        }
    }
    if (flag.mode != CubeAndOneVector) {
        CheckModeSwitch(call, flag);
    }
    if (pipe == PIPE_ALL) {
        call.Issue(isa::Barrier{}, Pipe::S);
    }
    if (HasPipe(call.GetCore().Id().kind, PipeOf(pipe))) {
        call.Issue(isa::CrossSet{flag}, PipeOf(pipe));
    }
}

void Await(const Call& call, CrossFlag flag, pipe_t pipe)
{
    if (flag.mode != CubeAndOneVector) {
        int64_t& open = LedgerOf(call).signals[flag.id].count;
        open = std::max<int64_t>(open - 1, 0);
    }
    const Pipe waiting = call.Arch().Has(Feature::PipeCrossWait) ? PipeOf(pipe) : Pipe::S;
    if (HasPipe(call.GetCore().Id().kind, waiting)) {
        call.Issue(isa::CrossWait{flag}, waiting);
    }
}

/// A workspace has one in each block of 32 bytes.
std::atomic_ref<int32_t> Counter(const Call& call, const Operand& workspace, int64_t index, bool isWrite)
{
    Operand at = workspace + index * BLOCK_BYTES;
    at.bypassesCache = true;  // the card moves these by copies
    std::byte* counter = call.Touch(at, sizeof(int32_t), isWrite);
    return std::atomic_ref(*reinterpret_cast<int32_t*>(counter));
}

int64_t VectorCoreCount(const Call& call)
{
    return call.GetCore().Launch().blockCount * call.GetCore().Type().vectorCores;
}

/// A tensor whose size is unknown passes.
bool ExpectScratch(const Call& call, const Operand& scratch, int64_t blocks)
{
    const int64_t bytes = RoundUp(scratch.tensorBytes, BLOCK_BYTES) - (scratch.address - scratch.tensorBegin);
    return call.Expect(scratch.tensorBytes <= 0 || bytes >= blocks * BLOCK_BYTES, rules::SYNC_SCRATCH_SIZE,
                       "writes {} values of its UB workspace, and that has {}", blocks * COUNTER_STRIDE,
                       bytes / static_cast<int64_t>(sizeof(int32_t)));
}

/// The card copies every core's counter to UB, over whatever the kernel kept there.
void LeaveCounters(const Call& call, const Operand& scratch, int64_t cores, int32_t round)
{
    const Operand copy = call.Placed(scratch, "its UB workspace", Space::UB);
    auto* values = reinterpret_cast<int32_t*>(call.Touch(copy, cores * BLOCK_BYTES, true));
    for (int64_t index = 0; index < cores * COUNTER_STRIDE; ++index) {
        values[index] = index % COUNTER_STRIDE == 0 ? round : 0;
    }
    call.Issue(isa::Barrier{}, Pipe::S);
}

/// Whether the cores can take turns. If not, the cause has been reported.
bool HasTurns(const Call& call)
{
    if (call.IsFor(CoreKind::Vector) && !LedgerOf(call).hasTurns) {
        ReportOnce(call, rules::TURNS_ARE_STARTED, "comes before any InitDetermineComputeWorkspace");
    }
    return LedgerOf(call).hasTurns;
}

/// The card keeps the number of the round in UB, after its copy of the counters.
std::atomic_ref<int32_t> Round(const Call& call, const Operand& scratch, bool isWrite)
{
    return Counter(call, call.Placed(scratch, "its UB workspace", Space::UB), VectorCoreCount(call), isWrite);
}

/// The offsets of a GroupBarrier's two counts in each line.
enum class GroupCount : uint8_t { Arrivals = 0, Waits = 64 };

Operand PlaceOf(const BarrierGroup& group, GroupCount which, int64_t line)
{
    return {reinterpret_cast<int64_t>(group.workspace) + line * BarrierGroup::LINE_BYTES + static_cast<int64_t>(which)};
}

bool JoinsGroup(const Call& call, const BarrierGroup& group, uint32_t index, uint32_t members)
{
    if (!call.IsFor(CoreKind::Vector)) {
        return false;
    }
    call.Expect(index < members, rules::GROUP_INDEX, "has the index {} in a group of {}", index, members);
    if (reinterpret_cast<uintptr_t>(group.workspace) % BLOCK_BYTES != 0) {
        call.Fail(FindingKind::Alignment, "has a workspace that is not aligned", "align it to 512 bytes");
    }
    return true;
}

void AwaitCount(const Call& call, const BarrierGroup& group, GroupCount which, uint32_t line, int64_t least)
{
    while (Counter(call, PlaceOf(group, which, line), 0, false) < least) {
    }
}

/// The card counts by copies on MTE3, which follow that pipe's earlier ones.
void CountInGroup(const Call& call, const BarrierGroup& group, GroupCount which)
{
    call.Issue(isa::Barrier{}, Pipe::S);
    for (uint32_t line = 0; line < group.Lines(); ++line) {
        std::byte* count =
            call.GetCore().TouchAtomically(PlaceOf(group, which, line), sizeof(int32_t), false, call.Site());
        ++std::atomic_ref(*reinterpret_cast<int32_t*>(count));
    }
    call.GetCore().NoteProgress();
}

}  // namespace

void cross::Set(const char* api, int mode, pipe_t pipe, int32_t id)
{
    const Call call = CUBELAB_CALL(api);
    const CrossFlag flag = ReadFlag(call, mode, id);
    const KernelType type = call.GetCore().Type();
    call.Expect(pipe != PIPE_ALL, rules::SIGNAL_FROM_ONE_PIPE, "is given PIPE_ALL");
    call.Expect(pipe != PIPE_S || flag.mode == CubeAndOneVector, rules::NO_SIGNAL_FROM_SCALAR,
                "is given PIPE_S in mode {}", mode);
    call.Expect(flag.mode == AllOfKind || (type.cubeCores > 0 && type.vectorCores > 0), rules::MODE_NEEDS_MIXED,
                "uses mode {} in a kernel with one kind of core", mode);
    Signal(call, flag, pipe);
}

void cross::Wait(const char* api, int mode, pipe_t pipe, int32_t id)
{
    const Call call = CUBELAB_CALL(api);
    Await(call, ReadFlag(call, call.Arch().Has(Feature::PipeCrossWait) ? mode : 0, id), pipe);
}

void cross::SyncAll(bool vectorsOnly, AscendC::SyncAllConfig config)
{
    const Call call = CUBELAB_CALL("SyncAll");
    if (const KernelType type = call.GetCore().Type(); vectorsOnly && type.cubeCores == 0) {
        // Several of the vendor's examples call it from a __vector__ kernel (observed).
        call.Expect(type.declaredMixed, rules::SYNC_ALL_NEEDS_MIX);
    } else {
        RequireSignals(call);
    }
    if (!vectorsOnly && call.GetCore().Type().cubeCores == 0) {
        call.GetCore().Fail(Breach(rules::SYNC_ALL_HAS_CUBES, "waits for cube cores in a kernel that has none"),
                            call.Site());
    }
    if (vectorsOnly) {
        for (const pipe_t pipe : {config.triggerPipe, config.waitPipe}) {
            call.Expect(pipe == PIPE_MTE2 || pipe == PIPE_MTE3 || pipe == PIPE_ALL, rules::SYNC_ALL_PIPES,
                        "has pipe {} in its config", Name(PipeOf(pipe)));
        }
        if (call.IsFor(CoreKind::Vector)) {
            Signal(call, ALL_VECTORS, config.triggerPipe);
            Await(call, ALL_VECTORS, config.waitPipe);
        }
    } else if (call.IsFor(CoreKind::Cube)) {
        if (call.GetCore().Type().vectorCores > 0) {
            Await(call, VECTORS_ARRIVED, PIPE_ALL);
        }
        Signal(call, ALL_CUBES, PIPE_ALL);
        Await(call, ALL_CUBES, PIPE_ALL);
        Signal(call, VECTORS_RELEASED, PIPE_ALL);
    } else {
        Signal(call, VECTORS_ARRIVED, PIPE_ALL);
        Await(call, VECTORS_RELEASED, PIPE_ALL);
    }
}

void vector::SyncThroughMemory(const Operand& workspace, const Operand& scratch, int32_t cores, bool vectorsOnly)
{
    const Call call = CUBELAB_CALL("SyncAll");
    if (!call.IsFor(CoreKind::Vector)) {
        return;
    }
    RequireAllResident(call);
    const Core& core = call.GetCore();
    if (cores > VectorCoreCount(call)) {
        call.GetCore().Fail(
            Breach(rules::USED_CORES, fmt::format("waits for {} cores of {}", cores, VectorCoreCount(call))),
            call.Site());
    }
    const int64_t count = cores > 0 ? cores : VectorCoreCount(call);
    const int64_t copied = cores <= 0 && vectorsOnly ? core.Launch().blockCount : count;
    const bool hasRoom = ExpectScratch(call, scratch, copied);
    call.Issue(isa::Barrier{}, Pipe::S);
    const int32_t round = ++Counter(call, workspace, core.Id().index, true);
    if (LedgerOf(call).syncWorkspaces.insert(workspace.address).second) {
        call.Expect(round == 1, rules::SYNC_WORKSPACE_IS_ZERO, "finds {} in its GM workspace", round - 1);
    }
    for (int64_t peer = 0; peer < count;) {
        peer += Counter(call, workspace, peer, false) >= round ? 1 : 0;
    }
    if (hasRoom) {
        LeaveCounters(call, scratch, copied, round);
    }
}

void vector::StartTurns(const Operand& workspace, const Operand& scratch)
{
    const Call call = CUBELAB_CALL("InitDetermineComputeWorkspace");
    if (!call.IsFor(CoreKind::Vector)) {
        return;
    }
    RequireAllResident(call);
    LedgerOf(call).hasTurns = true;
    call.Issue(isa::Barrier{}, Pipe::S);
    Round(call, scratch, true) = 1;
    // On the card the others poll whatever the workspace held until core 0 has cleared it. Here they wait for that.
    for (int64_t peer = 0; call.GetCore().Id().index == 0 && peer < VectorCoreCount(call); ++peer) {
        Counter(call, workspace, peer, true) = 0;
    }
    Signal(call, ALL_VECTORS, PIPE_ALL);
    Await(call, ALL_VECTORS, PIPE_ALL);
}

void vector::AwaitTurn(const Operand& workspace, const Operand& scratch)
{
    const Call call = CUBELAB_CALL("WaitPreBlock");
    if (!HasTurns(call)) {
        return;
    }
    call.Issue(isa::Barrier{}, Pipe::S);
    const int32_t round = Round(call, scratch, false);
    const int64_t count = VectorCoreCount(call);
    // Each earlier core has written the round's number, and the last core has cleared the round before.
    for (int64_t peer = 0; peer < count;) {
        peer += Counter(call, workspace, peer, false) == (peer < call.GetCore().Id().index ? round : 0) ? 1 : 0;
    }
    const Operand copy = call.Placed(scratch, "its UB workspace", Space::UB);
    std::fill_n(reinterpret_cast<int32_t*>(call.Touch(copy, count * BLOCK_BYTES, true)),
                count * BLOCK_BYTES / sizeof(int32_t), 0);
}

void vector::EndTurn(const Operand& workspace, const Operand& scratch)
{
    const Call call = CUBELAB_CALL("NotifyNextBlock");
    if (!HasTurns(call)) {
        return;
    }
    call.Issue(isa::Barrier{}, Pipe::S);
    const int32_t round = Round(call, scratch, false);
    const int64_t own = call.GetCore().Id().index;
    if (own + 1 < VectorCoreCount(call)) {
        Counter(call, workspace, own, true) = round;
    } else {
        // The first counter goes last, since it starts the next round.
        for (int64_t peer = own - 1; peer >= 0; --peer) {
            Counter(call, workspace, peer, true) = 0;
        }
    }
    Round(call, scratch, true) = round + 1;
}

void vector::ArriveAtGroup(BarrierGroup& group, uint32_t index)
{
    const Call call = CUBELAB_CALL("GroupBarrier::Arrive");
    if (JoinsGroup(call, group, index, group.arriving)) {
        if (group.rounds > 0) {
            AwaitCount(call, group, GroupCount::Waits, index, int64_t{group.rounds} * group.waiting);
        }
        CountInGroup(call, group, GroupCount::Arrivals);
        ++group.rounds;
        group.hasArrived = true;
    }
}

void vector::AwaitGroup(BarrierGroup& group, uint32_t index)
{
    const Call call = CUBELAB_CALL("GroupBarrier::Wait");
    if (JoinsGroup(call, group, index, group.waiting)) {
        group.rounds += std::exchange(group.hasArrived, false) ? 0 : 1;
        AwaitCount(call, group, GroupCount::Arrivals, index, int64_t{group.rounds} * group.arriving);
        CountInGroup(call, group, GroupCount::Waits);
    }
}

void vector::PassToken(const Operand& workspace, const Operand& scratch, int32_t block, int32_t event, bool gives)
{
    const Call call = CUBELAB_CALL(gives ? "IBSet" : "IBWait");
    if (!call.IsFor(CoreKind::Vector)) {
        return;
    }
    RequireAllResident(call);
    ExpectScratch(call, scratch, 1);
    call.Expect(0 <= block && block < VectorCoreCount(call), rules::TOKEN_BLOCK, "names core {} of {}", block,
                VectorCoreCount(call));
    const int64_t slot = VectorCoreCount(call) * event + block;
    const int32_t after = gives ? 1 : 0;
    call.Issue(isa::Barrier{}, Pipe::S);
    const auto read = [&] {
        const int32_t value = Counter(call, workspace, slot, false);
        call.Expect(value == 0 || value == 1, rules::SYNC_WORKSPACE_IS_ZERO, "finds {} in its GM workspace", value);
        return value;
    };
    // IBSet waits until the last signal was taken (assumed).
    while (read() == after) {
    }
    Counter(call, workspace, slot, true) = after;
}

}  // namespace cubelab::sdk
