#pragma once

#include "model/simd/vector/target.h"

CUBELAB_SIMD_BEGIN

/// Shifts the bits of floats right, rounding to nearest. A carry out of the mantissa rightly raises the exponent, up to
/// infinity; a NaN with low bits set may turn into a number.
template <class Vector>
HWY_INLINE Vector DropBits(Vector bits, int dropped, bool tiesToEven)
{
    const hn::DFromV<Vector> tag;
    const Vector one = hn::Set(tag, 1);
    const Vector tie = tiesToEven ? hn::And(hn::ShiftRightSame(bits, dropped), one) : one;
    return hn::ShiftRightSame(hn::Add(hn::Add(bits, hn::Set(tag, (1U << (dropped - 1)) - 1)), tie), dropped);
}

CUBELAB_SIMD_END
