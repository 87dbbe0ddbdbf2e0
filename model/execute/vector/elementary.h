// Elementary functions of a float, from double arithmetic alone, since the C library's differ between hosts. Their
// relative error is below 2^-32, so a float result is almost always the nearest one.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace cubelab::vector {

[[gnu::always_inline]] inline double Exp(double x)
{
    constexpr double BEYOND_FLOAT = 700;
    constexpr double ROUNDER = 0x1.8p52;  // a sum with it has a whole number in its low bits
    x = x < -BEYOND_FLOAT ? -BEYOND_FLOAT : x;
    x = x > BEYOND_FLOAT ? BEYOND_FLOAT : x;
    const double twos = x * std::numbers::log2e + ROUNDER;
    const double r = x - (twos - ROUNDER) * std::numbers::ln2;
    const double r2 = r * r;
    const double low = (1 + r) + r2 * (1. / 2 + r * (1. / 6));
    const double middle = (1. / 24 + r * (1. / 120)) + r2 * (1. / 720 + r * (1. / 5040));
    const double high = 1. / 40320 + r * (1. / 362880);
    const double series = low + (r2 * r2) * (middle + (r2 * r2) * high);
    return series * std::bit_cast<double>((std::bit_cast<uint64_t>(twos) + 1023) << 52);
}

[[gnu::always_inline]] inline double Ln(double x)
{
    using Limits = std::numeric_limits<double>;
    // x = 2^twos * m, with m within a factor of sqrt(2) of 1.
    const int64_t twos = (std::bit_cast<int64_t>(std::abs(x)) - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> 52;
    const auto m = std::bit_cast<double>(std::bit_cast<uint64_t>(x) - (static_cast<uint64_t>(twos) << 52));
    const double s = (m - 1) / (m + 1);
    const double t = s * s;
    const double series = 2 + t * (2. / 3 + t * (2. / 5 + t * (2. / 7 + t * (2. / 9 + t * (2. / 11 + t * (2. / 13))))));
    const double finite = static_cast<int32_t>(twos) * std::numbers::ln2 + s * series;
    return x > 0 ? (x == Limits::infinity() ? x : finite) : x == 0 ? -Limits::infinity() : Limits::quiet_NaN();
}

[[gnu::always_inline]] inline double Sigmoid(double x) { return 1 / (1 + Exp(-x)); }

[[gnu::always_inline]] inline double Tanh(double x)
{
    // Near 0 the subtraction would cancel.
    return std::abs(x) < 0x1p-8 ? x * (1 - x * x / 3) : 1 - 2 / (Exp(2 * x) + 1);
}

/// The approximation by tanh.
[[gnu::always_inline]] inline double Gelu(double x)
{
    return x * Sigmoid(2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi * (x + 0.044715 * x * x * x));
}

}  // namespace cubelab::vector
