// The lane-wise high-level calls against the C library, each with the least work buffer that the host allows it.
#include "sdk/host/tiling/maths.h"

#include <cmath>

#include "tests/vector/ub_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

constexpr uint32_t A = 4096;
constexpr uint32_t B = 8192;
constexpr uint32_t WORK = 12288;
constexpr int COUNT = 1021;
constexpr double INF = std::numeric_limits<double>::infinity();
constexpr double NOT_NUMBER = std::numeric_limits<double>::quiet_NaN();

constexpr uint8_t TERMS = 10;
constexpr SinConfig ANY_SINE = {SinAlgo::RADIAN_REDUCTION};
constexpr CosConfig ANY_COSINE = {CosAlgo::RADIAN_REDUCTION};
constexpr AtanConfig FINE_ATAN = {AtanAlgo::POLYNOMIAL_APPROXIMATION};
constexpr ErfConfig FINE_ERF = {ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION};
constexpr TanhConfig FINE_TANH = {TanhAlgo::SUBSECTION_COMPENSATION};
constexpr PowerConfig FINE_POWER = {PowerAlgo::DOUBLE_FLOAT_TECH};
constexpr FmodConfig EXACT_FMOD = {FmodAlgo::ITERATION_COMPENSATION};

using Work = const LocalTensor<uint8_t>&;
using Sizes = void (*)(const TensorShape&, uint32_t, bool, uint32_t&, uint32_t&);

template <class T>
struct Case {
    const char* name;
    void (*call)(const LocalTensor<T>& y, const LocalTensor<T>& a, const LocalTensor<T>& b, Work work);
    double (*exact)(double a, double b);
    std::array<double, 2> range;  // of a; b is from -3 to 5
    double tolerance;             // for floats, relative to the result or to `floor`
    double floor;
    Sizes sizes = nullptr;  // without them, all the room there is
};

#define CASE(call, exact, ...)                                                                    \
    {#call, [](auto& y, auto& a, [[maybe_unused]] auto& b, [[maybe_unused]] Work work) { call; }, \
     [](double a, [[maybe_unused]] double b) -> double { return exact; }, __VA_ARGS__}
#define PLAIN(Name, exact, ...) CASE(Name(y, a, work, COUNT), exact, __VA_ARGS__, Get##Name##MaxMinTmpSize)

double Logistic(double x) { return 1 / (1 + std::exp(-x)); }

double GeluByParabolas(double x)
{
    return x * (std::copysign(0.5 - 0.1444 * std::pow(std::min(std::abs(0.7071 * x), 1.769) - 1.769, 2), x) + 0.5);
}

/// The slope of lgamma.
double ExactDigamma(double x)
{
    constexpr long double STEP = 1e-7;
    return static_cast<double>((std::lgamma(x + STEP) - std::lgamma(x - STEP)) / (2 * STEP));
}

void GeluSizes(const TensorShape& shape, uint32_t bytes, bool /*reuses*/, uint32_t& most, uint32_t& least)
{
    GetGeluMaxMinTmpSize(shape, bytes, most, least);
}

void SwiGluSizes(const TensorShape& shape, uint32_t bytes, bool reuses, uint32_t& most, uint32_t& least)
{
    GetSwiGLUMaxMinTmpSize(shape, bytes, most, least, reuses);
}

void ExpSizes(const TensorShape& shape, uint32_t bytes, bool reuses, uint32_t& most, uint32_t& least)
{
    EXPECT_TRUE(GetExpMaxMinTmpSize(shape, bytes, reuses, most, least));
}

void PowerSizes(const TensorShape& shape, uint32_t bytes, bool reuses, uint32_t& most, uint32_t& least)
{
    GetPowerMaxMinTmpSize(shape, shape, false, bytes, reuses, most, least);
}

void RoundSizes(const TensorShape& shape, uint32_t bytes, bool reuses, uint32_t& most, uint32_t& least)
{
    GetRoundMaxMinTmpSize(*platform_ascendc::PlatformAscendCManager::GetInstance(), shape, bytes, reuses, most, least);
}

/// The host's sizes follow the first chip that a runtime is asked about.
class OnChip {
public:
    explicit OnChip(const char* chip) : runtime_(FindChip(chip)), scope_(runtime_) {}

private:
    Runtime runtime_;
    Runtime::Scope scope_;
};

// clang-format off
template <class T>
std::vector<Case<T>> CasesOfBothChips()
{
    return {
        CASE((FasterGeluV2<T, true>(y, a, work, COUNT)), GeluByParabolas(a), {-6, 7}, 4e-7, 0.5, GeluSizes),
        CASE((FasterGelu<T, true, true>(y, a, work, COUNT)), a * Logistic(1.702 * a), {-6, 7}, 4e-7, 0.5, GeluSizes),
        CASE(Swish(y, a, COUNT, T(1.5F)), a * Logistic(1.5 * a), {-6, 7}, 4e-7, 0.5, GetSwishTmpSize),
        CASE(SwiGLU(y, a, b, 1.5F, work, COUNT), a * b * Logistic(1.5 * b), {-6, 7}, 6e-7, 0.01, SwiGluSizes),
        CASE(GeGLU(y, a, b, work, COUNT), a * b / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (b + 0.044715 * b * b * b))),
             {-6, 7}, 6e-7, 0.5, GetGeGLUMaxMinTmpSize),
        CASE(ReGlu(y, a, b, work, COUNT), a * std::max(b, 0.0), {-6, 7}, 6e-8, 0.01, GetReGluMaxMinTmpSize),
        CASE((Exp<T, TERMS>(y, a, work, COUNT)), std::exp(a), {-9, 10}, 5e-7, 0, ExpSizes),
        CASE((Exp<T, 2>(y, a, work, COUNT)), std::exp(std::floor(a)) * (std::pow(a - std::floor(a) + 1, 2) + 1) / 2,
             {-9, 10}, 3e-7, 0, ExpSizes),
        CASE((Exp<T, 0>(y, a, COUNT)), std::exp(a), {-9, 10}, 2e-7, 0),
        CASE(Log(y, a, COUNT), std::log(a), {0.01, 50}, 2e-7, 0),
        CASE(Log10(y, a, COUNT), std::log10(a), {0.01, 50}, 2e-7, 0),
        PLAIN(Log2, std::log2(a), {0.01, 50}, 2e-7, 0),
        CASE(Power(y, a, b, work, COUNT), std::pow(a, b), {0.1, 8}, 1.5e-6, 0, PowerSizes),
        CASE(Power(y, a, T(3.F), work, COUNT), a * a * a, {-6, 7}, 1.5e-6, 0.01, PowerSizes),
        CASE(Power(y, T(2.F), a, work, COUNT), std::exp2(a), {-6, 7}, 6e-7, 0, PowerSizes),
        PLAIN(Sinh, std::sinh(a), {-9, 10}, 1e-6, 0.5),
        PLAIN(Cosh, std::cosh(a), {-9, 10}, 1e-6, 0),
        PLAIN(Tanh, std::tanh(a), {-9, 10}, 4e-7, 0.5),
        PLAIN(Asinh, std::asinh(a), {-90, 100}, 4e-7, 0.5),
        PLAIN(Acosh, std::acosh(a), {1, 100}, 4e-7, 0.5),
        PLAIN(Atanh, std::atanh(a), {-0.99, 0.98}, 4e-7, 0.5),
        PLAIN(Sin, std::sin(a), {-65504, 65000}, 4e-7, 0.01),
        PLAIN(Cos, std::cos(a), {-65504, 65000}, 4e-7, 0.01),
        PLAIN(Cos, std::cos(a), {-7, 6}, 4e-7, 0),
        PLAIN(Tan, std::tan(a), {-70, 60}, 6e-7, 0),
        PLAIN(Asin, std::asin(a), {-1, 1}, 7e-5, 1),
        PLAIN(Acos, std::acos(a), {-1, 1}, 7e-5, 1),
        PLAIN(Atan, std::atan(a), {-9, 10}, 1.5e-5, 0),
        PLAIN(Erf, std::erf(a), {-5, 6}, 1e-6, 0),
        PLAIN(Erfc, std::erfc(a), {-4, 3}, 1.5e-6, 0),
        PLAIN(Lgamma, std::lgamma(a), {0.001, 12}, 6e-7, 0),
        PLAIN(Lgamma, std::lgamma(a), {-20.3, 0}, 2e-6, 1),
        PLAIN(Digamma, ExactDigamma(a), {0.01, 30}, 1e-6, 1),
        PLAIN(Digamma, ExactDigamma(a), {-2.99, -2.01}, 1e-6, 1),
        PLAIN(Floor, std::floor(a), {-255, 255}, 0, 0),
        PLAIN(Ceil, std::ceil(a), {-255, 255}, 0, 0),
        PLAIN(Trunc, std::trunc(a), {-255, 255}, 0, 0),
        CASE(Round(y, a, work, COUNT), std::nearbyint(a), {-255, 255}, 0, 0, RoundSizes),
        PLAIN(Frac, a - std::trunc(a), {-6, 7}, 0, 0),
        PLAIN(Sign, (a > 0) - (a < 0), {-255, 255}, 0, 0),
        CASE(Fmod(y, b, a, work, COUNT), std::fmod(b, a), {0.31, 2.1}, 3e-7, 1, GetFmodMaxMinTmpSize),
        CASE(ClampMax(y, a, work, T(2.F), COUNT), std::min(a, 2.0), {-6, 7}, 0, 0, GetClampMaxMinTmpSize),
        CASE(ClampMin(y, a, T(2.F), COUNT), std::max(a, 2.0), {-6, 7}, 0, 0),
        CASE((Duplicate(y, T(5.F), COUNT), Axpy(y, a, T(3.F), work, COUNT)), 3 * a + 5, {0, 7}, 2e-7, 0,
             GetAxpyMaxMinTmpSize),
    };
}

template <class T>
std::vector<Case<T>> CasesOfDav3510()
{
    return {
        CASE((Sin<T, false, ANY_SINE>(y, a, work, COUNT)), std::sin(a), {-70, 60}, 4e-7, 0),
        CASE((Cos<T, false, ANY_COSINE>(y, a, work, COUNT)), std::cos(a), {-70, 60}, 4e-7, 0),
        CASE(SinCos(y, b, a, work, COUNT), std::sin(a), {-7, 6}, 4e-7, 0),
        CASE(SinCos(b, y, a, work, COUNT), std::cos(a), {-7, 6}, 4e-7, 0),
        CASE((Erf<T, false, FINE_ERF>(y, a, COUNT)), std::erf(a), {-5, 6}, 2e-7, 0),
        CASE((Tanh<T, false, FINE_TANH>(y, a, COUNT)), std::tanh(a), {-3, 4}, 3e-7, 0),
        CASE((Power<T, false, FINE_POWER>(y, a, b, work, COUNT)), std::pow(a, b), {0.1, 8}, 2e-7, 0, PowerSizes),
        CASE(Rint(y, a, COUNT), std::nearbyint(a), {-255, 255}, 0, 0),
        CASE(Fma(y, a, b, a, COUNT), a * b + a, {-6, 7}, 6e-8, 0),
        CASE(Hypot(y, a, b, COUNT), std::hypot(a, b), {-6, 7}, 1.2e-7, 0),
        CASE(Clamp(y, a, b, 4.F, COUNT), std::min(std::max(a, b), 4.0), {-6, 7}, 0, 0),
    };
}
// clang-format on

template <class T>
void Check(const char* chip, const Case<T>& test, const std::vector<T>& a, const std::vector<T>& b)
{
    SCOPED_TRACE(std::string(chip) + ": " + test.name);
    uint32_t most = 0;
    uint32_t least = Ub::BYTES - WORK;
    if (test.sizes != nullptr) {
        test.sizes(TensorShape({COUNT}), sizeof(T), false, most, least);
    }
    Ub ub(chip);
    ub.Put(A, a);
    ub.Put(B, b);
    ub.Run([&] { test.call(At<T>(0), At<T>(A), At<T>(B), {TPosition::VECCALC, WORK, least}); });
    EXPECT_EQ(ub.Get<uint8_t>(COUNT * sizeof(T), 1)[0], Ub::UNTOUCHED);
    const auto y = ub.Get<T>(0, a.size());
    const double tolerance = sizeof(T) == 2 && test.tolerance != 0 ? 2e-3 : test.tolerance;
    for (size_t lane = 0; lane < a.size(); ++lane) {
        const double exact = test.exact(a[lane], b[lane]);
        const double got = y[lane];
        const double rounded = static_cast<T>(exact);
        const double scale = std::max({std::abs(exact), test.floor, sizeof(T) == 2 ? 1e-4 : 0});
        ASSERT_TRUE(std::isfinite(rounded) ? std::abs(got - exact) <= tolerance * scale
                                           : got == rounded || (std::isnan(got) && std::isnan(exact)))
            << got << " for " << exact << " of " << double{a[lane]} << " and " << double{b[lane]};
    }
}

template <class T>
void CheckRanges(const char* chip, const std::vector<Case<T>>& cases)
{
    const OnChip onChip(chip);
    const auto b = Tabulate<T>(COUNT, [](int i) { return i * 37 % COUNT * 8.0 / COUNT - 3; });
    for (const Case<T>& test : cases) {
        const auto a = [&](int i) { return std::lerp(test.range[0], test.range[1], i / (COUNT - 1.0)); };
        Check(chip, test, Tabulate<T>(COUNT, a), b);
    }
}

template <class T>
void CheckAllRanges()
{
    CheckRanges("910B3", CasesOfBothChips<T>());
    CheckRanges("950", CasesOfBothChips<T>());
    CheckRanges("950", CasesOfDav3510<T>());
}

TEST(Maths, OfFloats) { CheckAllRanges<float>(); }
TEST(Maths, OfHalves) { CheckAllRanges<half>(); }

/// Each of `values` meets each.
void CheckPairs(const char* chip, const std::vector<double>& values, const std::vector<Case<float>>& cases)
{
    const int count = static_cast<int>(values.size());
    for (const Case<float>& test : cases) {
        Check(chip, test, Tabulate<float>(count * count, [&](int i) { return values[i % count]; }),
              Tabulate<float>(count * count, [&](int i) { return values[i / count]; }));
    }
}

TEST(Maths, SpecialValuesAreThoseOfC)
{
    const std::vector<double> values = {0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 2.5, INF, -INF, NOT_NUMBER};
    for (const char* chip : {"910B3", "950"}) {
        CheckPairs(chip, values,
                   {CASE(Power(y, a, b, work, COUNT), std::pow(a, b), {}, 4e-7, 0),
                    CASE(Lgamma(y, a, work, COUNT), std::lgamma(a), {}, 1e-6, 0),
                    CASE(Erf(y, a, work, COUNT), std::erf(a), {}, 1e-6, 0),
                    CASE(Erfc(y, a, work, COUNT), std::erfc(a), {}, 1e-6, 1e-30),
                    CASE(Sign(y, a, work, COUNT), (a > 0) - (a < 0), {}, 0, 0),
                    CASE(Asin(y, a, work, COUNT), std::asin(a), {}, 1e-6, 0),
                    CASE(Atan(y, a, work, COUNT), std::atan(a), {}, 7e-5, 0),
                    CASE(Digamma(y, a, work, COUNT),
                         a == 0                ? -1 / a
                         : a == INF            ? INF
                         : a < 0 && a != -0.5F ? NOT_NUMBER
                                               : ExactDigamma(a),
                         {}, 1e-6, 1)});
    }
    CheckPairs("950", values,
               {CASE((Power<float, false, FINE_POWER>(y, a, b, work, COUNT)), std::pow(a, b), {}, 2e-7, 0),
                CASE(Fmod(y, a, b, COUNT), std::fmod(a, b), {}, 0, 0),
                CASE((Fmod<float, false, EXACT_FMOD>(y, a, b, COUNT)), std::fmod(a, b), {}, 0, 0),
                CASE(Hypot(y, a, b, COUNT), std::hypot(a, b), {}, 1e-7, 0),
                CASE((Exp<float, TERMS>(y, a, work, COUNT)), std::exp(a), {}, 3e-7, 0),
                CASE((Sin<float, false, ANY_SINE>(y, a, work, COUNT)), std::sin(a), {}, 4e-7, 0),
                CASE((Cos<float, false, ANY_COSINE>(y, a, work, COUNT)), std::cos(a), {}, 4e-7, 0),
                CASE(IsNan(y, a, COUNT), std::isnan(a), {}, 0, 0), CASE(IsInf(y, a, COUNT), std::isinf(a), {}, 0, 0),
                CASE(IsFinite(y, a, COUNT), std::isfinite(a), {}, 0, 0)});
}

TEST(Maths, TheFineAlgorithmsHoldOverAllExponents)
{
    std::mt19937 random(1);
    std::uniform_real_distribution<double> exponents(-125, 126);
    const auto any = [&](int i) { return std::exp2(exponents(random)) * (i % 3 == 0 ? -1 : 1); };
    const auto a = Tabulate<float>(COUNT, any);
    const auto b = Tabulate<float>(COUNT, any);
    const std::vector<Case<float>> cases = {
        CASE((Sin<float, false, ANY_SINE>(y, a, work, COUNT)), std::sin(a), {}, 4e-7, 0),
        CASE((Cos<float, false, ANY_COSINE>(y, a, work, COUNT)), std::cos(a), {}, 4e-7, 0),
        CASE((Atan<float, false, FINE_ATAN>(y, a, COUNT)), std::atan(a), {}, 3e-7, 0),
        CASE((Fmod<float, false, EXACT_FMOD>(y, a, b, COUNT)), std::fmod(a, b), {}, 0, 0),
        CASE(Hypot(y, a, b, COUNT), std::hypot(a, b), {}, 1.2e-7, 0),
        CASE((Power<float, false, FINE_POWER>(y, a, -0.875F, work, COUNT)), std::pow(a, -0.875), {}, 2e-7, 0),
    };
    for (const Case<float>& test : cases) {
        Check("950", test, a, b);
    }
}

template <class T>
void CheckIntegerPowers(const char* chip)
{
    const auto exact = [](T base, T exponent) {
        uint32_t power = exponent >= 0 || base == 1 || (std::is_signed_v<T> && base == T(-1)) ? 1 : 0;
        for (int64_t left = std::abs(int64_t{exponent}); left > 0; --left) {
            power *= static_cast<uint32_t>(base);
        }
        return static_cast<T>(power);
    };
    const auto a = Tabulate<T>(351, [](int i) { return i % 9 - 4; });
    const auto b = Tabulate<T>(351, [](int i) { return i / 9 - 5; });
    Ub ub(chip);
    ub.Put(A, a);
    ub.Put(B, b);
    ub.Run([] {
        Power(At<T>(0), At<T>(A), At<T>(B), At<uint8_t>(WORK), 351);
        Power(At<T>(2048), At<T>(A), T(5), At<uint8_t>(WORK), 351);
    });
    EXPECT_EQ(ub.Get<T>(0, 351), Tabulate<T>(351, [&](int i) { return exact(a[i], b[i]); })) << chip;
    EXPECT_EQ(ub.Get<T>(2048, 351), Tabulate<T>(351, [&](int i) { return exact(a[i], 5); })) << chip;
}

TEST(Maths, PowersOfIntegersWrap)
{
    CheckIntegerPowers<int32_t>("910B3");
    CheckIntegerPowers<int8_t>("950");
    CheckIntegerPowers<uint16_t>("950");
}

TEST(Maths, BitsAndTruthValues)
{
    constexpr int LANES = 301;
    const auto a = Tabulate<int64_t>(LANES, [](int64_t i) { return (i % 5 - 2) << 40; });
    const auto b = Tabulate<int64_t>(LANES, [](int64_t i) { return (i + 1) % 3 * 0x1234567890123456; });
    const auto y = At<int64_t>(0);
    const auto truth = At<bool>(0);
    const auto x = At<int64_t>(A);
    const auto z = At<int64_t>(B);
    const auto check = [&]<class T>(const std::function<void()>& kernel,
                                    const std::function<T(int64_t, int64_t)>& exact) {
        Ub ub("950");
        ub.Put(A, a);
        ub.Put(B, b);
        ub.Run(kernel);
        EXPECT_EQ(ub.Get<T>(0, LANES), Tabulate<T>(LANES, [&](int i) { return exact(a[i], b[i]); }));
    };
    using Number = std::function<int64_t(int64_t, int64_t)>;
    using Truth = std::function<uint8_t(int64_t, int64_t)>;
    check([&] { BitwiseAnd(y, x, z, LANES); }, Number(std::bit_and()));
    check([&] { BitwiseOr(y, x, z, LANES); }, Number(std::bit_or()));
    check([&] { BitwiseXor(y, x, z, LANES); }, Number(std::bit_xor()));
    check([&] { BitwiseNot(y, x, LANES); }, Number([](int64_t p, int64_t) { return ~p; }));
    check([&] { Sign(y, x, LANES); }, Number([](int64_t p, int64_t) { return (p > 0) - (p < 0); }));
    check([&] { Clamp(y, z, x, b[0] + 1, LANES); },
          Number([&](int64_t p, int64_t q) { return std::min(std::max(p, q), b[0] + 1); }));
    check([&] { LogicalAnd(truth, x, z, LANES); }, Truth(std::logical_and()));
    check([&] { LogicalOr(truth, x, z, LANES); }, Truth(std::logical_or()));
    check([&] { LogicalXor(truth, x, z, LANES); }, Truth([](int64_t p, int64_t q) { return !p != !q; }));
    check([&] { LogicalNot(truth, x, LANES); }, Truth([](int64_t p, int64_t) { return p == 0; }));
    check([&] { LogicalAnds(truth, x, z[1], LANES); }, Truth([](int64_t p, int64_t) { return p != 0; }));
    static constexpr LogicalOrsConfig SCALAR_FIRST = {false, 0};
    check([&] { LogicalOrs<SCALAR_FIRST>(truth, x[2], z, LANES); }, Truth([](int64_t, int64_t q) { return q != 0; }));
    check([&] { LogicalOrs(truth, int64_t{256}, z, LANES); }, Truth([](int64_t, int64_t) { return true; }));
    const auto isZero = At<bool>(WORK);
    check([&] { LogicalNot(isZero, x, LANES), Where(y, z, x, isZero, LANES); },
          Number([](int64_t p, int64_t q) { return p == 0 ? q : p; }));
    check([&] { LogicalNot(isZero, x, LANES), Where(y, b[0] + 1, -7, isZero, LANES); },
          Number([&](int64_t p, int64_t) { return p == 0 ? b[0] + 1 : -7; }));
}

TEST(Maths, OtherTypes)
{
    for (const char* chip : {"910B3", "950"}) {
        Ub ub(chip);
        ub.Put<int16_t>(A, {0x0ff0, -1});
        ub.Put<int16_t>(B, {0x00ff, 5});
        ub.Put(A + 32, std::vector<bfloat16_t>{bfloat16_t(3.F), bfloat16_t(-2.F)});
        ub.Put(A + 64, std::vector<half>{half(3.F), half(-2.F)});
        ub.Put<float>(64, {1e5, 0.25});
        ub.Run([] {
            Xor(At<int16_t>(0), At<int16_t>(A), At<int16_t>(B), At<uint8_t>(WORK), 2);
            ReGlu(At<bfloat16_t>(32), At<bfloat16_t>(A + 32), At<bfloat16_t>(A + 32), At<uint8_t>(WORK), 2);
            Axpy(At<float>(64), At<half>(A + 64), half(2.F), At<uint8_t>(WORK), 2);
            Frac(At<half>(96), LocalTensor<half>(TPosition::VECCALC, A + 64, 2), At<uint8_t>(WORK));
        });
        EXPECT_THAT(ub.Get<int16_t>(0, 2), ElementsAre(0x0f0f, -6));
        EXPECT_THAT(ub.Get<bfloat16_t>(32, 2), ElementsAre(9.F, 0.F));
        EXPECT_THAT(ub.Get<float>(64, 2), ElementsAre(100006, -3.75));
        EXPECT_THAT(ub.Get<uint16_t>(96, 3), ElementsAre(0, 0, 0xa5a5));
    }
}

TEST(Maths, ACallThatMayReuseItsSourceOverwritesIt)
{
    using Tensor = const LocalTensor<float>&;
    const std::pair<void (*)(Tensor, Tensor, Work), double> cases[] = {
        {[](Tensor y, Tensor x, Work work) { Sin<float, true>(y, x, work, 1); }, std::sin(4.5)},
        {[](Tensor y, Tensor x, Work work) { Cos<float, true>(y, x, work, 1); }, std::cos(4.5)},
        {[](Tensor y, Tensor x, Work work) { Exp<float, TERMS, true>(y, x, work, 1); }, std::exp(4.5)},
        {[](Tensor y, Tensor x, Work work) { Lgamma<float, true>(y, x, work, 1); }, std::lgamma(4.5)},
        {[](Tensor y, Tensor x, Work work) { Digamma<float, true>(y, x, work, 1); }, ExactDigamma(4.5)},
    };
    for (const auto& test : cases) {
        Ub ub;
        ub.Put<float>(A, {4.5});
        ub.Run([&] { test.first(At<float>(0), At<float>(A), At<uint8_t>(WORK)); });
        EXPECT_NEAR(ub.Get<float>(0, 1)[0] / test.second, 1, 1e-6);
        EXPECT_NE(ub.Get<float>(A, 1)[0], 4.5);
    }
}

TEST(Maths, InPlaceIsAnErrorOnlyWhereTheCardGoesWrong)
{
    const auto x = At<float>(0);
    const auto other = At<float>(A);
    EXPECT_THAT(Ub().Try([&] { SwiGLU(x, x, other, 1.F, 64); }), Says("error: SwiGLU", "overlaps its source"));
    EXPECT_THAT(Ub().Try([&] { ReGlu(x, x, other, 64); }), Says("error: ReGlu", "overlaps its source"));
    EXPECT_EQ(Ub().Try([&] { ReGlu(x, other, x, 64); }), "");
    EXPECT_THAT(Ub().Try([&] { Power(x, other, x, At<uint8_t>(WORK), 64); }), Says("error: Power", "overlaps"));
    EXPECT_THAT(Ub().Try([&] { Power(x, x, other, At<uint8_t>(WORK), 64); }), Says("warning: Power", "overlaps"));
    EXPECT_EQ(Ub("950").Try([&] { SwiGLU(x, x, other, 1.F, 64); }), "");
    Ub ub;
    ub.Put<float>(0, {0.5});
    ub.Run([&] {
        Erf(x, x, At<uint8_t>(WORK), 1);
        Tan(x, x, At<uint8_t>(WORK), 1);
        TPipe pipe;
        TBuf<> taken;
        pipe.InitBuffer(taken, WORK);
        Exp<float, TERMS>(x, x, 1);
    });
    EXPECT_NEAR(ub.Get<float>(0, 1)[0], std::exp(std::tan(std::erf(0.5))), 2e-6);
}

TEST(Maths, WhatAChipLacksAndBuffersThatAreTooSmall)
{
    const auto y = At<float>(0);
    const auto x = At<float>(A);
    const auto work = [](uint32_t bytes) { return LocalTensor<uint8_t>(TPosition::VECCALC, WORK, bytes); };
    EXPECT_THAT(Ub().Try([&] { Hypot(y, x, x, 8); }), Says("Hypot", "dav-3510"));
    EXPECT_THAT(Ub().Try([&] { Tanh<float, false, FINE_TANH>(y, x, 8); }), Says("Tanh", "a choice of algorithm"));
    EXPECT_THAT(Ub().Try([&] { Erf(y, x, work(352), 8); }), Says("error: Erf", "at least 384 bytes"));
    EXPECT_EQ(Ub().Try([&] { Erf(y, x, work(384), 64); }), "");
    EXPECT_THAT(Ub("950").Try([&] { Lgamma(y, x, work(224), 64); }), Says("error: Lgamma", "at least 256 bytes"));
    EXPECT_EQ(Ub("950").Try([&] { Lgamma(y, x, work(256), 64); }), "");
}

TEST(Maths, UnwrittenElementsAreFollowedThroughAChoice)
{
    for (const char* chip : {"910B3", "950"}) {
        const auto run = [&](uint32_t source) {
            UseChip(chip);
            auto out = std::make_optional<Gm<float>>(8);
            const std::string report = OnVector([&] {
                Duplicate(At<float>(A), 1.F, 8);
                Sign(At<float>(0), At<float>(source), At<uint8_t>(WORK), 8);
                PipeBarrier<PIPE_ALL>();
                DataCopy(out->Tensor(), At<float>(0), 8);
            });
            out.reset();  // an output is judged when it is freed
            return report + TakeReport();
        };
        EXPECT_THAT(run(B), Says("uninitialized")) << chip;
        EXPECT_EQ(run(A), "") << chip;
    }
}

TEST(Maths, TheHostGivesTheVendorsSizes)
{
    const TensorShape large({4, 256});
    const TensorShape scalar({1});
    uint32_t first = 0;
    uint32_t second = 0;
    const auto sizes = [&](Sizes function, const TensorShape& shape, uint32_t bytes, bool reuses = false) {
        function(shape, bytes, reuses, first, second);
        return std::pair(first, second);
    };
    const auto are = [](uint32_t most, uint32_t least) { return std::pair(most, least); };
    {
        const OnChip onChip("910B3");
        EXPECT_EQ(sizes(GetErfMaxMinTmpSize, large, 2), are(16384, 2048));
        EXPECT_EQ(sizes(GetErfMaxMinTmpSize, scalar, 4), are(768, 768));
        EXPECT_EQ(sizes(GetSinMaxMinTmpSize, large, 4, true), are(8192, 512));
        EXPECT_EQ(sizes(GetAcoshMaxMinTmpSize, scalar, 4), are(1024, 256));
        EXPECT_EQ(sizes(GetLog2MaxMinTmpSize, large, 2), are(4096, 256));
        EXPECT_EQ(sizes(GetClampMaxMinTmpSize, large, 2), are(1024, 128));
        EXPECT_EQ(sizes(GetReGluMaxMinTmpSize, large, 4), are(256, 256));
        EXPECT_EQ(sizes(GetLgammaMaxMinTmpSize, large, 2), are(53248, 6656));
        EXPECT_EQ(sizes(GeluSizes, large, 2), are(12288, 768));
        EXPECT_EQ(sizes(ExpSizes, large, 2), are(16384, 1024));
        EXPECT_EQ(sizes(PowerSizes, large, 2), are(28928, 2048));
        GetPowerMaxMinTmpSize(scalar, large, true, 4, false, first, second);
        EXPECT_EQ(are(first, second), are(28672, 1792));
        GetLgammaTmpBufferFactorSize(2, first, second);
        EXPECT_EQ(are(first, second), are(13, 0));
        GetCumSumMaxMinTmpSize(TensorShape({20, 32}), 2, true, false, first, second);
        EXPECT_EQ(are(first, second), are(6144, 3072));
    }
    const OnChip onChip("950");
    EXPECT_EQ(sizes(GetLgammaMaxMinTmpSize, large, 2), are(4096, 4096));
    EXPECT_EQ(sizes(GetDigammaMaxMinTmpSize, large, 2), are(8192, 8192));
    EXPECT_EQ(sizes(PowerSizes, large, 2), are(12288, 12288));
    GetSinMaxMinTmpSize(ANY_SINE, scalar, 4, false, first, second);
    EXPECT_EQ(are(first, second), are(288, 288));
    GetCosTmpBufferFactorSize(ANY_COSINE, 4, first, second);
    EXPECT_EQ(are(first, second), are(2, 32));
}

}  // namespace
}  // namespace cubelab::test
