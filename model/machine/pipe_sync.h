// What orders the pipes of one core: event flags, mutexes and the unit flags of L0C.
#pragma once

#include <array>
#include <bitset>
#include <list>

#include "model/isa/instruction.h"

namespace cubelab {

class PipeSync {
public:
    /// Must see each instruction in program order, before the two below do.
    void Issue(const Instruction& instruction);
    bool IsReady(const Instruction& instruction) const;
    void Retire(const Instruction& instruction);

private:
    static constexpr int MAX_L0C_UNITS = 512;

    static int IndexOf(isa::Event event);
    bool UnitsAre(bool value, const isa::UnitFlag& flag) const;
    void SetUnits(bool value, const isa::UnitFlag& flag);

    // The card's flags are single bits. Counting keeps a kernel that sets one twice running, for the checker to report.
    std::array<int32_t, PIPE_COUNT * PIPE_COUNT * isa::Event::IDS> flags_ = {};
    std::array<std::list<uint64_t>, isa::MUTEX_IDS> lockers_;  // by sequence number; the first holds the mutex
    std::bitset<MAX_L0C_UNITS> units_;
};

/// Null for an instruction that does not use the unit flag.
const isa::UnitFlag* UnitFlagOf(const Operation& operation);

}  // namespace cubelab
