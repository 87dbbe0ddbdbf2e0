// The state of what orders the pipes of one core: event flags, mutexes and the unit flags of L0C.
#pragma once

#include <array>
#include <list>

#include "model/isa/ordering.h"

namespace cubelab {

/// Each `sync` is SyncOf its instruction.
class PipeSync {
public:
    /// Must see each instruction in program order, before the two below do.
    void Issue(const Instruction& instruction, SyncEffect sync);
    bool IsReady(const Instruction& instruction, SyncEffect sync) const;
    void Retire(const Instruction& instruction, SyncEffect sync);

private:
    // Signals sent less signals taken. The card's flags are single bits; counting keeps a kernel that sets one twice
    // running, so that it can be reported.
    std::array<int32_t, SyncChannel::FIRST_CROSS> balances_ = {};
    std::array<std::list<uint64_t>, isa::MUTEX_IDS> lockers_;  // the sequence numbers of the waits for each mutex
    UnitSet units_;
};

}  // namespace cubelab
