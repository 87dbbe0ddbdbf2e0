#include "tools/data/codebook.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace cubelab::data {
namespace {

float Minifloat(int magnitude, int mantissaBits, int bias)
{
    const int exponent = magnitude >> mantissaBits;
    const int mantissa = magnitude - (exponent << mantissaBits);
    return std::ldexp(mantissa + (exponent > 0 ? 1 << mantissaBits : 0), std::max(exponent, 1) - bias - mantissaBits);
}

/// A prefix says how many of the remaining bits are exponent. The exponent has a sign, and a leading 1 that is hidden.
float HiFloat8(int magnitude)
{
    if (magnitude < 8) {
        return magnitude == 0 ? 0 : std::ldexp(1.0F, magnitude - 23);
    }
    if (magnitude < 16) {
        return magnitude / 8.0F;
    }
    const int exponentBits = magnitude < 32 ? 1 : 1 + (magnitude >> 5);
    const int mantissaBits = std::min(5 - exponentBits, 3);
    const int leading = 1 << (exponentBits - 1);
    const int field = magnitude >> mantissaBits;
    const int exponent = (leading | (field & (leading - 1))) * ((field & leading) != 0 ? -1 : 1);
    const int significand = 1 << mantissaBits | (magnitude & ((1 << mantissaBits) - 1));
    return magnitude == 0x6f ? INFINITY : std::ldexp(significand, exponent - mantissaBits);
}

float Decode(DType type, int code)
{
    const int signBit = 1 << (Bits(type) - 1);
    const int magnitude = code & (signBit - 1);
    const float sign = (code & signBit) != 0 ? -1 : 1;
    switch (type) {
        case DType::Int4: return magnitude - (code & signBit);
        case DType::Fp8E4M3: return magnitude == 0x7f ? NAN : sign * Minifloat(magnitude, 3, 7);
        case DType::Fp8E5M2:
            return magnitude > 0x7c ? NAN : sign * (magnitude == 0x7c ? INFINITY : Minifloat(magnitude, 2, 15));
        case DType::Fp8E8M0: return code == 0xff ? NAN : std::ldexp(1.0F, code - 127);
        case DType::HiFloat8: return code == 0x80 ? NAN : sign * HiFloat8(magnitude);
        case DType::Fp4E2M1: return sign * Minifloat(magnitude, 1, 1);
        default: return sign * Minifloat(magnitude, 2, 1);
    }
}

}  // namespace

const Codebook& Codebook::Of(DType type)
{
    static const auto BOOKS = [] {
        std::map<DType, Codebook> books;
        for (size_t i = 0; i < std::size(DTYPES); ++i) {
            if (const auto each = static_cast<DType>(i); HasCodebook(each)) {
                books.emplace(each, Codebook(each));
            }
        }
        return books;
    }();
    return BOOKS.at(type);
}

Codebook::Codebook(DType type) : type_(type)
{
    for (int code = 0; code < std::ssize(values_); ++code) {
        values_[code] = Decode(type, code);
        if (code >> Bits(type) == 0 && std::isfinite(values_[code]) && !std::signbit(values_[code])) {
            ascending_.push_back({values_[code], INFINITY, static_cast<uint8_t>(code)});
        }
    }
    std::ranges::sort(ascending_, {}, &CodedValue::value);
    for (size_t i = 1; i < ascending_.size(); ++i) {
        ascending_[i - 1].upTo = ascending_[i - 1].value / 2 + ascending_[i].value / 2;
    }
}

uint8_t Codebook::Nearest(double value) const
{
    if (type_ == DType::Int4) {
        return std::lrint(std::clamp(value, -8.0, 7.0)) & 0xf;
    }
    const double magnitude = std::min<double>(std::abs(value), Largest());
    const CodedValue* step = ascending_.data();
    for (size_t count = ascending_.size(); count > 1; count -= count / 2) {
        step += step[count / 2 - 1].upTo < magnitude ? count / 2 : 0;
    }
    const bool tiesAway = type_ == DType::HiFloat8 || type_ == DType::Fp8E8M0;
    step += magnitude == step->upTo && (tiesAway || step->code % 2 == 1) ? 1 : 0;
    const bool unsignedZero = type_ == DType::HiFloat8 && step->code == 0;
    const bool negative = std::signbit(value) && !unsignedZero && type_ != DType::Fp8E8M0;
    return step->code | (negative ? 1 << (Bits(type_) - 1) : 0);
}

int Codebook::Encode(double value) const
{
    if (!std::isfinite(value)) {
        return Find(value);
    }
    const uint8_t code = Nearest(value);
    if (type_ == DType::Int4) {
        return values_[code] == value ? code : -1;
    }
    const double lastGap = Largest() - ascending_.end()[-2].value;
    return std::abs(value) > Largest() + lastGap / 2 || (type_ == DType::Fp8E8M0 && value <= 0) ? -1 : code;
}

int Codebook::Find(float value) const
{
    const auto* found = std::ranges::find_if(
        values_, [&](float each) { return each == value || (std::isnan(each) && std::isnan(value)); });
    return found == values_.end() ? -1 : found - values_.begin();
}

}  // namespace cubelab::data
