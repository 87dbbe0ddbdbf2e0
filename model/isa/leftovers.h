// Bytes that are written on the side, and hold none of the kernel's own results.
#pragma once

#include "model/isa/instruction.h"

namespace cubelab::isa {

/// What undefined bytes hold. It is finite and far from zero in every type: 1.5e16 as a float or a bfloat16_t, 203.25
/// as a half, 20 in e4m3 and 192 in e5m2.
inline constexpr uint8_t UNDEFINED_BYTE = 0x5a;

/// The `padValue` of a Copy without `hasPadValue` that asked for no padding. The card then fills the last block of each
/// run with the run's first element (documented).
inline constexpr Pattern FIRST_ELEMENT = 1;

inline bool RepeatsFirstElement(const Copy& copy) { return !copy.hasPadValue && copy.padValue == FIRST_ELEMENT; }

/// Ends a high-level call's use of its work buffer, whose bytes then mean nothing. It changes none, and takes no time.
inline VectorFunction Discard(const Region& work, const CallSite& site)
{
    return {std::make_shared<RegisterProgram>(RegisterProgram{.writes = {{work, site}}}),
            std::make_shared<std::vector<std::byte>>()};
}

inline bool IsDiscard(const Operation& operation)
{
    const auto* function = std::get_if<VectorFunction>(&operation);
    return function != nullptr && function->program->steps.empty() && !function->program->writes.empty();
}

}  // namespace cubelab::isa
