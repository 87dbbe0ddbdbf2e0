#include "model/execute/vector/convert.h"

#include <limits>
#include <utility>

#include "model/execute/element.h"
#include "model/numeric/small_float.h"

namespace cubelab::vector {
namespace {

/// Calls `visit` with a value of the type that holds one element.
template <class Visit>
void WithType(DType type, Visit visit)
{
    switch (type) {
        case DType::Int4:
        case DType::Int8: return visit(int8_t{});
        case DType::Int16: return visit(int16_t{});
        case DType::Uint16: return visit(uint16_t{});
        case DType::Int32: return visit(int32_t{});
        case DType::Uint32: return visit(uint32_t{});
        case DType::Int64: return visit(int64_t{});
        case DType::Uint64: return visit(uint64_t{});
        case DType::Fp16: return visit(Fp16{});
        case DType::Bf16: return visit(Bf16{});
        case DType::Fp32: return visit(float{});
        default: return visit(uint8_t{});
    }
}

struct FloatFormat {
    int mantissaBits;
    int maxExponent;

    double Largest() const { return std::ldexp(2 - std::ldexp(1.0, -mantissaBits), maxExponent); }
};

template <class Element>
constexpr FloatFormat FormatOf()
{
    if constexpr (std::is_floating_point_v<Element>) {
        return {std::numeric_limits<Element>::digits - 1, std::numeric_limits<Element>::max_exponent - 1};
    } else {
        return {Element::MANTISSA_BITS, Element::BIAS};
    }
}

double RoundToFormat(double value, FloatFormat format, Rounding rounding)
{
    if (value == 0 || !std::isfinite(value)) {
        return value;
    }
    const int unit = std::max(std::ilogb(value), 1 - format.maxExponent) - format.mantissaBits;
    const double rounded = std::ldexp(RoundToInteger(std::ldexp(value, -unit), rounding), unit);
    const bool staysFinite = rounding == Rounding::TowardZero || rounding == Rounding::Odd ||
                             rounding == (value > 0 ? Rounding::Down : Rounding::Up);
    return staysFinite && std::abs(rounded) > format.Largest() ? std::copysign(format.Largest(), value) : rounded;
}

template <class Element, class Number>
Element ToFloat(Number value, const Encoding& encoding)
{
    if constexpr (std::is_floating_point_v<Number>) {
        value = std::isnan(value) ? std::numeric_limits<Number>::quiet_NaN() : value;
    }
    const double wide = WidenForRounding(value);
    const auto element = static_cast<Element>(encoding.rounding == Rounding::NearestEven
                                                  ? wide
                                                  : RoundToFormat(wide, FormatOf<Element>(), encoding.rounding));
    if constexpr (!std::is_floating_point_v<Element>) {
        const int magnitude = element.bits & ~Element::SIGN;
        if (encoding.saturatesFloats && magnitude >= Element::INFINITE) {
            return Element::FromBits(magnitude == Element::INFINITE ? element.bits - 1 : 0);
        }
    }
    return element;
}

template <class Element, class Number>
Element ToInteger(Number value, const Encoding& encoding)
{
    const bool isInt4 = encoding.type == DType::Int4;
    const Element low = isInt4 ? static_cast<Element>(-8) : std::numeric_limits<Element>::min();
    const Element high = isInt4 ? 7 : std::numeric_limits<Element>::max();
    if constexpr (std::is_floating_point_v<Number>) {
        const Number whole = std::isnan(value) ? 0 : RoundToInteger(value, encoding.rounding);
        if (encoding.wrapsIntegers && std::isfinite(whole)) {
            // A float beyond 2^87 has nothing in its low 64 bits.
            return std::abs(whole) < 0x1p100 ? static_cast<Element>(static_cast<__int128>(whole)) : 0;
        }
        return whole <= static_cast<Number>(low)    ? low
               : whole >= static_cast<Number>(high) ? high
                                                    : static_cast<Element>(whole);
    } else if (encoding.wrapsIntegers) {
        return static_cast<Element>(value);
    } else {
        return std::cmp_less(value, low) ? low : std::cmp_greater(value, high) ? high : static_cast<Element>(value);
    }
}

std::byte ToSmallFloat(float value, const Encoding& encoding)
{
    if (!encoding.isHybrid) {
        return std::byte{EncodeSmallFloat(encoding.type, value, encoding.rounding, encoding.saturatesFloats)};
    }
    return std::byte{encoding.source == DType::Fp16 ? EncodeHiFloat8Hybrid(Fp16(value), encoding.saturatesFloats)
                                                    : EncodeHiFloat8Hybrid(value, encoding.saturatesFloats)};
}

}  // namespace

template <class Number>
void Decode(DType type, const std::byte* from, Number* to, int64_t count)
{
    if (type == DType::Int4) {
        std::transform(from, from + count, to, [](std::byte nibble) { return (static_cast<int>(nibble) ^ 8) - 8; });
        return;
    }
    if (IsSmallFloat(type)) {
        const float* values = SmallFloatValues(type);
        std::transform(from, from + count, to, [&](std::byte code) { return values[static_cast<int>(code)]; });
        return;
    }
    WithType(type, [=]<class Element>(Element) {
        for (int64_t index = 0; index < count; ++index) {
            to[index] = static_cast<Number>(LoadElement<Element>(from + index * sizeof(Element)));
        }
    });
}

template <class Number>
void Encode(const Encoding& encoding, const Number* from, std::byte* to, int64_t count)
{
    if (IsSmallFloat(encoding.type)) {
        std::transform(from, from + count, to, [&](Number value) { return ToSmallFloat(value, encoding); });
        return;
    }
    WithType(encoding.type, [=]<class Element>(Element) {
        for (int64_t index = 0; index < count; ++index) {
            if constexpr (std::is_integral_v<Element>) {
                StoreElement(to + index * sizeof(Element), ToInteger<Element>(from[index], encoding));
            } else {
                StoreElement(to + index * sizeof(Element), ToFloat<Element>(from[index], encoding));
            }
        }
    });
}

template void Decode(DType, const std::byte*, float*, int64_t);
template void Decode(DType, const std::byte*, int64_t*, int64_t);
template void Decode(DType, const std::byte*, uint64_t*, int64_t);
template void Encode(const Encoding&, const float*, std::byte*, int64_t);
template void Encode(const Encoding&, const int64_t*, std::byte*, int64_t);
template void Encode(const Encoding&, const uint64_t*, std::byte*, int64_t);

}  // namespace cubelab::vector
