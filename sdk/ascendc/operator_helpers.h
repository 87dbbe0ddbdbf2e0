// What operators' kernels take from the operator framework. The host's own are in sdk/host/op/.
#pragma once

#include "sdk/types/front.h"

namespace Ops::Base {

template <class T>
CUBELAB_API T FloorDiv(T value, T divisor)
{
    return value / divisor;
}

/// Counts in 64 bits without a sign, so that the sum does not overflow a narrower type.
template <class T>
CUBELAB_API T CeilDiv(T value, T divisor)
{
    return static_cast<T>(FloorDiv<uint64_t>(static_cast<uint64_t>(value) + divisor - 1, divisor));
}

template <class T>
CUBELAB_API T FloorAlign(T value, T unit)
{
    return FloorDiv(value, unit) * unit;
}

template <class T>
CUBELAB_API T CeilAlign(T value, T unit)
{
    return CeilDiv(value, unit) * unit;
}

constexpr uint32_t GetUbBlockSize() { return 32; }
constexpr uint32_t GetVRegSize() { return 256; }

}  // namespace Ops::Base
