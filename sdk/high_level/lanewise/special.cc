// The formulas of the error functions and the gamma functions.
#include <numbers>

#include "sdk/high_level/lanewise/formulas.h"

namespace cubelab::sdk::high_level::lanewise {

namespace {

using std::numbers::pi;

/// erfc, from 0 to 10.
Value ErfcOfSize(const Value& x)
{
    const Value decay = Exp(-(x * x));
    const Value above = decay * Polynomial(x, {1.735313680e-8, -9.856738394e-7, 2.517003236e-5, -3.848015171e-4,
                                               0.5681528564, 5.245623129, 21.07740710, 42.12761755, 43.80524149});
    return above / Polynomial(x, {1, 9.349684299, 37.56930664, 80.58268949, 91.55653738, 43.80524152});
}

/// lgamma of x >= 0, given ln x.
Value LgammaOfSize(const Value& x, const Value& lnX)
{
    // The Taylor series about 2, whose terms are (-1)^k (zeta(k) - 1) / k. Gamma(x + 1) = x Gamma(x) leads there.
    const Value whole = Rounded(x);
    const Value rest = x - whole;
    const Value aboutTwo =
        rest * Polynomial(rest, {2.0507212776e-5, -4.4926236738e-5, 9.9457512782e-5, -2.2315475845e-4, 5.0966952474e-4,
                                 -1.1927539117e-3, 2.8905103307e-3, -7.3855510287e-3, 2.0580808428e-2, -6.7352301053e-2,
                                 0.32246703342, 1 - std::numbers::egamma});
    const Value below = -Select(whole == 0, lnX + Ln(x + 1), lnX);
    const Value near = aboutTwo + Select(whole < 2, below, Select(whole == 2, 0, Ln(x - 1)));
    // Stirling's series.
    const Value inverse = 1 / x;
    const Value series = Polynomial(inverse * inverse, {-1. / 1680, 1. / 1260, -1. / 360, 1. / 12}) * inverse;
    constexpr double HALF_LN_TWO_PI = 0.9189385332046727;
    return Select(whole < 4, near, (x - 0.5) * (lnX - 1) + (series + (HALF_LN_TWO_PI - 0.5)));
}

/// Of x >= 0: ten steps of digamma(x) = digamma(x + 1) - 1 / x, and the asymptotic series.
Value DigammaOfSize(const Value& x)
{
    constexpr int STEPS = 10;
    const Value far = x + STEPS;
    const Value inverse = 1 / far;
    const Value square = inverse * inverse;
    Value sum = Polynomial(square, {1. / 252, -1. / 120, 1. / 12}) * square + inverse * 0.5;
    for (int step = STEPS - 1; step > 0; --step) {
        sum = sum + 1 / (x + step);
    }
    return Ln(far) - sum - 1 / x;
}

}  // namespace

Value ErfOf(const Inputs& in)
{
    if (!in.isPrecise) {
        const Value x = Clipped(in.a, 3.92);
        const Value square = x * x;
        const Value above =
            Polynomial(square, {0.053443748819, 7.5517016694, 101.62808918, 1393.8061484, 5063.7915060, 29639.384698}) *
            x;
        return above / Polynomial(square, {1, 31.212858877, 398.56963806, 3023.1248150, 13243.365831, 26267.224157});
    }
    // Below 1 the Taylor series, with its leading 1 added last.
    constexpr double K = 2 * std::numbers::inv_sqrtpi;
    const Value& x = in.a;
    const Value series = FusedPolynomial(x * x, {K / 76204800, -K / 6894720, K / 685440, -K / 75600, K / 9360,
                                                 -K / 1320, K / 216, -K / 42, K / 10, -K / 3, K - 1});
    const Value size = Abs(x);
    return Select(size < 1, MulAdd(series, x, x), WithSignOf(x, 1 - ErfcOfSize(Min(size, 10))));
}

/// erfc(-x) = 2 - erfc(x)
Value ErfcOf(const Inputs& in)
{
    const Value x = Clipped(in.a, 10);
    const Value size = Abs(x) + 0x1p-62;
    const Value sign = x / size;
    const Value tail = ErfcOfSize(size) * sign;
    return tail + (1 - sign);
}

/// For a negative x, |Gamma(x) Gamma(-x)| = pi / |x sin(pi x)|.
Value LgammaOf(const Inputs& in)
{
    in.recipe.KeepSubnormals();
    const Value isNegative = in.a < 0;
    const Value size = Abs(in.a);
    const Value lnSize = Ln(size);
    const Value positive = LgammaOfSize(size, lnSize);
    const Value lnSine = Ln(SmallSine(Abs(size - Rounded(size)) * pi) * std::numbers::inv_pi);
    const Value negative = -(positive + lnSize + lnSine);
    return Select(Both(isNegative, size < INFINITE), negative, positive);
}

/// For a negative x, digamma(x) = digamma(1 - x) - pi cot(pi x), which has no value at a whole number.
Value DigammaOf(const Inputs& in)
{
    const Value isNegative = in.a < 0;
    const Value rest = in.a - Rounded(in.a);
    const Value positive = DigammaOfSize(Select(isNegative, 1 - in.a, in.a));
    const Value cosine = SmallSine((0.5 - Abs(rest)) * pi);
    const Value negative = positive - cosine / SmallSine(rest * pi) * pi;
    return Select(isNegative, Select(rest == 0, NOT_A_NUMBER, negative), positive);
}

}  // namespace cubelab::sdk::high_level::lanewise
