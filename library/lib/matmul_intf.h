// The high-level Matmul, and the layouts and integer helpers that kernels include this header for.
#pragma once

#include "matmul/object.h"

namespace AscendC {

using Te::Coord, Te::Layout, Te::Shape, Te::Stride;
using Te::MakeCoord, Te::MakeLayout, Te::MakeShape, Te::MakeStride;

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
