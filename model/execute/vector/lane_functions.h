// What each opcode of model/isa/vector_table.h does to one lane. A 16-bit float arrives as a float, and an integer in
// 64 bits. Subnormal numbers, ReLU, NaN's encoding and the result's type are seen to around these.
#pragma once

#include <concepts>

#include "model/execute/vector/convert.h"
#include "model/execute/vector/elementary.h"

// A loop is vectorised only if all of its body is inlined.
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)

namespace cubelab::vector::lane {

/// Integers wrap.
template <class N>
using Wrapping = std::conditional_t<std::integral<N>, uint64_t, N>;

// clang-format off
template <class N> N Move(N a) { return a; }
template <class N> N Neg(N a) { return -Wrapping<N>(a); }
template <class N> N Add(N a, N b) { return Wrapping<N>(a) + Wrapping<N>(b); }
template <class N> N Sub(N a, N b) { return Wrapping<N>(a) - Wrapping<N>(b); }
template <class N> N Mul(N a, N b) { return Wrapping<N>(a) * Wrapping<N>(b); }
template <class N> N AddLaneNumber(N a, N number) { return Add(a, number); }

template <class N> bool Less(N a, N b) { return a < b; }
template <class N> bool Greater(N a, N b) { return a > b; }
template <class N> bool Equal(N a, N b) { return a == b; }
template <class N> bool LessEqual(N a, N b) { return a <= b; }
template <class N> bool GreaterEqual(N a, N b) { return a >= b; }
template <class N> bool NotEqual(N a, N b) { return a != b; }

// A NaN wins, and +0 is above -0.
template <std::floating_point N> N Max(N a, N b) { return a > b || std::isnan(a) || (a == b && std::signbit(b)) ? a : b; }
template <std::floating_point N> N Min(N a, N b) { return -Max(-a, -b); }
template <std::integral N> N Max(N a, N b) { return a > b ? a : b; }
template <std::integral N> N Min(N a, N b) { return a < b ? a : b; }

template <std::floating_point N> N Abs(N a) { return std::abs(a); }
template <std::integral N> N Abs(N a) { return Max(a, Neg(a)); }
template <class N> N AbsSub(N a, N b) { return Abs(Sub(a, b)); }

template <std::floating_point N> N Div(N a, N b) { return a / b; }
/// Dividing by 0 gives all ones (assumed).
template <std::integral N> N Div(N a, N b) { return b == 0 ? ~N{0} : std::is_signed_v<N> && b == N(-1) ? Neg(a) : a / b; }
template <class N> N Reciprocal(N a) { return Div(N{1}, a); }

template <std::floating_point N> N Round(N a, Rounding rounding) { return RoundToInteger(a, rounding); }
template <std::floating_point N> N Sqrt(N a) { return std::sqrt(a); }
template <std::floating_point N> N Rsqrt(N a) { return 1 / std::sqrt(double{a}); }
template <std::floating_point N> N Exp(N a) { return vector::Exp(a); }
template <std::floating_point N> N ExpSub(N a, N b) { return vector::Exp(a - b); }
template <std::floating_point N> N Ln(N a) { return vector::Ln(a); }
template <std::floating_point N> N Log2(N a) { return vector::Ln(a) * std::numbers::log2e; }
template <std::floating_point N> N Log10(N a) { return vector::Ln(a) * std::numbers::log10e; }
template <std::floating_point N> N Prelu(N a, N b) { return a >= 0 ? a : a * b; }

template <std::integral N> N Not(N a) { return ~a; }
template <std::integral N> N And(N a, N b) { return a & b; }
template <std::integral N> N Or(N a, N b) { return a | b; }
template <std::integral N> N Xor(N a, N b) { return a ^ b; }
template <std::integral N> N Select(N a, N b, N choosesA) { return choosesA != 0 ? a : b; }

/// The sign bit is shifted out like any other (observed; the reference says that it stays).
template <std::integral N> N ShiftLeft(N a, N by) { return uint64_t(by) < 64 ? uint64_t(a) << by : 0; }
template <std::integral N> N ShiftRight(N a, N by) { return uint64_t(by) < 64 ? a >> by : a >> 63 >> 1; }
template <std::integral N> N ShiftRightRounded(N a, N by) { return ShiftRight<N>(ShiftRight<N>(2 * a, by) + 1, 1); }

template <std::floating_point N> N MulAdd(N a, N b, N c) { return std::fma(a, b, c); }
template <std::integral N> N MulAdd(N a, N b, N c) { return Add(Mul(a, b), c); }
/// The product has been rounded to the result's type, and comes in the place of a.
template <std::floating_point N> N MulThenAdd(N product, N /*b*/, N c) { return product + c; }
// clang-format on

/// The high half of the product of two 32-bit integers.
template <std::integral N>
N HighProduct(N a, N b)
{
    return Mul(a, b) >> 32;
}

/// An int16_t becomes a byte. `word` has a scale with ten bits of mantissa, an offset of nine bits from bit 37 on, and
/// in bit 46 whether the byte is signed (documented). The product is limited to nine bits first (observed).
template <std::integral N>
N Requantise(N a, N word)
{
    const float product = static_cast<float>(a) * std::bit_cast<float>(static_cast<uint32_t>(word) & 0xffffe000);
    const auto scaled =
        static_cast<int64_t>(std::isnan(product) ? 0 : std::clamp(std::nearbyint(product), -256.F, 255.F));
    const int64_t offset = static_cast<int64_t>((word >> 37 & 0x1ff) ^ 0x100) - 0x100;
    const int64_t least = (word >> 46 & 1) != 0 ? -128 : 0;
    return std::clamp(scaled + offset, least, least + 255);
}

/// `a` and `b` have the bits of int32_t, so that they are added before anything is rounded.
template <std::floating_point N>
N ScaledSum(N a, N b, N scale)
{
    return static_cast<float>(static_cast<int32_t>(std::bit_cast<uint32_t>(a) + std::bit_cast<uint32_t>(b))) * scale;
}

/// a * b + c with an inexact result rounded to odd, so that narrowing it to 16 bits is as good as rounding once.
template <std::floating_point N>
N MulAddToOdd(N a, N b, N c)
{
    const double product = double{a} * b;
    const double sum = product + c;
    const double ofC = sum - product;
    const auto nearest = static_cast<float>(sum);
    const double lost = (sum - nearest) + ((product - (sum - ofC)) + (c - ofC));
    const auto bits = std::bit_cast<uint32_t>(nearest);
    const uint32_t truncated = bits - ((lost < 0) != std::signbit(nearest) ? 1 : 0);
    return std::bit_cast<float>(std::abs(lost) > 0 ? truncated | 1 : bits);
}

}  // namespace cubelab::vector::lane

#pragma clang attribute pop
