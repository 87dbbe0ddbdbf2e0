#include "model/numeric/float16.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

namespace cubelab {
namespace {

constexpr double INF = std::numeric_limits<double>::infinity();

/// The format by its definition, with none of the bit tricks under test.
template <class T>
struct Format {
    static constexpr int FRACTION_BITS = std::is_same_v<T, Fp16> ? 10 : 7;
    static constexpr int BIAS = std::is_same_v<T, Fp16> ? 15 : 127;
    static constexpr int INFINITE_CODE = (2 * BIAS + 1) << FRACTION_BITS;

    /// The infinite code gives the power of two that would follow the largest number.
    static double Magnitude(int code)
    {
        const int exponent = code >> FRACTION_BITS;
        const double fraction = std::ldexp(code % (1 << FRACTION_BITS), -FRACTION_BITS);
        return exponent == 0 ? std::ldexp(fraction, 1 - BIAS) : std::ldexp(1 + fraction, exponent - BIAS);
    }

    /// The nearest code to a magnitude, by bisection.
    static int Nearest(long double magnitude)
    {
        int low = 0;
        for (int high = INFINITE_CODE; high - low > 1;) {
            const int middle = (low + high) / 2;
            (Magnitude(middle) <= magnitude ? low : high) = middle;
        }
        const long double midpoint = (Magnitude(low) + Magnitude(low + 1)) / 2;
        return low + (magnitude == midpoint ? low % 2 : magnitude > midpoint);
    }
};

template <class T>
class Float16Test : public testing::Test {};
using Formats = testing::Types<Fp16, Bf16>;
TYPED_TEST_SUITE(Float16Test, Formats);

TYPED_TEST(Float16Test, EveryCodeDecodesAndComesBack)
{
    using F = Format<TypeParam>;
    for (int code = 0; code <= 0xffff; ++code) {
        const float value = TypeParam::FromBits(code);
        const int magnitude = code & 0x7fff;
        if (magnitude > F::INFINITE_CODE) {
            ASSERT_TRUE(std::isnan(value)) << code;
            ASSERT_GT(TypeParam(value).bits & 0x7fff, F::INFINITE_CODE) << code;
            continue;
        }
        ASSERT_EQ(std::signbit(value), code > 0x7fff) << code;
        ASSERT_EQ(std::fabs(value), magnitude == F::INFINITE_CODE ? INF : F::Magnitude(magnitude)) << code;
        ASSERT_EQ(TypeParam(value).bits, code);
    }
}

template <class T, class Source>
void CheckMidpoints()
{
    using F = Format<T>;
    for (int code = 0; code < F::INFINITE_CODE; ++code) {
        for (const int sign : {0, 0x8000}) {
            const auto middle = static_cast<Source>((F::Magnitude(code) + F::Magnitude(code + 1)) / (sign ? -2 : 2));
            ASSERT_EQ(T(middle).bits, sign | (code + code % 2));
            ASSERT_EQ(T(std::nextafter(middle, Source{0})).bits, sign | code);
            ASSERT_EQ(T(std::nextafter(middle, 2 * middle)).bits, sign | (code + 1));
        }
    }
}

TYPED_TEST(Float16Test, EveryFloatMidpointGoesToEven) { CheckMidpoints<TypeParam, float>(); }
TYPED_TEST(Float16Test, DoublesRoundOnce) { CheckMidpoints<TypeParam, double>(); }

TYPED_TEST(Float16Test, ExtremesBecomeZeroOrInfinity)
{
    EXPECT_EQ(TypeParam(std::numeric_limits<double>::denorm_min()).bits, 0);
    EXPECT_EQ(TypeParam(-1e-300).bits, 0x8000);
    EXPECT_EQ(TypeParam(1e300).bits, Format<TypeParam>::INFINITE_CODE);
    EXPECT_EQ(TypeParam(-INF).bits, 0x8000 | Format<TypeParam>::INFINITE_CODE);
}

TYPED_TEST(Float16Test, ArithmeticIsCorrectlyRounded)
{
    using F = Format<TypeParam>;
    std::mt19937 random(1);
    for (int i = 0; i < 20000; ++i) {
        const auto a = TypeParam::FromBits(random() % F::INFINITE_CODE);
        const auto b = TypeParam::FromBits(1 + random() % (F::INFINITE_CODE - 1));
        const long double x = F::Magnitude(a.bits);
        const long double y = F::Magnitude(b.bits);
        ASSERT_EQ((a + b).bits, F::Nearest(x + y));
        ASSERT_EQ((a - b).bits, F::Nearest(std::fabs(x - y)) | (x < y ? 0x8000 : 0));
        ASSERT_EQ((a * b).bits, F::Nearest(x * y));
        ASSERT_EQ((a / b).bits, F::Nearest(x / y));
    }
}

TYPED_TEST(Float16Test, BehavesAsANumberInExpressions)
{
    constexpr TypeParam TWO = 2;
    static_assert(std::is_trivial_v<TypeParam> && sizeof(TypeParam) == 2);
    static_assert(std::is_same_v<decltype(TWO * TWO), TypeParam> && std::is_same_v<decltype(TWO * 1.F), float>);
    EXPECT_EQ(-TWO * TWO, -4.F);
    EXPECT_LT(TWO, TypeParam(2.5));
}

TEST(Float16, WideIntegersRoundOnce)
{
    // Rounding to double first would drop the 1, and leave a tie that goes down.
    constexpr int64_t ABOVE_A_TIE = (int64_t{1} << 62) + (int64_t{1} << 54) + 1;
    EXPECT_EQ(Bf16(ABOVE_A_TIE).bits, Bf16(0x1p62).bits + 1);
    EXPECT_EQ(Bf16(-ABOVE_A_TIE).bits, Bf16(-0x1p62).bits + 1);
    EXPECT_EQ(Bf16(ABOVE_A_TIE - 1).bits, Bf16(0x1p62).bits);
    EXPECT_EQ(Bf16(std::numeric_limits<int64_t>::min()), -0x1p63F);
    EXPECT_EQ(Bf16(std::numeric_limits<uint64_t>::max()), 0x1p64F);
}

TEST(Float16, ConvertsBetweenTheFormats)
{
    EXPECT_EQ(Bf16(Fp16(65504)), 65536.F);
    EXPECT_EQ(Fp16(Bf16(65536)).bits, 0x7c00);
}

}  // namespace
}  // namespace cubelab
