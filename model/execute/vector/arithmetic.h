// What each operation does to one lane. A 16-bit float is computed as a float, and an integer in 64 bits.
#pragma once

#include <concepts>

#include "model/execute/vector/convert.h"
#include "model/execute/vector/elementary.h"

// A file that wants the loops vectorised says how.
#ifndef CUBELAB_LANE_LOOP
#define CUBELAB_LANE_LOOP
#endif

namespace cubelab::vector {

/// A NaN wins, and +0 is above -0.
template <class Number>
[[gnu::always_inline]] inline Number Max(Number a, Number b)
{
    if constexpr (std::floating_point<Number>) {
        return a > b || std::isnan(a) || (a == b && std::signbit(b)) ? a : b;
    }
    return a > b ? a : b;
}

template <class Number>
[[gnu::always_inline]] inline Number Min(Number a, Number b)
{
    if constexpr (std::floating_point<Number>) {
        return -Max(-a, -b);
    }
    return a < b ? a : b;
}

/// The sign bit is shifted out like any other (observed; the reference says that it stays).
inline uint64_t ShiftLeft(uint64_t value, uint64_t by) { return by < 64 ? value << by : 0; }

template <class Integer>
Integer ShiftRight(Integer value, uint64_t by)
{
    return by < 64 ? value >> by : value >> 63 >> 1;
}

/// Dividing by 0 gives all ones (assumed).
template <class Integer>
Integer Divide(Integer a, Integer b)
{
    const bool negates = std::is_signed_v<Integer> && b == static_cast<Integer>(-1);
    return b == 0 ? ~Integer{0} : negates ? 0 - static_cast<uint64_t>(a) : a / b;
}

/// `to` may be an input. Every NaN becomes the positive quiet one, since hosts disagree on the NaNs that they make.
template <class Number>
struct LaneLoop {
    Number* to;
    std::array<const Number*, 3> from;
    int64_t count;

    template <class Function>
    [[gnu::always_inline]] void operator()(Function function) const
    {
        const auto [a, b, c] = from;
        CUBELAB_LANE_LOOP
        for (int64_t lane = 0; lane < count; ++lane) {
            Number result;
            if constexpr (std::invocable<Function, Number>) {
                result = static_cast<Number>(function(a[lane]));
            } else if constexpr (std::invocable<Function, Number, Number>) {
                result = static_cast<Number>(function(a[lane], b[lane]));
            } else {
                result = static_cast<Number>(function(a[lane], b[lane], c[lane]));
            }
            to[lane] =
                std::floating_point<Number> && std::isnan(result) ? std::numeric_limits<Number>::quiet_NaN() : result;
        }
    }
};

/// a * b + c with an inexact result rounded to odd, so that narrowing it to 16 bits is as good as rounding once.
[[gnu::always_inline]] inline float MulAddToOdd(float a, float b, float c)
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

template <std::floating_point N>
[[gnu::always_inline]] inline void ApplyToKind(const isa::Formula& formula, LaneLoop<N> each)
{
    using Op = isa::VectorOp;
    // The least float that rounds to a normal number of the type.
    const N least = !formula.flushes ? 0 : formula.to == DType::Fp16 ? 0x1.ffcp-15F : 0x1p-126F;
    const auto flushed = [least](N a) { return std::abs(a) < least ? std::copysign(N{0}, a) : a; };
    switch (formula.op) {
        case Op::Round: return each([&](N a) { return RoundToInteger(a, formula.conversion.rounding); });
        case Op::Abs: return each([](N a) { return std::abs(a); });
        case Op::Sqrt: return each([=](N a) { return std::sqrt(flushed(a)); });
        case Op::Rsqrt: return each([=](N a) { return 1 / std::sqrt(double{flushed(a)}); });
        case Op::Reciprocal: return each([=](N a) { return flushed(1 / flushed(a)); });
        case Op::Exp:
            return each([=](N a) {
                const N power = Exp(a);  // has no sign to keep
                return power < least ? 0 : power;
            });
        case Op::Ln: return each([=](N a) { return Ln(flushed(a)); });
        case Op::Log2: return each([=](N a) { return Ln(flushed(a)) * std::numbers::log2e; });
        case Op::Log10: return each([=](N a) { return Ln(flushed(a)) * std::numbers::log10e; });
        case Op::Sigmoid: return each([](N a) { return Gated(1, a); });
        case Op::Silu: return each([](N a) { return Gated(a, a); });
        case Op::Tanh: return each([](N a) { return Tanh(a); });
        case Op::FasterGelu: return each([](N a) { return FasterGelu(a); });
        case Op::Gelu: return each([](N a) { return Gelu(a); });
        case Op::Div:
            return formula.flushes ? each([=](N a, N b) { return flushed(flushed(a) / flushed(b)); })
                                   : each([](N a, N b) { return a / b; });
        case Op::LeakyRelu: return each([](N a, N b) { return a >= 0 ? a : a * b; });
        case Op::AbsSub: return each([](N a, N b) { return std::abs(a - b); });
        case Op::MulAdd:
            return formula.to == DType::Fp32 ? each([](N a, N b, N c) { return std::fma(a, b, c); })
                                             : each([](N a, N b, N c) { return MulAddToOdd(a, b, c); });
        case Op::MulThenAdd: return each([](N product, N /*b*/, N c) { return product + c; });
        case Op::ExpSub: return each([](N a, N b) { return Exp(a - b); });
        default: __builtin_trap();
    }
}

template <std::integral N>
inline void ApplyToKind(const isa::Formula& formula, LaneLoop<N> each)
{
    using Op = isa::VectorOp;
    switch (formula.op) {
        case Op::Abs: return each([](N a) { return Max<N>(a, 0 - static_cast<uint64_t>(a)); });
        case Op::Not: return each([](N a) { return ~a; });
        case Op::Reciprocal: return each([](N a) { return Divide<N>(1, a); });
        case Op::Div: return each([](N a, N b) { return Divide(a, b); });
        case Op::And: return each([](N a, N b) { return a & b; });
        case Op::Or: return each([](N a, N b) { return a | b; });
        case Op::ShiftLeft: return each([](N a, N b) { return ShiftLeft(a, b); });
        case Op::ShiftRight: return each([](N a, N b) { return ShiftRight(a, b); });
        case Op::ShiftRightRounded: return each([](N a, N b) { return ShiftRight<N>(ShiftRight<N>(2 * a, b) + 1, 1); });
        case Op::Xor: return each([](N a, N b) { return a ^ b; });
        case Op::MulAdd: return each([](uint64_t a, uint64_t b, uint64_t c) { return a * b + c; });
        case Op::Select: return each([](N a, N b, N c) { return c != 0 ? a : b; });
        default: __builtin_trap();
    }
}

template <class N>
[[gnu::always_inline]] inline void ApplyOp(const isa::Formula& formula, LaneLoop<N> each)
{
    using Op = isa::VectorOp;
    using Wrapping = std::conditional_t<std::integral<N>, uint64_t, N>;
    switch (formula.op) {
        case Op::Move: return each([](N a) { return a; });
        case Op::Negate: return each([](Wrapping a) { return -a; });
        case Op::AddLaneNumber:
        case Op::Add: return each([](Wrapping a, Wrapping b) { return a + b; });
        case Op::Sub: return each([](Wrapping a, Wrapping b) { return a - b; });
        case Op::Mul: return each([](Wrapping a, Wrapping b) { return a * b; });
        case Op::Max: return each([](N a, N b) { return Max(a, b); });
        case Op::Min: return each([](N a, N b) { return Min(a, b); });
        case Op::Less: return each([](N a, N b) { return a < b; });
        case Op::Greater: return each([](N a, N b) { return a > b; });
        case Op::Equal: return each([](N a, N b) { return a == b; });
        case Op::LessEqual: return each([](N a, N b) { return a <= b; });
        case Op::GreaterEqual: return each([](N a, N b) { return a >= b; });
        case Op::NotEqual: return each([](N a, N b) { return a != b; });
        default: return ApplyToKind(formula, each);
    }
}

/// Lowering has checked that the operation exists for the type.
template <class N>
[[gnu::always_inline]] inline void Apply(const isa::Formula& formula, LaneLoop<N> each)
{
    ApplyOp(formula, each);
    if (formula.relu) {
        LaneLoop<N>{each.to, {each.to}, each.count}([](N a) { return a <= 0 ? 0 : a; });
    }
}

}  // namespace cubelab::vector
