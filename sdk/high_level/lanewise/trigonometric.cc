// The formulas of the trigonometric functions and their inverses.
#include <numbers>

#include "sdk/high_level/lanewise/formulas.h"

namespace cubelab::sdk::high_level::lanewise {

namespace {

using std::numbers::pi;

/// sin(x), or with `isCosine` sin(x + pi / 2), for |x| up to 65504.
Value Sine(const Value& x, bool isCosine)
{
    // The first three have 8 bits, so their multiples are exact.
    constexpr double PI_PARTS[] = {0x1.92p1, 0x1.fap-11, 0x1.54p-19, pi - 0x1.92p1 - 0x1.fap-11 - 0x1.54p-19};
    const Value ratio = x * std::numbers::inv_pi;
    const Value halfTurns = Rounded(isCosine ? ratio + 0.5 : ratio);
    const Value multiple = isCosine ? halfTurns - 0.5 : halfTurns;
    Value angle = x;
    for (const double part : PI_PARTS) {
        angle = angle - multiple * part;
    }
    const Value sign = (Rounded(halfTurns * 0.5, Rounding::Down) * 2 - halfTurns) * 2 + 1;
    return SmallSine(angle) * sign;
}

/// The fraction of a turn that any size of angle leaves, in units of 2^-64. Of 1 / (2 pi), only the 96 bits that the
/// angle's exponent brings behind the point count (Payne and Hanek).
Value FractionOfTurn(const Value& size)
{
    constexpr uint64_t TURNS_PER_RADIAN[] = {0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410};
    const Value bits = Cast(As(size, DType::Uint32), DType::Uint64);
    const Value mantissa = (bits & 0x7fffff) | 0x800000;
    const Value exponent = bits >> 23;
    // The constant's words, each moved `bias - exponent` places to the right, or to the left if that is negative.
    const auto window = [&](double bias) {
        std::optional<Value> all;
        for (const uint64_t word : TURNS_PER_RADIAN) {
            const Value moved = (Value::OfBits(word) << (exponent - bias)) | (Value::OfBits(word) >> (bias - exponent));
            all = all ? *all | moved : moved;
            bias += 64;
        }
        return *all;
    };
    constexpr double BIAS = 127 + 23;
    const Value high = mantissa * window(BIAS);
    return high + ((mantissa * (window(BIAS - 64) >> 32)) >> 32);
}

/// As Sine, for any x.
Value SineOfTurn(const Value& x, const Value& turn, bool isCosine)
{
    constexpr double QUARTER = 0x1p62;
    const Value shifted = isCosine ? turn + QUARTER : turn;
    const Value sign = As(Cast(((shifted + QUARTER) >> 63) << 31, DType::Uint32), DType::Fp32);
    const Value angle = Cast(As(shifted << 1, DType::Int64), DType::Fp32) * (pi * 0x1p-64);
    // Adding x - x makes a NaN of an infinity.
    const Value sine = SmallSine(angle + (x - x)) ^ sign;
    // The fraction is too coarse for a small angle, which is its own sine.
    return isCosine ? sine : Select(Abs(x) < 0x1p-12, x, WithSignOf(x, sine));
}

Value AnySine(const Inputs& in, bool isCosine)
{
    return in.isPrecise ? SineOfTurn(in.a, FractionOfTurn(Abs(in.a)), isCosine) : Sine(in.a, isCosine);
}

/// The card's eight terms, which are up to 7e-5 short at sqrt(1 / 2).
Value ArcsineSeries(const Value& x)
{
    return Polynomial(x * x, {143. / 10240, 231. / 13312, 63. / 2816, 35. / 1152, 5. / 112, 3. / 40, 1. / 6, 1}) * x;
}

/// From 0 to 1. A series that ends on a positive term is too large, so the least of several estimates is the best.
Value ArctangentOfFraction(const Value& x)
{
    constexpr double TAN_EIGHTH_PI = std::numbers::sqrt2 - 1;
    const Value near = Polynomial(x * x, {1. / 9, -1. / 7, 1. / 5, -1. / 3, 1}) * x;
    const Value rest = Abs((x - TAN_EIGHTH_PI) / (x * TAN_EIGHTH_PI + 1));
    return Min(near, Polynomial(rest * rest, {1. / 13, -1. / 11, 1. / 9, -1. / 7, 1. / 5, -1. / 3, 1}) * rest + pi / 8);
}

}  // namespace

Value SmallSine(const Value& angle)
{
    return Polynomial(angle * angle, {2.604926501e-6, -1.980894471e-4, 8.333049340e-3, -0.1666665792, 1}) * angle;
}

Value SinOf(const Inputs& in) { return AnySine(in, false); }
Value CosOf(const Inputs& in) { return AnySine(in, true); }

Value SinCosOf(const Inputs& in)
{
    const Value turn = FractionOfTurn(Abs(in.a));
    in.recipe.Store(SineOfTurn(in.a, turn, false));
    return SineOfTurn(in.a, turn, true);
}

Value TanOf(const Inputs& in)
{
    const Value sine = Sine(in.a, false);
    return sine / Sine(in.a, true);
}

Value AsinOf(const Inputs& in)
{
    const Value size = Abs(in.a);
    const Value far = pi / 2 - ArcsineSeries(Sqrt(1 - size * size));
    const Value near = ArcsineSeries(size);
    return WithSignOf(in.a, Select(size < std::numbers::sqrt2 / 2, near, far));
}

Value AcosOf(const Inputs& in) { return pi / 2 - AsinOf(in); }

Value AtanOf(const Inputs& in)
{
    if (!in.isPrecise) {
        // The card stops at 10000, which leaves it 1e-4 short of pi / 2.
        const Value size = Min(Abs(in.a), 10000);
        const Value near = ArctangentOfFraction(size);
        return WithSignOf(in.a, Min(near, ArctangentOfFraction(Abs((size - 1) / (size + 1))) + pi / 4));
    }
    const Value size = Abs(in.a);
    const Value isLarge = size > 1;
    const Value x = Select(isLarge, 1 / size, size);
    const Value square = x * x;
    const Value series = FusedPolynomial(square, {0.00245002890, -0.0143969795, 0.0398497507, -0.0725297481,
                                                  0.105184801, -0.141718030, 0.199887753, -0.333329409});
    const Value angle = MulAdd(series * square, x, x);
    return WithSignOf(in.a, Select(isLarge, pi / 2 - angle, angle));
}

}  // namespace cubelab::sdk::high_level::lanewise
