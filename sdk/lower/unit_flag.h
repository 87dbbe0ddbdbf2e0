// Not for kernels to include.
#pragma once

#include "model/isa/cube.h"
#include "model/rules/cube.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {

/// The API's value 2 keeps the flags and 3 flips them; 0 and the reserved 1 do not use them.
inline isa::UnitFlag::Mode UnitFlagMode(const Call& call, uint8_t value)
{
    call.Expect(value != 1 && value <= 3, rules::UNIT_FLAG_HAS_A_MEANING, "has unitFlag = {}", value);
    using enum isa::UnitFlag::Mode;
    return (value & 2) == 0 ? Off : (value & 1) == 0 ? Keep : Flip;
}

}  // namespace cubelab::sdk
