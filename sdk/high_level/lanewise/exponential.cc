// The formulas of powers, logarithms and the hyperbolic functions.
#include <numbers>

#include "sdk/high_level/lanewise/formulas.h"

namespace cubelab::sdk::high_level::lanewise {

namespace {

using std::numbers::ln2;

/// A number with twice a float's precision.
struct Pair {
    Value high;
    Value low;
};

/// Exact, if |a| is at least |b| or is 0.
Pair SumOf(const Value& a, const Value& b)
{
    const Value sum = a + b;
    return {sum, (a - sum) + b};
}

/// Of a positive, finite number.
Pair PreciseLn(const Value& x)
{
    constexpr double ROOT_HALF_BITS = 0x3f3504f3;
    constexpr double LN2_HIGH = 0x1.62e4p-1;  // short, so that its product with an exponent is exact
    // x = 2^twos * m, with m within a factor of sqrt(2) of 1.
    const Value isSubnormal = x < 0x1p-126;
    const Value bits = As(Select(isSubnormal, x * 0x1p24, x), DType::Int32);
    const Value exponent = (bits - ROOT_HALF_BITS) >> 23;
    const Value m = As(bits - (exponent << 23), DType::Fp32);
    const Value twos = MulAdd(isSubnormal, -24, Cast(exponent, DType::Fp32));
    // ln m = 2 atanh s
    const Value above = m - 1;
    const Value divisor = m + 1;
    const Value s = above / divisor;
    const Value twice = s + s;
    const Value lostFromS = MulAdd(-s, above, above - twice) / divisor;
    const Value square = s * s;
    const Value series = FusedPolynomial(square, {2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3});
    const Value tail = MulAdd(series, square * s, MulAdd(twos, ln2 - LN2_HIGH, lostFromS * 2));
    const Pair head = SumOf(twos * LN2_HIGH, twice);
    return SumOf(head.high, head.low + tail);
}

/// Of a base that is not negative.
Value PositivePower(const Inputs& in, const Value& base, const Value& y)
{
    if (!in.isPrecise) {
        return Exp(y * Ln(base));
    }
    in.recipe.KeepSubnormals();
    const Value plainExponent = y * Ln(base);
    const Pair ln = PreciseLn(base);
    const Value exponent = y * ln.high;
    const Value lost = MulAdd(y, ln.low, MulAdd(y, ln.high, -exponent));
    const Value isInRange = Abs(plainExponent) < 128;
    const Value rough = Exp(Select(isInRange, exponent, plainExponent));
    return MulAdd(Min(rough, std::numeric_limits<float>::max()), Select(isInRange, lost, 0), rough);
}

/// With the special cases of C's pow.
Value FloatPower(const Inputs& in)
{
    const Value x = Filled(in.a);
    const Value y = Filled(in.b);
    const Value base = Abs(x);
    const Value magnitude = PositivePower(in, base, y);
    const Value halfY = y * 0.5;
    const Value isOdd = Abs(halfY - Rounded(halfY)) == 0.5;
    const Value power = Select(isOdd, WithSignOf(x, magnitude), magnitude);
    const Value isComplex = Both(Both(x<0, x> - INFINITE), Rounded(y) != y);
    const Value checked = Select(isComplex, NOT_A_NUMBER, power);
    const Value isOne = Either(Either(y == 0, x == 1), Both(base == 1, Abs(y) == INFINITE));
    return Select(isOne, 1, checked);
}

/// By squaring. The result wraps, and that of a negative exponent is cut towards 0.
Value IntegerPower(const Inputs& in)
{
    const bool isSigned = in.a.type != vector::UnsignedLike(in.a.type);
    const bool isKnown = in.b.IsScalar() && in.b.number >= 0;
    const int bits =
        isKnown ? std::bit_width(static_cast<uint64_t>(in.b.number)) : Bits(in.a.type) - (isSigned ? 1 : 0);
    const Value x = Filled(in.a);
    const Value y = Filled(in.b);
    Value square = x;
    Value power = Select(y & 1, x, 1);
    for (int bit = 1; bit < bits; ++bit) {
        square = square * square;
        power = Select(y & std::ldexp(1.0, bit), power * square, power);
    }
    return isSigned && !isKnown ? Select(Both(y < 0, Abs(x) != 1), 0, power) : power;
}

}  // namespace

/// exp(floor x) times a Taylor series of the rest.
Value ExpOf(const Inputs& in)
{
    const Value whole = Rounded(in.a, Rounding::Down);
    // Only dav-3510 sees to an infinite source.
    const Value rest = in.HasRegisters() ? Select(Abs(in.a) == INFINITE, 0, in.a - whole) : in.a - whole;
    const Value scale = Exp(whole);
    Value term = rest;
    Value sum = rest + 1;
    for (uint32_t order = 2; order <= in.steps; ++order) {
        term = term * rest * (1.0 / order);
        sum = sum + term;
    }
    return sum * scale;
}

Value LogOf(const Inputs& in) { return Ln(in.a); }
Value Log2Of(const Inputs& in) { return Ln(in.a) * std::numbers::log2e; }
Value Log10Of(const Inputs& in) { return Ln(in.a) * std::numbers::log10e; }
Value PowerOf(const Inputs& in) { return IsFloat(in.a.type) ? FloatPower(in) : IntegerPower(in); }

// Halving in the exponent keeps the largest results finite.
Value SinhOf(const Inputs& in)
{
    const Value rising = Exp(in.a - ln2);
    return rising - (in.HasRegisters() ? 0.25 / rising : Exp(-in.a - ln2));
}

Value CoshOf(const Inputs& in)
{
    const Value rising = Exp(in.a - ln2);
    return rising + 0.25 / rising;
}

Value TanhOf(const Inputs& in)
{
    const Value& x = in.a;
    if (!in.isPrecise) {
        // Beyond 8.8 a float has no more to show.
        const Value power = Exp(Clipped(x, 8.8) * 2);
        const Value below = power - 1;
        return below / (power + 1);
    }
    const Value square = x * x;
    const Value near =
        MulAdd(FusedPolynomial(square, {0.0157296831, -0.0523029624, 0.133152977, -0.333327681}) * square, x, x);
    const Value size = Abs(x);
    return Select(size < 0.55, near, WithSignOf(x, 1 - 2 / (Exp(size * 2) + 1)));
}

Value AsinhOf(const Inputs& in) { return WithSignOf(in.a, Ln(Sqrt(in.a * in.a + 1) + Abs(in.a))); }
Value AcoshOf(const Inputs& in) { return Ln(Sqrt(in.a * in.a - 1) + in.a); }
Value AtanhOf(const Inputs& in) { return Ln((in.a + 1) / (1 - in.a)) * 0.5; }

}  // namespace cubelab::sdk::high_level::lanewise
