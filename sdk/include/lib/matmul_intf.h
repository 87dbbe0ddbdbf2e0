// Of the high-level Matmul's header, the integer helpers that other kernels include it for.
#pragma once

#include "kernel_operator.h"

namespace AscendC {

template <class T, class U>
constexpr T CeilDiv(T value, U divisor)
{
    return divisor == 0 ? value : (value + divisor - 1) / divisor;
}

template <class T, class U>
constexpr T CeilAlign(T value, U multiple)
{
    return multiple == 0 ? value : AscendC::CeilDiv(value, multiple) * multiple;
}

}  // namespace AscendC
