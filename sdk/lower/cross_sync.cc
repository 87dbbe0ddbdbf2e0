// Ordering between cores.
#include <atomic>

#include "sdk/lower/call.h"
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
    const auto mode = static_cast<isa::CrossMode>(number);
    if (mode == AllOfKind || mode == VectorsOfBlock || mode == CubeAndVectors) {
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

void Signal(const Call& call, CrossFlag flag, pipe_t pipe)
{
    if (flag.mode == AllOfKind) {
        RequireAllResident(call);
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
    call.Expect(index < members, "the index is below the size of its group");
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
    call.Expect(pipe != PIPE_ALL, "its pipe is not PIPE_ALL, and the card need not wait for all pipes");
    Signal(call, ReadFlag(call, mode, id), pipe);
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
        call.Expect(type.declaredMixed, "a kernel of vector cores that calls it is declared __mix__(0, 1)");
    } else {
        RequireSignals(call);
    }
    if (vectorsOnly) {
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

void vector::SyncThroughMemory(const Operand& workspace, int32_t cores)
{
    const Call call = CUBELAB_CALL("SyncAll");
    if (!call.IsFor(CoreKind::Vector)) {
        return;
    }
    RequireAllResident(call);
    const Core& core = call.GetCore();
    call.Issue(isa::Barrier{}, Pipe::S);
    const int32_t round = ++Counter(call, workspace, core.Id().index, true);
    const int64_t count = cores > 0 ? cores : VectorCoreCount(call);
    for (int64_t peer = 0; peer < count;) {
        peer += Counter(call, workspace, peer, false) >= round ? 1 : 0;
    }
}

void vector::StartTurns(const Operand& workspace, const Operand& scratch)
{
    const Call call = CUBELAB_CALL("InitDetermineComputeWorkspace");
    if (!call.IsFor(CoreKind::Vector)) {
        return;
    }
    RequireAllResident(call);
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
    if (!call.IsFor(CoreKind::Vector)) {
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
    if (!call.IsFor(CoreKind::Vector)) {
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

void vector::PassToken(const Operand& workspace, int32_t block, int32_t event, bool gives)
{
    const Call call = CUBELAB_CALL(gives ? "IBSet" : "IBWait");
    if (!call.IsFor(CoreKind::Vector)) {
        return;
    }
    const int64_t slot = VectorCoreCount(call) * event + block;
    const int32_t after = gives ? 1 : 0;
    call.Issue(isa::Barrier{}, Pipe::S);
    // IBSet waits until the last signal was taken (assumed).
    while (Counter(call, workspace, slot, false) == after) {
    }
    Counter(call, workspace, slot, true) = after;
}

}  // namespace cubelab::sdk
