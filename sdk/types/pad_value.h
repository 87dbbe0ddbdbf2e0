// The type in which parameters hold a padding value.
#pragma once

#include "sdk/types/front.h"

namespace cubelab::sdk {

/// The narrow floats are padded with a code, which may be given as a number.
struct PadCode {
    uint8_t bits;

    PadCode(uint8_t code = 0) : bits(code) {}
    template <DType TYPE>
    PadCode(Encoded<TYPE> value) : bits(value.bits)
    {
    }
    operator uint8_t() const { return bits; }
};

template <class T>
struct PadValueOf {
    using Type = T;
};
template <DType TYPE>
struct PadValueOf<Encoded<TYPE>> {
    using Type = PadCode;
};

template <class T>
using PadValue = typename PadValueOf<T>::Type;

}  // namespace cubelab::sdk
