#pragma once

#include "tools/data/matrix.h"

namespace cubelab::data {

/// Floats are uniform between -1 and 1, and integers from -128 to 127. 4-bit types take every code, and e8m0 the powers
/// of two from 1/4 to 2. Each pair of `seed` and `stream` gives its own values, the same on every host and with any
/// number of threads.
Matrix RandomMatrix(DType type, Extent extent, uint64_t seed, uint64_t stream);

/// SplitMix64's output function: consecutive numbers give unrelated bits.
constexpr uint64_t Scramble(uint64_t bits)
{
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

}  // namespace cubelab::data
