// What orders what. The machine, the race check and the timer all follow these rules, and have none of their own.
//
// A pipe starts its instructions in program order. Nothing else is ordered, unless by
//   - a signal on a channel: an event flag, a mutex or a cross-core flag (SyncOf);
//   - a barrier (SyncOf);
//   - the unit flags of L0C (unit_flags.h);
//   - a pipe that finishes one instruction before it starts the next (OvertakingOf);
//   - the compiler, on the scalar unit's behalf (HasAutomaticSync).
#pragma once

#include "model/isa/cross_route.h"
#include "model/isa/unit_flags.h"

namespace cubelab {

/// A queue of signals that the pipes of one core wait on. The nth wait in program order takes the nth signal.
struct SyncChannel {
    static constexpr int FIRST_MUTEX = isa::Event::COUNT;
    static constexpr int FIRST_CROSS = FIRST_MUTEX + isa::MUTEX_IDS;
    static constexpr int COUNT = FIRST_CROSS + CROSS_COUNTERS;

    int index = 0;

    static SyncChannel OfEvent(isa::Event event) { return {event.Index()}; }
    static SyncChannel OfMutex(int id) { return {FIRST_MUTEX + id}; }
    static SyncChannel OfCrossCounter(int counter) { return {FIRST_CROSS + counter}; }

    /// Any pipe may wait for a mutex. Every other channel has one receiver.
    bool IsMutex() const { return FIRST_MUTEX <= index && index < FIRST_CROSS; }
    /// A mutex starts out free.
    int InitialSignals() const { return IsMutex() ? 1 : 0; }
    /// A mutex does not order two sections of one pipe (documented).
    bool Orders(Pipe sender, Pipe receiver) const { return !IsMutex() || sender != receiver; }

    bool operator==(const SyncChannel&) const = default;
};

/// What an instruction waits for or signals. A signal leaves once the earlier work of its pipe is complete.
struct SyncEffect {
    enum class Role : uint8_t {
        None,
        Send,         // on `channel`
        Await,        // a signal on `channel`
        SendAcross,   // `flag`, to the cores that RouteOf names
        AwaitAcross,  // `flag`, which arrives on `channel`
        AwaitOwnPipe,
        AwaitAllPipes,
        ClearUnitFlags,
    };

    Role role = Role::None;
    SyncChannel channel = {};
    isa::CrossFlag flag = {};
};

inline SyncEffect SyncOf(const Instruction& instruction)
{
    using Role = SyncEffect::Role;
    const Operation* operation = &instruction.operation;
    if (const auto* set = std::get_if<isa::SetFlag>(operation)) {
        return {Role::Send, SyncChannel::OfEvent(set->event)};
    }
    if (const auto* wait = std::get_if<isa::WaitFlag>(operation)) {
        return {Role::Await, SyncChannel::OfEvent(wait->event)};
    }
    if (const auto* unlock = std::get_if<isa::Unlock>(operation)) {
        return {Role::Send, SyncChannel::OfMutex(unlock->id)};
    }
    if (const auto* lock = std::get_if<isa::Lock>(operation)) {
        return {Role::Await, SyncChannel::OfMutex(lock->id)};
    }
    if (const auto* set = std::get_if<isa::CrossSet>(operation)) {
        return {Role::SendAcross, {}, set->flag};
    }
    if (const auto* wait = std::get_if<isa::CrossWait>(operation)) {
        return {Role::AwaitAcross, SyncChannel::OfCrossCounter(CounterOf(wait->flag)), wait->flag};
    }
    if (std::holds_alternative<isa::Barrier>(*operation)) {
        return {instruction.pipe == Pipe::S ? Role::AwaitAllPipes : Role::AwaitOwnPipe};
    }
    return {std::holds_alternative<isa::ClearUnitFlags>(*operation) ? Role::ClearUnitFlags : Role::None};
}

/// Whether the vendor's compiler adds the flags and barriers that the scalar and vector work of this core needs: a
/// scalar access then waits for the pipes that use its bytes, and is complete before the next instruction is issued.
inline bool HasAutomaticSync(const LaunchInfo& launch, CoreKind kind)
{
    return launch.automaticSync && kind == CoreKind::Vector;
}

/// The compiler orders only calls on tensors (documented). Their names are capitalised, unlike those of the intrinsics,
/// of the C API and of an access through a pointer.
inline bool IsOnTensors(const CallSite& site) { return site.api[0] >= 'A' && site.api[0] <= 'Z'; }

/// The pipes that a scalar access to UB may have to wait for.
inline constexpr Pipe PIPES_ON_UB[] = {Pipe::V, Pipe::MTE2, Pipe::MTE3};

/// Whether the compiler orders the access after an earlier instruction of one of those pipes (documented).
bool WaitsFor(const isa::ScalarAccess& scalar, const Instruction& earlier);

/// Whether an access is complete before the core issues anything else. A scalar store may otherwise still be under way.
inline bool EndsAtIssue(Pipe pipe, bool isWrite, bool hasAutomaticSync)
{
    return pipe == Pipe::S && (!isWrite || hasAutomaticSync);
}

/// From this many fractals of C on, the hardware orders accumulating Mmads by itself (documented).
inline constexpr int64_t ORDERED_MMAD_FRACTALS = 10;

/// Which earlier accesses of its own pipe, to the same bytes, may still be under way when an instruction starts.
struct Overtaking {
    bool writes = false;
    bool reads = false;
};

/// The documents state it of every pipe, and name the copies of MTE2 and MTE3 and small Mmads.
Overtaking OvertakingOf(const Instruction& instruction, const Architecture& arch, bool hasAutomaticSync);

}  // namespace cubelab
