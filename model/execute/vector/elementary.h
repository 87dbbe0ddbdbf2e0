// Elementary functions from IEEE arithmetic alone, since the C library's differ between hosts. None has a branch, so
// loops over them vectorise.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace cubelab::vector {

/// By Horner's rule, from the constant term up.
template <class Real, class... Rest>
Real Polynomial(Real x, double first, Rest... rest)
{
    if constexpr (sizeof...(rest) == 0) {
        return static_cast<Real>(first);
    } else {
        return std::fma(Polynomial(x, rest...), x, static_cast<Real>(first));
    }
}

/// Within one unit in the last place.
[[gnu::always_inline]] inline float Exp(float x)
{
    constexpr float BEYOND_FLOAT = 110;
    constexpr float ROUNDER = 0x1.8p23F;  // a sum with it has a whole number in its low bits
    constexpr float LN2_HIGH = std::numbers::ln2_v<float>;
    constexpr auto LN2_LOW = static_cast<float>(std::numbers::ln2 - LN2_HIGH);
    x = x < -BEYOND_FLOAT ? -BEYOND_FLOAT : x;
    x = x > BEYOND_FLOAT ? BEYOND_FLOAT : x;
    const float sum = std::fma(x, std::numbers::log2e_v<float>, ROUNDER);
    const float twos = sum - ROUNDER;
    const float rest = std::fma(twos, -LN2_LOW, std::fma(twos, -LN2_HIGH, x));
    const float series = Polynomial(rest, 1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040);
    // Two factors, since one could not reach a subnormal or an infinite result.
    const int32_t exponent = static_cast<int16_t>(std::bit_cast<uint32_t>(sum));
    const auto power = [](int32_t of) { return std::bit_cast<float>(static_cast<uint32_t>(of + 127) << 23); };
    return series * power(exponent >> 1) * power(exponent - (exponent >> 1));
}

/// Of a float, so that no subnormal double comes.
[[gnu::always_inline]] inline double Ln(double x)
{
    using Limits = std::numeric_limits<double>;
    // x = 2^twos * m, with m within a factor of sqrt(2) of 1.
    const int64_t twos = (std::bit_cast<int64_t>(std::abs(x)) - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> 52;
    const auto m = std::bit_cast<double>(std::bit_cast<uint64_t>(x) - (static_cast<uint64_t>(twos) << 52));
    const double s = (m - 1) / (m + 1);
    const double series = Polynomial(s * s, 2, 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13);
    const double finite = static_cast<int32_t>(twos) * std::numbers::ln2 + s * series;
    return x > 0 ? (x == Limits::infinity() ? x : finite) : x == 0 ? -Limits::infinity() : Limits::quiet_NaN();
}

}  // namespace cubelab::vector
