// Between packed elements and the few types that the arithmetic is written for: float, int64_t and uint64_t.
#pragma once

#include <cmath>
#include <cstddef>

#include "model/isa/vector.h"

namespace cubelab::vector {

struct Encoding : isa::Conversion {
    DType type;
    DType source = type;  // what the number was before it was decoded
};

template <class Number>
void Decode(DType type, const std::byte* from, Number* to, int64_t count);

/// Every NaN becomes the positive quiet one, since hosts disagree on the NaNs that they make, or the integer 0.
template <class Number>
void Encode(const Encoding& encoding, const Number* from, std::byte* to, int64_t count);

template <class Real>
Real RoundToInteger(Real value, Rounding rounding)
{
    using enum Rounding;
    switch (rounding) {
        case NearestEven: return std::nearbyint(value);
        case Down: return std::floor(value);
        case Up: return std::ceil(value);
        case NearestAway: return std::round(value);
        case TowardZero: return std::trunc(value);
        case Odd: break;
    }
    return std::trunc(value) == value ? value : 2 * std::floor(value / 2) + 1;
}

}  // namespace cubelab::vector
