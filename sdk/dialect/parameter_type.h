// What a host that learns a kernel's parameters at run time is told of each.
#pragma once

#include <cstdint>

namespace cubelab::dialect {

struct ParameterType {
    enum class Kind : uint8_t { Pointer, BoolPointer, Bool, Number, Bytes };

    Kind kind;
    int element;  // the DType of a number, or of what a pointer points to; -1 for none
    int64_t bytes;
};

}  // namespace cubelab::dialect
