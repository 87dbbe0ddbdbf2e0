// What each operation does to one lane. A 16-bit float is computed as a float, and an integer in 64 bits.
#pragma once

#include <concepts>

#include "model/chip/enum_set.h"
#include "model/execute/vector/convert.h"
#include "model/execute/vector/elementary.h"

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

/// A signed number keeps its sign bit (documented).
template <class Integer>
Integer ShiftLeft(Integer value, uint64_t by, int bits, bool isSigned)
{
    if (by > static_cast<uint64_t>(bits)) {
        return 0;
    }
    const uint64_t sign = isSigned ? UINT64_MAX << (bits - 1) : 0;
    return ((by < 64 ? static_cast<uint64_t>(value) << by : 0) & ~sign) | (value & sign);
}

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

template <class Number>
struct LaneLoop {
    Number* __restrict to;
    std::array<const Number*, 3> from;
    int64_t count;

    template <class Function>
    [[gnu::always_inline]] void operator()(Function function) const
    {
        const auto [a, b, c] = from;
        for (int64_t lane = 0; lane < count; ++lane) {
            if constexpr (std::invocable<Function, Number>) {
                to[lane] = static_cast<Number>(function(a[lane]));
            } else if constexpr (std::invocable<Function, Number, Number>) {
                to[lane] = static_cast<Number>(function(a[lane], b[lane]));
            } else {
                to[lane] = static_cast<Number>(function(a[lane], b[lane], c[lane]));
            }
        }
    }
};

template <std::floating_point N>
[[gnu::always_inline]] inline void ApplyToKind(const isa::VectorMap& map, LaneLoop<N> each)
{
    using Op = isa::VectorOp;
    switch (map.op) {
        case Op::Round: return each([&](N a) { return RoundToInteger(a, map.conversion.rounding); });
        case Op::Abs: return each([](N a) { return std::abs(a); });
        case Op::Sqrt: return each([](N a) { return std::sqrt(a); });
        case Op::Rsqrt: return each([](double a) { return 1 / std::sqrt(a); });
        case Op::Reciprocal: return each([](N a) { return 1 / a; });
        case Op::Exp: return each([](N a) { return Exp(a); });
        case Op::Ln: return each([](N a) { return Ln(a); });
        case Op::Sigmoid: return each([](N a) { return Sigmoid(a); });
        case Op::Silu: return each([](N a) { return a * Sigmoid(a); });
        case Op::Tanh: return each([](N a) { return Tanh(a); });
        case Op::Gelu: return each([](N a) { return Gelu(a); });
        case Op::Div: return each([](N a, N b) { return a / b; });
        case Op::LeakyRelu: return each([](N a, N b) { return a >= 0 ? a : a * b; });
        case Op::AbsSub: return each([](N a, N b) { return std::abs(a - b); });
        case Op::ExpSub: return each([](N a, N b) { return Exp(a - b); });
        default: __builtin_trap();
    }
}

template <std::integral N>
inline void ApplyToKind(const isa::VectorMap& map, LaneLoop<N> each)
{
    using Op = isa::VectorOp;
    constexpr EnumSet SIGNED = {DType::Int8, DType::Int16, DType::Int32, DType::Int64};
    const bool isSigned = SIGNED.Has(map.to.start.type);
    switch (map.op) {
        case Op::Abs: return each([](N a) { return Max<N>(a, 0 - static_cast<uint64_t>(a)); });
        case Op::Not: return each([](N a) { return ~a; });
        case Op::Reciprocal: return each([](N a) { return Divide<N>(1, a); });
        case Op::MulHigh: return each([](uint64_t a, uint64_t b) { return a * b >> 32; });
        case Op::Div: return each([](N a, N b) { return Divide(a, b); });
        case Op::And: return each([](N a, N b) { return a & b; });
        case Op::Or: return each([](N a, N b) { return a | b; });
        case Op::ShiftLeft: return each([&](N a, N b) { return ShiftLeft(a, b, map.to.bits, isSigned); });
        case Op::ShiftRight: return each([](N a, N b) { return ShiftRight(a, b); });
        case Op::ShiftRightRounded: return each([](N a, N b) { return ShiftRight<N>(ShiftRight<N>(2 * a, b) + 1, 1); });
        case Op::Xor: return each([](N a, N b) { return a ^ b; });
        case Op::Select: return each([](N a, N b, N c) { return c != 0 ? a : b; });
        default: __builtin_trap();
    }
}

/// Lowering has checked that the operation exists for the type.
template <class N>
[[gnu::always_inline]] inline void Apply(const isa::VectorMap& map, LaneLoop<N> each)
{
    using Op = isa::VectorOp;
    using Wrapping = std::conditional_t<std::integral<N>, uint64_t, N>;
    switch (map.op) {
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
        case Op::MulAdd: return each([](Wrapping a, Wrapping b, Wrapping c) { return a * b + c; });
        case Op::AddMul: return each([](Wrapping a, Wrapping b, Wrapping c) { return (a + b) * c; });
        default: return ApplyToKind(map, each);
    }
}

}  // namespace cubelab::vector
