#include "model/numeric/small_float.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>

namespace cubelab {
namespace {

constexpr float INF = std::numeric_limits<float>::infinity();
constexpr float NOT_A_NUMBER = std::numeric_limits<float>::quiet_NaN();

constexpr float PowerOfTwo(int exponent)
{
    return std::bit_cast<float>(exponent < -126 ? 1U << (exponent + 149) : static_cast<uint32_t>(exponent + 127) << 23);
}

template <int MANTISSA_BITS, int BIAS>
constexpr float IeeeMagnitude(int code)
{
    const int exponent = code >> MANTISSA_BITS;
    const int significand = code % (1 << MANTISSA_BITS) + (exponent == 0 ? 0 : 1 << MANTISSA_BITS);
    return static_cast<float>(significand) * PowerOfTwo(std::max(exponent, 1) - BIAS - MANTISSA_BITS);
}

/// A prefix gives the width of the exponent, which has a sign and a hidden leading one; the mantissa has what is left.
constexpr float HiFloat8Magnitude(int code)
{
    if (code < 8) {
        return code == 0 ? 0 : PowerOfTwo(code - 23);
    }
    const int exponentBits = code >= 32 ? code / 32 + 1 : code / 16;
    const int mantissaBits = std::min(3, 5 - exponentBits);
    const int top = (1 << exponentBits) / 2;
    const int field = (code >> mantissaBits) % (1 << exponentBits);
    const int exponent = (field & top) != 0 ? -field : field | top;
    return static_cast<float>(code % (1 << mantissaBits) + (1 << mantissaBits)) * PowerOfTwo(exponent - mantissaBits);
}

struct CodedMagnitude {
    float magnitude;
    uint8_t code;
};

struct Format {
    std::array<float, 256> values{};
    /// The numbers in rising order, then the one that the overflow code would stand for if it were finite.
    std::array<CodedMagnitude, 129> ladder{};
    int numbers = 0;
    uint8_t sign;
    uint8_t nan;  // 0 if the format has neither NaN nor an overflow code

    constexpr Format(int bits, float (*magnitudeOf)(int), int overflowCode, float overflowValue, uint8_t nanCode)
        : sign(1 << (bits - 1)), nan(nanCode)
    {
        const float limit = magnitudeOf(overflowCode);
        for (int code = 0; code < sign; ++code) {
            const float magnitude = magnitudeOf(code);
            values[code] = magnitude < limit ? magnitude : code == overflowCode ? overflowValue : NOT_A_NUMBER;
            values[code | sign] = (code | sign) == nan ? NOT_A_NUMBER : -values[code];
            if (magnitude < limit) {
                ladder[numbers++] = {magnitude, static_cast<uint8_t>(code)};
            }
        }
        std::sort(ladder.begin(), ladder.begin() + numbers,
                  [](CodedMagnitude a, CodedMagnitude b) { return a.magnitude < b.magnitude; });
        ladder[numbers] = {limit, static_cast<uint8_t>(overflowCode)};
        for (int code = 2 * sign; code < 256; ++code) {
            values[code] = values[code % (2 * sign)];
        }
    }
};

constexpr Format E4M3(8, IeeeMagnitude<3, 7>, 0x7f, NOT_A_NUMBER, 0x7f);
constexpr Format E5M2(8, IeeeMagnitude<2, 15>, 0x7c, INF, 0x7f);
constexpr Format HIFLOAT8(8, HiFloat8Magnitude, 0x6f, INF, 0x80);
constexpr Format E2M1(4, IeeeMagnitude<1, 1>, 8, 0, 0);
constexpr Format E1M2(4, IeeeMagnitude<2, 1>, 8, 0, 0);

constexpr auto E8M0_VALUES = [] {
    std::array<float, 256> values{};
    for (int code = 0; code < 256; ++code) {
        values[code] = code == 255 ? NOT_A_NUMBER : PowerOfTwo(code - 127);
    }
    return values;
}();

const Format& FormatOf(DType type)
{
    switch (type) {
        case DType::Fp8E4M3: return E4M3;
        case DType::Fp8E5M2: return E5M2;
        case DType::HiFloat8: return HIFLOAT8;
        case DType::Fp4E2M1: return E2M1;
        case DType::Fp4E1M2: return E1M2;
        default: throw std::invalid_argument(std::string(Name(type)) + " is not a float of 8 or 4 bits");
    }
}

/// `fraction` is how far the magnitude lies from the number below it towards the one above.
bool RoundsAway(Rounding rounding, float fraction, bool belowIsOdd, bool negative)
{
    switch (rounding) {
        case Rounding::NearestEven: return fraction > 0.5F || (fraction == 0.5F && belowIsOdd);
        case Rounding::NearestAway: return fraction >= 0.5F;
        case Rounding::Down: return fraction > 0 && negative;
        case Rounding::Up: return fraction > 0 && !negative;
        case Rounding::Odd: return fraction > 0 && !belowIsOdd;
        case Rounding::TowardZero: break;
    }
    return false;
}

template <class Decide>
uint8_t Encode(const Format& format, float value, bool saturate, Decide roundsAway)
{
    saturate = saturate || format.nan == 0;
    if (std::isnan(value)) {
        return saturate ? 0 : format.nan;
    }
    const float magnitude = std::abs(value);
    const CodedMagnitude* overflow = &format.ladder[format.numbers];
    const CodedMagnitude* step =
        std::ranges::upper_bound(format.ladder.data(), overflow + 1, magnitude, {}, &CodedMagnitude::magnitude) - 1;
    if (step != overflow) {
        // Exact: the gaps are powers of two, and no wider than the number below them.
        const float fraction = (magnitude - step->magnitude) / (step[1].magnitude - step->magnitude);
        const bool inexact = magnitude != step->magnitude;
        step += roundsAway(inexact ? std::max(fraction, std::numeric_limits<float>::min()) : 0, step->code % 2 != 0);
    }
    const uint8_t code = (saturate && step == overflow ? step - 1 : step)->code;
    const bool hasSign = std::signbit(value) && (code != 0 || format.nan != format.sign);
    return hasSign ? code | format.sign : code;
}

/// `threshold` is a fraction of the gap. As documented, a threshold of zero moves even an exact value up.
uint8_t EncodeHybrid(float value, float threshold, bool saturate)
{
    const float magnitude = std::abs(value);
    const bool toNearest = (magnitude >= 0x1p-3F && magnitude < 0x1p4F) || magnitude < 0x1p-23F;
    return Encode(HIFLOAT8, value, saturate,
                  [&](float fraction, bool) { return fraction >= (toNearest ? 0.5F : threshold); });
}

}  // namespace

const float* SmallFloatValues(DType type)
{
    return type == DType::Fp8E8M0 ? E8M0_VALUES.data() : FormatOf(type).values.data();
}

uint8_t EncodeSmallFloat(DType type, float value, Rounding rounding, bool saturate)
{
    if (type == DType::Fp8E8M0) {
        return std::isinf(value) ? 0xfe : static_cast<uint8_t>(std::bit_cast<uint32_t>(value) >> 23);
    }
    return Encode(FormatOf(type), value, saturate, [&](float fraction, bool belowIsOdd) {
        return RoundsAway(rounding, fraction, belowIsOdd, std::signbit(value));
    });
}

uint8_t EncodeHiFloat8Hybrid(float value, bool saturate)
{
    return EncodeHybrid(value, static_cast<float>(std::bit_cast<uint32_t>(value) % (1U << 14)) * 0x1p-14F, saturate);
}

uint8_t EncodeHiFloat8Hybrid(Fp16 value, bool saturate)
{
    return EncodeHybrid(value, value.bits % 2 == 0 ? 0.25F : 0.75F, saturate);
}

uint8_t EncodeInt4(float value, Rounding rounding)
{
    const float magnitude = std::isnan(value) ? 0 : std::abs(std::clamp(value, -8.0F, 7.0F));
    const int below = static_cast<int>(magnitude);
    const int rounded = below + RoundsAway(rounding, magnitude - static_cast<float>(below), below % 2 != 0, value < 0);
    return (value < 0 ? -rounded : rounded) & 0xf;
}

}  // namespace cubelab
