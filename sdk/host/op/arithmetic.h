// The rounding helpers of operators' host code. None divides by zero.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace Ops::Base {

template <class T>
std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T value, T divisor)
{
    return divisor == 0 ? value : value / divisor;
}

template <class T>
std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T value, T divisor)
{
    const bool roundsUp = divisor != 0 && value % divisor != 0 && (value > 0) == (divisor > 0);
    return FloorDiv(value, divisor) + (roundsUp ? 1 : 0);
}

template <class T>
std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T unit)
{
    return FloorDiv(value, unit) * unit;
}

/// Saturates.
template <class T>
std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T unit)
{
    T aligned = 0;
    return __builtin_mul_overflow(CeilDiv(value, unit), unit, &aligned) ? std::numeric_limits<T>::max() : aligned;
}

template <class T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T a, T b)
{
    return a == b || std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}

}  // namespace Ops::Base
