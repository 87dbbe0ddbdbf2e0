// The formulas of roundings, remainders, bounds, and the calls on bits and truth values.
#include "sdk/high_level/lanewise/formulas.h"

namespace cubelab::sdk::high_level::lanewise {

namespace {

/// Exact. Each round takes away a multiple of the divisor that is 24 bits shorter than that of the round before.
Value ExactRemainder(const Inputs& in)
{
    constexpr int ROUND_BITS = 24;
    constexpr int LARGEST_FACTOR_BITS = 120;
    in.recipe.KeepSubnormals();
    const Value divisor = Abs(in.b);
    Value rest = Abs(in.a);
    for (int bits = ROUND_BITS * static_cast<int>(in.steps - 1); bits >= 0; bits -= ROUND_BITS) {
        Value step = divisor;
        for (int left = bits; left > 0; left -= LARGEST_FACTOR_BITS) {
            step = step * std::ldexp(1.0, std::min(left, LARGEST_FACTOR_BITS));
        }
        // A step that has overflowed is taken 0 times.
        const Value times = -Rounded(rest / step);
        rest = MulAdd(times, Min(step, std::numeric_limits<float>::max()), rest);
    }
    return WithSignOf(in.a, Select(rest < 0, rest + divisor, rest));
}

}  // namespace

Value FloorOf(const Inputs& in) { return Rounded(in.a, Rounding::Down); }
Value CeilOf(const Inputs& in) { return Rounded(in.a, Rounding::Up); }
Value TruncOf(const Inputs& in) { return Rounded(in.a, Rounding::TowardZero); }
Value RoundOf(const Inputs& in) { return Rounded(in.a); }
Value RintOf(const Inputs& in) { return Rounded(in.a); }
Value FracOf(const Inputs& in) { return in.a - TruncOf(in); }

Value FmodOf(const Inputs& in)
{
    if (in.isPrecise) {
        return ExactRemainder(in);
    }
    const Value times = Rounded(in.a / in.b, Rounding::TowardZero);
    if (!in.HasRegisters()) {
        return in.a - times * in.b;
    }
    const Value divisor = Abs(in.b);
    const Value staysWhole = Either(Both(divisor == INFINITE, Abs(in.a) < INFINITE), Both(in.a == 0, divisor > 0));
    return Select(staysWhole, in.a, MulAdd(times, -in.b, in.a));
}

Value FmaOf(const Inputs& in) { return MulAdd(in.a, in.b, in.c); }
Value AxpyOf(const Inputs& in) { return MulAdd(in.a, in.b, in.c); }

/// A power of 2 first brings the squares into range.
Value HypotOf(const Inputs& in)
{
    in.recipe.KeepSubnormals();
    const Value a = Abs(in.a);
    const Value b = Abs(in.b);
    const Value larger = Max(a, b);
    const Value scale = Select(larger > 0x1p50, 0x1p-80, Select(larger < 0x1p-50, 0x1p100, 1));
    const Value x = larger * scale;
    const Value y = Min(a, b) * scale;
    return Select(Either(a == INFINITE, b == INFINITE), INFINITE, Sqrt(MulAdd(x, x, y * y)) / scale);
}

Value SignOf(const Inputs& in) { return Select(in.a > 0, 1, Select(in.a < 0, -1, 0)); }
Value ClampOf(const Inputs& in) { return Min(Max(in.a, in.b), in.c); }
Value ClampMaxOf(const Inputs& in) { return Min(in.a, in.b); }
Value ClampMinOf(const Inputs& in) { return Max(in.a, in.b); }

Value XorOf(const Inputs& in)
{
    if (in.HasRegisters()) {
        return in.a ^ in.b;
    }
    const Value notBoth = ~(in.a & in.b);
    return notBoth & (in.a | in.b);
}

Value BitwiseAndOf(const Inputs& in) { return in.a & in.b; }
Value BitwiseOrOf(const Inputs& in) { return in.a | in.b; }
Value BitwiseXorOf(const Inputs& in) { return in.a ^ in.b; }
Value BitwiseNotOf(const Inputs& in) { return ~in.a; }

Value LogicalAndOf(const Inputs& in) { return Both(in.a != 0, in.b != 0); }
Value LogicalAndsOf(const Inputs& in) { return LogicalAndOf(in); }
Value LogicalOrOf(const Inputs& in) { return Either(in.a != 0, in.b != 0); }
Value LogicalOrsOf(const Inputs& in) { return LogicalOrOf(in); }
Value LogicalXorOf(const Inputs& in) { return (in.a != 0) != (in.b != 0); }
Value LogicalNotOf(const Inputs& in) { return in.a == 0; }

Value IsNanOf(const Inputs& in) { return in.a != in.a; }
Value IsInfOf(const Inputs& in) { return Abs(in.a) == INFINITE; }
Value IsFiniteOf(const Inputs& in) { return Abs(in.a) < INFINITE; }
Value WhereOf(const Inputs& in) { return Select(in.c, in.a, in.b); }

}  // namespace cubelab::sdk::high_level::lanewise
