// The state of what orders the pipes of one core: event flags, mutexes and the unit flags of L0C.
#pragma once

#include <array>
#include <bitset>
#include <list>

#include "model/isa/ordering.h"

namespace cubelab {

/// Each `sync` is SyncOf its instruction. Every instruction passes here, so the members are inline.
class PipeSync {
public:
    /// Must see each instruction in program order, before the two below do.
    void Issue(const Instruction& instruction, SyncEffect sync);
    bool IsReady(const Instruction& instruction, SyncEffect sync) const;
    void Retire(const Instruction& instruction, SyncEffect sync);

    // What a report of a deadlock uses.

    /// The signals that have been sent and not taken. Instructions that are still queued do not count.
    int32_t Pending(isa::Event event) const { return balances_[event.Index()]; }
    const void* LastSet(isa::Event event) const { return lastSets_[event.Index()]; }
    bool WasAwaited(isa::Event event) const { return awaited_[event.Index()]; }

private:
    using Role = SyncEffect::Role;

    static int MutexOf(SyncChannel channel) { return channel.index - SyncChannel::FIRST_MUTEX; }

    // Signals sent less signals taken. The card's flags are single bits; counting keeps a kernel that sets one twice
    // running, so that it can be reported.
    std::array<int32_t, SyncChannel::FIRST_CROSS> balances_ = {};
    std::array<std::list<uint64_t>, isa::MUTEX_IDS> lockers_;  // the sequence numbers of the waits for each mutex
    UnitSet units_;
    std::array<const void*, SyncChannel::FIRST_CROSS> lastSets_ = {};
    std::bitset<SyncChannel::FIRST_CROSS> awaited_;
};

inline void PipeSync::Issue(const Instruction& instruction, SyncEffect sync)
{
    if (sync.role == Role::Send) {
        lastSets_[sync.channel.index] = instruction.site.returnAddress;
    } else if (sync.role == Role::Await) {
        awaited_[sync.channel.index] = true;
        if (sync.channel.IsMutex()) {
            lockers_[MutexOf(sync.channel)].push_back(instruction.sequence);
        }
    }
}

inline bool PipeSync::IsReady(const Instruction& instruction, SyncEffect sync) const
{
    if (const SyncChannel channel = sync.channel; sync.role == Role::Await) {
        return channel.InitialSignals() + balances_[channel.index] > 0 &&
               (!channel.IsMutex() || lockers_[MutexOf(channel)].front() == instruction.sequence);
    }
    const isa::UnitFlag* flag = UnitFlagOf(instruction.operation);
    return flag == nullptr || MayStart(*flag, instruction.pipe, units_);
}

inline void PipeSync::Retire(const Instruction& instruction, SyncEffect sync)
{
    switch (sync.role) {
        case Role::Send: ++balances_[sync.channel.index]; break;
        case Role::Await:
            --balances_[sync.channel.index];
            if (sync.channel.IsMutex()) {
                lockers_[MutexOf(sync.channel)].pop_front();
            }
            break;
        case Role::ClearUnitFlags: units_.reset(); break;
        default:
            if (const isa::UnitFlag* flag = UnitFlagOf(instruction.operation); flag != nullptr && Flips(*flag)) {
                units_ ^= UnitsOf(*flag);
            }
    }
}

}  // namespace cubelab
