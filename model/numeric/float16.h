// The two 16-bit floating-point types. They are classes, so that any C++17 compiler takes them on any host.
#pragma once

#include <cstdint>
#include <type_traits>

namespace cubelab {

/// A double that any narrower format rounds as it would `value`: bits that find no room become one sticky bit.
template <class T>
constexpr double WidenForRounding(T value)
{
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
        constexpr T LOW = (T{1} << 11) - 1;
        if (value / (T{1} << 53) != 0 && (value & LOW) != 0) {
            value = (value & ~LOW) | (LOW + 1);
        }
    }
    return static_cast<double>(value);
}

/// An IEEE-style 16-bit format. Conversion to it rounds once, to nearest even, and overflows to infinity.
template <int EXPONENT_BITS>
struct Float16 {
    static constexpr int MANTISSA_BITS = 15 - EXPONENT_BITS;
    static constexpr int BIAS = (1 << (EXPONENT_BITS - 1)) - 1;
    static constexpr uint16_t SIGN = 0x8000;
    static constexpr uint16_t INFINITE = ((1 << EXPONENT_BITS) - 1) << MANTISSA_BITS;
    static constexpr uint16_t QUIET_NAN = INFINITE | (1 << (MANTISSA_BITS - 1));

    uint16_t bits;

    Float16() = default;

    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    constexpr Float16(T value) : bits(Encode(WidenForRounding(value)))
    {
    }

    template <int OTHER>
    constexpr explicit Float16(Float16<OTHER> value) : Float16(static_cast<float>(value))
    {
    }

    static constexpr Float16 FromBits(uint16_t bits) { return __builtin_bit_cast(Float16, bits); }

    constexpr operator float() const
    {
        const uint32_t sign = static_cast<uint32_t>(bits & SIGN) << 16;
        const uint32_t widened = static_cast<uint32_t>(bits & ~SIGN) << (23 - MANTISSA_BITS);
        if (EXPONENT_BITS == 8 || (bits & INFINITE) == INFINITE) {
            return __builtin_bit_cast(float, sign | widened | (EXPONENT_BITS == 8 ? 0 : 0x7f800000U));
        }
        // Scaling by the difference of the biases also normalises subnormal numbers.
        constexpr auto SCALE = __builtin_bit_cast(float, static_cast<uint32_t>(254 - BIAS) << 23);
        return __builtin_bit_cast(float, sign | widened) * SCALE;
    }

    constexpr Float16 operator-() const { return FromBits(bits ^ SIGN); }
    constexpr Float16& operator+=(float other) { return *this = static_cast<float>(*this) + other; }
    constexpr Float16& operator-=(float other) { return *this = static_cast<float>(*this) - other; }
    constexpr Float16& operator*=(float other) { return *this = static_cast<float>(*this) * other; }
    constexpr Float16& operator/=(float other) { return *this = static_cast<float>(*this) / other; }

private:
    static constexpr uint16_t Encode(double value)
    {
        constexpr uint64_t HIDDEN_BIT = uint64_t{1} << 52;
        const auto raw = __builtin_bit_cast(uint64_t, value);
        const auto sign = static_cast<uint16_t>((raw >> 48) & SIGN);
        const int exponent = static_cast<int>((raw >> 52) & 0x7ff) - 1023 + BIAS;
        const uint64_t fraction = raw & (HIDDEN_BIT - 1);
        if (exponent > 2 * BIAS) {
            return exponent == 1024 + BIAS && fraction != 0 ? QUIET_NAN : sign | INFINITE;
        }
        const int dropped = 52 - MANTISSA_BITS + (exponent < 1 ? 1 - exponent : 0);
        if (dropped > 53) {
            return sign;
        }
        const uint64_t significand = HIDDEN_BIT | fraction;
        const uint64_t bump = (uint64_t{1} << (dropped - 1)) - 1 + ((significand >> dropped) & 1);
        // The hidden bit, and a carry out of the rounding, add themselves to the exponent.
        const uint64_t scale = static_cast<uint64_t>(exponent < 1 ? 0 : exponent - 1) << MANTISSA_BITS;
        return static_cast<uint16_t>(sign | (scale + ((significand + bump) >> dropped)));
    }
};

// Two values of one 16-bit type give that type, as on the card. Mixed operands go through float.
// clang-format off
template <int E> constexpr Float16<E> operator+(Float16<E> a, Float16<E> b) { return a += b; }
template <int E> constexpr Float16<E> operator-(Float16<E> a, Float16<E> b) { return a -= b; }
template <int E> constexpr Float16<E> operator*(Float16<E> a, Float16<E> b) { return a *= b; }
template <int E> constexpr Float16<E> operator/(Float16<E> a, Float16<E> b) { return a /= b; }
// clang-format on

using Fp16 = Float16<5>;
using Bf16 = Float16<8>;

}  // namespace cubelab
