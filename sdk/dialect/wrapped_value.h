// What the driver's check of values that wrap tells the runtime. See tools/driver/device/wrapped_values.h.
#pragma once

#include <cstdint>

namespace cubelab::dialect {

/// What a value goes on to be.
enum class WrappedUse : int32_t {
    Offset,
    Field,          // a count or a length of an instruction
    PossibleField,  // one that the card may ignore, or that the program may not use
};

}  // namespace cubelab::dialect
