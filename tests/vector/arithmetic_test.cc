// What each operation and each cast does to a lane, against the C library and documented values.
#include <cmath>
#include <set>

#include "model/simd/paths.h"
#include "tests/vector/ub_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

constexpr uint32_t A = 8192;
constexpr uint32_t B = 16384;
constexpr int COUNT = 2000;
constexpr ExpConfig EXACT_EXP = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr DivConfig EXACT_DIV = {DivAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr SqrtConfig EXACT_SQRT = {SqrtAlgo::PRECISION_1ULP_FTZ_FALSE};

template <class T>
using Callee = void (*)(LocalTensor<T> to, LocalTensor<T> a, LocalTensor<T> b);

#define CALL(Name, ...) \
    #Name, [](auto to, [[maybe_unused]] auto a, [[maybe_unused]] auto b) { Name(to, __VA_ARGS__, COUNT); }
#define GIVES(value) \
    []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double to) -> double { return value; }

template <class T>
struct Case {
    const char* name;
    Callee<T> call;
    double (*reference)(double a, double b, double to);
    double units = 0.5;  // in the last place
};

template <class T>
std::vector<Case<T>> RealCases()
{
    return {
        {CALL(Add, a, b), GIVES(a + b)},
        {CALL(Sub, a, b), GIVES(a - b)},
        {CALL(Mul, a, b), GIVES(a * b)},
        {CALL((Div<T, EXACT_DIV>), a, b), GIVES(a / b)},
        {CALL(Max, a, b), GIVES(std::max(a, b))},
        {CALL(Min, a, b), GIVES(std::min(a, b))},
        {CALL(Abs, a), GIVES(std::abs(a))},
        {CALL(Neg, a), GIVES(-a)},
        {CALL(Relu, a), GIVES(std::max(a, 0.))},
        {CALL((Sqrt<T, EXACT_SQRT>), a), GIVES(std::sqrt(a))},
        {CALL((Rsqrt<T, EXACT_SQRT>), a), GIVES(1 / std::sqrt(a))},
        {CALL((Reciprocal<T, EXACT_EXP>), a), GIVES(1 / a)},
        {CALL((Ln<T, EXACT_EXP>), a), GIVES(std::log(a))},
        {CALL((Exp<T, EXACT_EXP>), a), GIVES(std::exp(a)), 1},
        {CALL(Adds, a, 3), GIVES(a + 3)},
        {CALL(Subs, 3, a), GIVES(3 - a)},
        {CALL(Muls, a, 0.375), GIVES(a * 0.375)},
        {CALL(Divs, a, 3), GIVES(a / 3)},
        {CALL(Maxs, a, 1), GIVES(std::max(a, 1.))},
        {CALL(Mins, a, 1), GIVES(std::min(a, 1.))},
        {CALL(LeakyRelu, a, 0.25), GIVES(a < 0 ? a / 4 : a)},
        {CALL(Prelu, a, b), GIVES(a < 0 ? a * b : a)},
        {CALL(AbsSub, a, b), GIVES(std::abs(a - b))},
        {CALL(SubRelu, a, b), GIVES(std::max(a - b, 0.))},
        {CALL(Axpy, a, 3), GIVES(to + 3 * a)},
        {CALL(MulAddDst, a, b), GIVES(to + a * b)},
        {CALL(FusedMulAdd, a, b), GIVES(to * a + b)},
        {CALL(MulAddRelu, a, b), GIVES(std::max(to * a + b, 0.))},
    };
}

template <class T>
void CheckRealCases(int digits, int lowestExponent)
{
    std::mt19937 random(2);
    const auto draw = [&](int) {
        return std::ldexp(std::uniform_real_distribution<>(-1, 1)(random), Between(random, -6, 7));
    };
    const auto a = Tabulate<T>(COUNT, draw);
    const auto b = Tabulate<T>(COUNT, draw);
    const auto old = Tabulate<T>(COUNT, draw);
    const std::string_view initial = simd::CurrentPath();
    for (const Case<T>& test : RealCases<T>()) {
        Ub ub("950");
        ub.Put(A, a);
        ub.Put(B, b);
        std::set<std::vector<uint64_t>> answers;
        for (const std::string_view path : simd::Paths()) {
            simd::SelectPath(path);
            ub.Put(0, old);
            ub.Run([&] { test.call(At<T>(0), At<T>(A), At<T>(B)); });
            answers.insert(ub.Get<uint64_t>(0, 1024));
        }
        EXPECT_EQ(answers.size(), 1) << test.name << " depends on the instruction set";
        const auto results = ub.Get<T>(0, COUNT);
        for (int lane = 0; lane < COUNT; ++lane) {
            const double exact = test.reference(a[lane], b[lane], old[lane]);
            const double unit = std::ldexp(1, std::max(std::ilogb(exact), lowestExponent) - digits + 1);
            const double result = results[lane];
            ASSERT_TRUE(std::isnan(exact)
                            ? std::isnan(result)
                            : result == static_cast<T>(exact) || std::abs(result - exact) <= 1.001 * test.units * unit)
                << test.name << " of " << a[lane] << " and " << b[lane] << " gives " << result << ", not " << exact;
        }
    }
    simd::SelectPath(initial);
}

TEST(VectorArithmetic, Floats) { CheckRealCases<float>(24, -126); }
TEST(VectorArithmetic, Halves) { CheckRealCases<half>(11, -14); }

TEST(VectorArithmetic, IntegersWrap)
{
    const Case<int16_t> cases[] = {
        {CALL(Add, a, b), GIVES(a + b)},
        {CALL(Mul, a, b), GIVES(a * b)},
        {CALL(Min, a, b), GIVES(std::min(a, b))},
        {CALL(And, a, b), GIVES(int(a) & int(b))},
        {CALL(Or, a, b), GIVES(int(a) | int(b))},
        {CALL(Not, a), GIVES(~int(a))},
        {CALL(ShiftLeft, a, 3), GIVES(a * 8)},
        {CALL(ShiftRight, a, 3), GIVES(std::floor(a / 8))},
        {CALL(ShiftRight, a, 16), GIVES(a < 0 ? -1 : 0)},
    };
    std::mt19937 random(3);
    const auto a = RandomValues<int16_t>(random, COUNT, 32767);
    const auto b = RandomValues<int16_t>(random, COUNT, 32767);
    Ub ub;
    ub.Put(A, a);
    ub.Put(B, b);
    for (const auto& test : cases) {
        ub.Run([&] { test.call(At<int16_t>(0), At<int16_t>(A), At<int16_t>(B)); });
        EXPECT_EQ(ub.Get<int16_t>(0, COUNT),
                  Tabulate<int16_t>(COUNT, [&](int i) { return int64_t(test.reference(a[i], b[i], 0)); }))
            << test.name;
    }
}

TEST(VectorArithmetic, ExceptionalValuesHaveOneEncoding)
{
    Ub ub;
    ub.Put<float>(A, {-NAN, INFINITY, -INFINITY, -0.F});
    ub.Run([] {
        Exp(At<float>(0), At<float>(A), 4);
        Muls(At<float>(32), At<float>(A), 0, 4);
        Maxs(At<float>(64), At<float>(A), 0, 4);
    });
    EXPECT_THAT(ub.Get<uint32_t>(0, 4), ElementsAre(0x7fc00000, 0x7f800000, 0, 0x3f800000));
    EXPECT_THAT(ub.Get<uint32_t>(32, 4), ElementsAre(0x7fc00000, 0x7fc00000, 0x7fc00000, 0x80000000));
    EXPECT_THAT(ub.Get<uint32_t>(64, 4), ElementsAre(0x7fc00000, 0x7f800000, 0, 0));
}

TEST(VectorArithmetic, OnlyDav3510DropsSubnormals)
{
    const auto run = [](const char* chip) {
        Ub ub(chip);
        ub.Put<float>(A, {0x1p-128});
        ub.Put<float>(A + 32, {-0x1p-125});
        ub.Put<float>(A + 64, {4});
        ub.Put<float>(A + 96, {-100});
        ub.Put<float>(A + 128, {0x1p127});
        ub.Run([] {
            Sqrt(At<float>(0), At<float>(A), 1);
            Rsqrt(At<float>(32), At<float>(A), 1, 1, {});
            Ln(At<float>(64), At<float>(A), 1);
            Div(At<float>(96), At<float>(A + 32), At<float>(A + 64), 1);
            Exp(At<float>(128), At<float>(A + 96), 1);
            Reciprocal(At<float>(160), At<float>(A + 128), 1);
            Sqrt<float, true, EXACT_SQRT>(At<float>(192), At<float>(A), 1, 1, {});
        });
        return Tabulate<float>(7, [&](int i) { return ub.Get<float>(32 * i, 1)[0]; });
    };
    EXPECT_THAT(run("950"), ElementsAre(0, INFINITY, -INFINITY, 0, 0, 0, 0x1p-64));
    EXPECT_THAT(run("910B3"), ElementsAre(0x1p-64, 0x1p64, testing::FloatEq(-88.722839), -0x1p-127, 27 * 0x1p-149,
                                          0x1p-127, 0x1p-64));
}

TEST(VectorArithmetic, AFlushedHalfKeepsItsSign)
{
    Ub ub("950");
    ub.Put<uint16_t>(A, {0x8400, 0x0800, 0x03ff});
    ub.Put<half>(B, {2, 2, 0.25});
    ub.Run([] { Div(At<half>(0), At<half>(A), At<half>(B), 3); });
    EXPECT_THAT(ub.Get<uint16_t>(0, 3), ElementsAre(0x8000, 0x0400, 0));
}

TEST(VectorArithmetic, OnlyHalfSaturates)
{
    Ub ub("950");
    ub.Put<uint16_t>(A, {0x7f7f});
    ub.Put<uint16_t>(B, {0x7bff});
    ub.Run([] {
        SetSaturationFlag<SaturationMode::FLOAT>(true);
        Add(At<bfloat16_t>(0), At<bfloat16_t>(A), At<bfloat16_t>(A), 1);
        Add(At<half>(32), At<half>(B), At<half>(B), 1);
    });
    EXPECT_THAT(ub.Get<uint16_t>(0, 1), ElementsAre(0x7f80));
    EXPECT_THAT(ub.Get<uint16_t>(32, 1), ElementsAre(0x7bff));
}

TEST(VectorArithmetic, OnlyMulsCastRoundsTiesAway)
{
    Ub ub("950");
    ub.Put<float>(A, {2049});
    ub.Put<float>(B, {0});
    ub.Run([] {
        MulsCast(At<half>(0), At<float>(A), 1.0F, 1);
        AddReluCast(At<half>(32), At<float>(A), At<float>(B), 1);
    });
    EXPECT_THAT(ub.Get<uint16_t>(0, 1), ElementsAre(0x6801));
    EXPECT_THAT(ub.Get<uint16_t>(32, 1), ElementsAre(0x6800));
}

TEST(VectorArithmetic, ReductionsOrderTheZeros)
{
    Ub ub("950");
    ub.Put<float>(A, {-0.F, 0.F, 0.F});
    ub.Put<float>(B, {0.F, -0.F, -0.F});
    ub.Run([] {
        ReduceMax(At<float>(0), At<float>(A), At<float>(512), 3, true);
        ReduceMin(At<float>(32), At<float>(B), At<float>(512), 3, true);
    });
    EXPECT_THAT(ub.Get<uint32_t>(0, 2), ElementsAre(0, 1));
    EXPECT_THAT(ub.Get<uint32_t>(32, 2), ElementsAre(0x80000000, 1));
}

template <class To, class Bits = To, class From>
std::vector<Bits> Casted(const std::vector<From>& values, RoundMode mode, bool saturates = false)
{
    Ub ub("950");
    ub.Put(A, values);
    ub.Run([&] {
        SetSaturationFlag<SaturationMode::FLOAT>(saturates);
        Cast(At<To>(0), At<From>(A), mode, values.size());
    });
    return ub.Get<Bits>(0, values.size() * sdk::BITS_OF<To> / sdk::BITS_OF<Bits>);
}

TEST(VectorCast, RoundsInEveryMode)
{
    using enum RoundMode;
    const std::vector<float> steps = {0.5, 1.5, 2.5, -0.5, -1.5, 0.25, -2.75, 2};
    const std::pair<RoundMode, std::vector<int>> modes[] = {
        {CAST_RINT, {0, 2, 2, 0, -2, 0, -3, 2}},  {CAST_FLOOR, {0, 1, 2, -1, -2, 0, -3, 2}},
        {CAST_CEIL, {1, 2, 3, 0, -1, 1, -2, 2}},  {CAST_ROUND, {1, 2, 3, -1, -2, 0, -3, 2}},
        {CAST_TRUNC, {0, 1, 2, 0, -1, 0, -2, 2}}, {CAST_ODD, {1, 1, 3, -1, -1, 1, -3, 2}},
    };
    for (const auto& [mode, whole] : modes) {
        SCOPED_TRACE(static_cast<int>(mode));
        // From `base` on, the narrow type holds only whole numbers.
        const auto beyond = [&](float base, const auto& of) {
            return Tabulate<float>(8, [&](int i) { return of[i] + std::copysign(base, steps[i]); });
        };
        const auto widened = [](const auto& values) { return std::vector<float>(values.begin(), values.end()); };
        EXPECT_EQ(widened(Casted<half>(beyond(1024, steps), mode)), beyond(1024, whole));
        if (mode != CAST_ODD) {
            EXPECT_EQ(widened(Casted<bfloat16_t>(beyond(128, steps), mode)), beyond(128, whole));
            EXPECT_EQ(Casted<int32_t>(steps, mode), whole);
            EXPECT_EQ(Casted<float>(steps, mode), widened(whole));
            const auto large =
                Tabulate<int32_t>(8, [&](int i) { return int(4 * steps[i]) + (steps[i] < 0 ? -1 : 1) * (1 << 25); });
            EXPECT_EQ(Casted<float>(large, mode),
                      Tabulate<float>(8, [&](int i) { return 4 * beyond(1 << 23, whole)[i]; }));
        }
    }
}

TEST(VectorCast, Overflows)
{
    using enum RoundMode;
    const std::vector<float> wild = {1e6, -INFINITY, -NAN};
    EXPECT_THAT((Casted<half, uint16_t>(wild, CAST_NONE)), ElementsAre(0x7c00, 0xfc00, 0x7e00));
    EXPECT_THAT((Casted<half, uint16_t>(wild, CAST_TRUNC)), ElementsAre(0x7bff, 0xfc00, 0x7e00));
    EXPECT_THAT((Casted<half, uint16_t>(wild, CAST_NONE, true)), ElementsAre(0x7bff, 0xfbff, 0));
    EXPECT_THAT((Casted<half, uint16_t>(wild, CAST_CEIL, true)), ElementsAre(0x7bff, 0xfbff, 0));
    EXPECT_THAT(Casted<int16_t>(wild, CAST_RINT), ElementsAre(32767, -32768, 0));
    EXPECT_THAT(Casted<int16_t>(std::vector{40000, -40000, 5}, CAST_NONE), ElementsAre(32767, -32768, 5));
}

TEST(VectorCast, NarrowFormats)
{
    using enum RoundMode;
    EXPECT_THAT((Casted<int4b_t, uint8_t>(std::vector<half>{1, -2, 9, -9}, CAST_RINT)), ElementsAre(0xe1, 0x87));
    EXPECT_THAT((Casted<fp8_e4m3fn_t, uint8_t>(std::vector<float>{1, -448, 17}, CAST_RINT)),
                ElementsAre(0x38, 0xfe, 0x58));
    EXPECT_THAT((Casted<fp4x2_e2m1_t, uint8_t>(std::vector<bfloat16_t>{0.5, -6}, CAST_RINT)), ElementsAre(0xf1));
    Ub ub;
    ub.Put<uint8_t>(A, {0xe1, 0x87});
    ub.Run([] { Cast(At<half>(0), At<int4b_t>(A), CAST_NONE, 4); });
    EXPECT_THAT(ub.Get<half>(0, 4), ElementsAre(1.F, -2.F, 7.F, -8.F));
}

TEST(VectorCast, FromInt32ToHalfTakesTheScale)
{
    Ub ub;
    ub.Put<int32_t>(A, {100000, -6});
    const auto cast = [] { Cast(At<half>(0), At<int32_t>(A), RoundMode::CAST_NONE, 2); };
    EXPECT_THAT(ub.Try(cast), Says("SetDeqScale"));
    ub.Run([&] {
        SetDeqScale(half(0.25));
        cast();
    });
    EXPECT_THAT(ub.Get<half>(0, 2), ElementsAre(24992.F, -1.5F));
}

TEST(VectorCast, NarrowsInPlace)
{
    Ub ub;
    ub.Put(0, Iota<float>(COUNT));
    ub.Run([] { Cast(At<half>(0), At<float>(0), RoundMode::CAST_NONE, COUNT); });
    EXPECT_EQ(ub.Get<half>(0, COUNT), Iota<half>(COUNT));
}

TEST(VectorCompare, GivesBitsThatSelectReads)
{
    Ub ub;
    ub.Put(A, Tabulate<float>(128, [](int i) { return i % 4 == 3 ? NAN : i % 4; }));
    const uint8_t expected[] = {0x11, 0x44, 0x22, 0x33, 0x66, 0xdd};
    for (int mode = 0; mode < 6; ++mode) {
        ub.Run([&] { Compares(At<uint8_t>(B), At<float>(A), 1, static_cast<CMPMODE>(mode), 128); });
        EXPECT_EQ(ub.Get<uint8_t>(B, 16), std::vector<uint8_t>(16, expected[mode])) << mode;
    }
    ub.Put(A, Iota<float>(128));
    ub.Put<uint64_t>(B, {0b10, 0b100});
    ub.Run([] {
        Select(At<float>(0), At<uint8_t>(B), At<float>(A), -1, SELMODE::VSEL_TENSOR_SCALAR_MODE, 128);
        Select(At<float>(512), At<uint8_t>(B), At<float>(A), At<float>(0), SELMODE::VSEL_CMPMASK_SPR, 128);
    });
    EXPECT_EQ(ub.Get<float>(0, 128), Tabulate<float>(128, [](int i) { return i == 1 || i == 66 ? i : -1; }));
    EXPECT_EQ(ub.Get<float>(512, 128), Tabulate<float>(128, [](int i) { return i % 64 == 1 || i == 66 ? i : -1; }));
}

TEST(VectorArithmetic, WhatTheChipLacksIsNamed)
{
    Ub ub;
    const auto x = At<bfloat16_t>(0);
    EXPECT_THAT(ub.Try([&] { Add(x, x, x, 8); }), Says("Add", "bfloat16_t", "910B3", "--chip dav-3510"));
    EXPECT_THAT(ub.Try([&] { Cast(At<half>(A), x, RoundMode::CAST_RINT, 8); }), Says("a cast from bfloat16_t to half"));
    EXPECT_THAT(ub.Try([&] { Cast(x, At<float>(A), RoundMode::CAST_ODD, 8); }), Says("CAST_ODD"));
    EXPECT_THAT(ub.Try([&] { MulAddDst(At<half>(0), At<float>(A), At<float>(A), 8); }),
                Says("cannot give half from float"));
}

}  // namespace
}  // namespace cubelab::test
