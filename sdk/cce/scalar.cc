#include "sdk/cce/scalar.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace {

int64_t Saturated(double whole) { return std::isnan(whole) ? 0 : std::clamp<double>(whole, INT32_MIN, INT32_MAX); }

}  // namespace

int64_t bcnt0(uint64_t bits) { return std::popcount(~bits); }
int64_t bcnt1(uint64_t bits) { return std::popcount(bits); }
int64_t sff0(uint64_t bits) { return sff1(~bits); }
int64_t sff1(uint64_t bits) { return bits == 0 ? -1 : std::countr_zero(bits); }
int64_t clz(uint64_t bits) { return std::countl_zero(bits); }
int64_t sflbits(int64_t bits) { return bits == 0 || bits == -1 ? -1 : clz(bits < 0 ? ~bits : bits) - 1; }

// A position wraps round (documented).
uint64_t sbitset0(uint64_t bits, int64_t position) { return bits & ~sbitset1(0, position); }
uint64_t sbitset1(uint64_t bits, int64_t position) { return bits | uint64_t{1} << (position & 63); }

int64_t conv_f322s32r(float value) { return Saturated(std::nearbyint(value)); }
int64_t conv_f322s32a(float value) { return Saturated(std::round(value)); }
int64_t conv_f322s32f(float value) { return Saturated(std::floor(value)); }
int64_t conv_f322s32c(float value) { return Saturated(std::ceil(value)); }

half conv_f322f16o(float value)
{
    const half nearest = value;
    const auto rounded = static_cast<float>(nearest);
    const int truncated = nearest.bits - (std::abs(rounded) > std::abs(value) ? 1 : 0);
    return half::FromBits(truncated | (std::islessgreater(rounded, value) ? 1 : 0));
}
