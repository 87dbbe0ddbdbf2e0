// What orders the pipes of one core: event flags, mutexes and the unit flags of L0C.
#pragma once

#include <array>
#include <list>

#include "model/isa/unit_flags.h"

namespace cubelab {

class PipeSync {
public:
    /// Must see each instruction in program order, before the two below do.
    void Issue(const Instruction& instruction);
    bool IsReady(const Instruction& instruction) const;
    void Retire(const Instruction& instruction);

private:
    // The card's flags are single bits. Counting keeps a kernel that sets one twice running, for the checker to report.
    std::array<int32_t, isa::Event::COUNT> flags_ = {};
    std::array<std::list<uint64_t>, isa::MUTEX_IDS> lockers_;  // by sequence number; the first holds the mutex
    UnitSet units_;
};

}  // namespace cubelab
