// The floating-point formats of eight and four bits. A code is the low bits of a byte; every one is exact as a float.
#pragma once

#include <cstdint>

#include "model/numeric/dtype.h"
#include "model/numeric/float16.h"
#include "model/numeric/rounding.h"

namespace cubelab {

constexpr bool IsSmallFloat(DType type) { return IsFloat(type) && Bits(type) <= 8; }

/// The values of all 256 bytes. A 4-bit format ignores the high half.
const float* SmallFloatValues(DType type);

inline float DecodeSmallFloat(DType type, uint8_t code) { return SmallFloatValues(type)[code]; }

/// The card offers NearestEven for e4m3 and e5m2, NearestAway for hifloat8, and all but Odd for the 4-bit formats.
/// Overflow gives infinity, or NaN in e4m3. With `saturate` it gives the largest number, and NaN gives zero; the 4-bit
/// formats always saturate. e8m0 takes the exponent of the magnitude whatever the rounding, and saturates but for NaN.
uint8_t EncodeSmallFloat(DType type, float value, Rounding rounding, bool saturate);

/// hifloat8's hybrid rounding: to nearest from 1/8 to 16, and elsewhere by a threshold taken from the source's low
/// bits.
uint8_t EncodeHiFloat8Hybrid(float value, bool saturate);
uint8_t EncodeHiFloat8Hybrid(Fp16 value, bool saturate);

constexpr int DecodeInt4(uint8_t code) { return ((code & 0xf) ^ 8) - 8; }

/// Saturates, and NaN gives zero.
uint8_t EncodeInt4(float value, Rounding rounding);

}  // namespace cubelab
