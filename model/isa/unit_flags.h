// The unit flags of L0C, by which Mmad and Fixpipe hand over a result without an event flag.
#pragma once

#include <bitset>

#include "model/isa/instruction.h"

namespace cubelab {

/// A bit for each unit of the largest L0C.
using UnitSet = std::bitset<512>;

/// Null for an instruction that does not use the unit flag.
inline const isa::UnitFlag* UnitFlagOf(const Operation& operation)
{
    const auto* mmad = std::get_if<isa::Mmad>(&operation);
    const auto* fix = std::get_if<isa::Fixpipe>(&operation);
    const isa::UnitFlag* flag = mmad != nullptr ? &mmad->unitFlag : fix != nullptr ? &fix->unitFlag : nullptr;
    return flag != nullptr && flag->mode != isa::UnitFlag::Mode::Off ? flag : nullptr;
}

inline UnitSet UnitsOf(const isa::UnitFlag& flag)
{
    constexpr int64_t UNIT = isa::UnitFlag::UNIT_BYTES;
    UnitSet units;
    flag.units.ForEachRun([&](int64_t address) {
        const int64_t first = address / UNIT;
        units |= ~(~UnitSet() << (DivideUp(address + flag.units.runBytes, UNIT) - first)) << first;
    });
    return units;
}

/// Whether the instruction inverts the flags of its units when it is done.
inline bool Flips(const isa::UnitFlag& flag) { return flag.mode == isa::UnitFlag::Mode::Flip; }

/// Mmad waits until none of its units is `marked`, and Fixpipe until all of its units are (documented).
inline bool MayStart(const isa::UnitFlag& flag, Pipe pipe, const UnitSet& marked)
{
    return (UnitsOf(flag) & (pipe == Pipe::FIX ? ~marked : marked)).none();
}

}  // namespace cubelab
