// Masks, arithmetic and reductions on registers, against each operation's definition.
#include <cmath>

#include "tests/vector/register_test.h"

namespace cubelab::test::registers {
namespace {

using testing::ElementsAre;

TEST(Registers, MaskedLanesAreZeroedOrKept)
{
    Ub ub("950");
    ub.Put(A, Iota<float>(64));
    ub.Run([] {
        const auto x = Loaded<float>(A);
        RegTensor<float> y = x;
        MaskReg large;
        MaskReg chosen;
        Compares<float, CMPMODE::GE>(large, x, 10, Leading<float>(20));
        Not(chosen, large, CreateMask<float, MaskPattern::M3>());
        Duplicate<float, MaskMergeMode::MERGING>(y, -1, large);
        StoreAll(0, y);
        Neg(y, x, chosen);
        StoreAll(256, y);
        Select(y, x, y, large);
        StoreAll(512, y);
        StoreAlign(PointerAt<uint8_t>(768), large);
        LoadAlign<uint8_t, MaskDist::DIST_DS>(chosen, PointerAt<uint8_t>(768));
        Pack(large, large);
        Xor(chosen, chosen, large, Leading<uint8_t>(128));
        StoreAlign(PointerAt<uint8_t>(1024), chosen);
    });
    const auto isLarge = [](int i) { return i >= 10 && i < 20; };
    const auto negated = [&](int i) { return i % 3 == 0 && !isLarge(i) ? -i : 0; };
    EXPECT_EQ(ub.Get<float>(0, 64), Tabulate<float>(64, [&](int i) { return isLarge(i) ? -1 : i; }));
    EXPECT_EQ(ub.Get<float>(256, 64), Tabulate<float>(64, negated));
    EXPECT_EQ(ub.Get<float>(512, 64), Tabulate<float>(64, [&](int i) { return isLarge(i) ? i : negated(i); }));
    EXPECT_THAT(ub.Get<uint64_t>(768, 4), ElementsAre(0x1111110000000000, 0x1111, 0, 0));
    EXPECT_THAT(ub.Get<uint64_t>(1024, 4), ElementsAre(0, 0, 0, 0));
}

TEST(Registers, AWideMaskChoosesAlternateNarrowLanes)
{
    Ub ub("950");
    ub.Put(A, std::vector<uint8_t>(256, 0x3a));
    ub.Run([] {
        const auto packed = Loaded<int8_t>(A);
        RegTensor<int8_t> low;
        ShiftLefts(low, packed, 4, CreateMask<int8_t>());
        Select(low, low, packed, CreateMask<int16_t>());
        ShiftRights(low, low, 4, CreateMask<int8_t>());
        StoreAll(0, low);
    });
    EXPECT_EQ(ub.Get<int8_t>(0, 256), Tabulate<int8_t>(256, [](int i) { return i % 2 == 0 ? -6 : 3; }));
}

TEST(Registers, PackAndReduce)
{
    Ub ub("950");
    ub.Put(A, Tabulate<int16_t>(128, [](int i) { return 50 - std::abs(i - 70); }));
    ub.Run([] {
        RegTensor<int16_t> x = Loaded<int16_t>(A);
        RegTensor<int32_t> wide;
        RegTensor<uint16_t> narrow;
        UnPack(wide, x);
        StoreAll(0, wide);
        Pack<uint16_t, int32_t, HighLowPart::HIGHEST>(narrow, wide);
        StoreAll(256, narrow);
        ReduceDataBlock(wide, x, Leading<int16_t>(18));
        StoreAll(512, wide);
        Reduce<ReduceType::MAX>(x, x, CreateMask<int16_t>());
        StoreAll(768, x);
        Duplicate(x, x, Leading<int16_t>(3));
        StoreAll(1024, x);
    });
    EXPECT_EQ(ub.Get<int32_t>(0, 64), Tabulate<int32_t>(64, [](int i) { return i - 20; }));
    EXPECT_EQ(ub.Get<int16_t>(256, 128), Tabulate<int16_t>(128, [](int i) { return i < 64 ? 0 : i - 84; }));
    EXPECT_THAT(ub.Get<int32_t>(512, 3), ElementsAre(-200, -7, 0));
    EXPECT_THAT(ub.Get<int16_t>(768, 3), ElementsAre(50, 70, 0));
    EXPECT_THAT(ub.Get<int16_t>(1024, 4), ElementsAre(50, 50, 50, 0));
}

TEST(Registers, FusedOperationsTakeTheirInputsInOrder)
{
    Ub ub("950");
    ub.Run([] {
        const MaskReg all = CreateMask<float>();
        RegTensor<float> x[3];
        for (int i = 0; i < 3; ++i) {
            Duplicate(x[i], 2 + i);
        }
        MulDstAdd(x[0], x[1], x[2], all);
        MulAddDst(x[0], x[1], x[2], all);
        Axpy(x[0], x[1], 10, all);
        ExpSub(x[1], x[1], x[2], all);
        Log2(x[2], x[2], all);
        for (int i = 0; i < 3; ++i) {
            Store(PointerAt<float>(4 * i), x[i], 1);
        }
    });
    EXPECT_THAT(ub.Get<float>(0, 3), ElementsAre(52, testing::FloatEq(std::exp(-1.F)), 2));
}

TEST(Registers, MaskedLanesOfAnExtremeAreTheEndsOfTheirType)
{
    Ub ub("950");
    ub.Put(A, Iota<int32_t>(64));
    ub.Run([] {
        RegTensor<int32_t> x;
        RegTensor<uint16_t> y;
        RegTensor<float> z;
        ReduceDataBlock<ReduceType::MAX, int32_t, MaskMergeMode::ZEROING>(x, Loaded<int32_t>(A), Leading<int32_t>(3));
        StoreAll(0, x);
        Reduce<ReduceType::MIN>(x, Loaded<int32_t>(A), Leading<int32_t>(0));
        StoreAll(256, x);
        ReduceDataBlock<ReduceType::MIN>(y, Loaded<uint16_t>(A), Leading<uint16_t>(1));
        StoreAll(512, y);
        Reduce<ReduceType::MAX>(z, Loaded<float>(A), Leading<float>(0));
        StoreAll(768, z);
    });
    EXPECT_THAT(ub.Get<int32_t>(0, 2), ElementsAre(2, INT32_MIN));
    EXPECT_THAT(ub.Get<int32_t>(256, 2), ElementsAre(INT32_MAX, 0));
    EXPECT_THAT(ub.Get<uint16_t>(512, 2), ElementsAre(0, UINT16_MAX));
    EXPECT_THAT(ub.Get<float>(768, 2), ElementsAre(-INFINITY, 0));
}

TEST(Registers, PairsAreAddedWithoutTheirMaskedLanes)
{
    Ub ub("950");
    ub.Put(A, Iota<float>(64));
    ub.Run([] {
        RegTensor<float> sums;
        PairReduceElem<PairReduce::SUM, float, MaskMergeMode::ZEROING>(sums, Loaded<float>(A), Leading<float>(5));
        StoreAll(0, sums);
    });
    EXPECT_THAT(ub.Get<float>(0, 4), ElementsAre(1, 5, 4, 0));
}

constexpr DivSpecificMode EXACT_DIV = {MaskMergeMode::ZEROING, false, DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr ExpSpecificMode EXACT_EXP = {MaskMergeMode::ZEROING, ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr SqrtSpecificMode EXACT_SQRT = {MaskMergeMode::ZEROING, true};

TEST(Registers, SubnormalsAreZerosUnlessTheAlgorithmKeepsThem)
{
    Ub ub("950");
    ub.Put<uint32_t>(A, {0x3f800000, 0x0014440b});
    ub.Put<uint32_t>(B, {0x8036a794, 0x0053e3cf});
    ub.Run([] {
        RegTensor<float> x;
        Div(x, Loaded<float>(A), Loaded<float>(B), Leading<float>(2));
        Store(PointerAt<float>(0), x, 2);
        Div<float, &EXACT_DIV>(x, Loaded<float>(A), Loaded<float>(B), Leading<float>(2));
        Store(PointerAt<float>(8), x, 2);
        Duplicate(x, 0x1p-140F);
        RegTensor<float> root;
        Sqrt(root, x, Leading<float>(1));
        Store(PointerAt<float>(16), root, 1);
        Sqrt<float, &EXACT_SQRT>(root, x, Leading<float>(1));
        Store(PointerAt<float>(20), root, 1);
        RegTensor<half> power;
        RegTensor<half> y;
        Duplicate(power, -16.640625);
        Exp(y, power, Leading<half>(1));
        Store(PointerAt<half>(32), y, 1);
        Exp<half, &EXACT_EXP>(y, power, Leading<half>(1));
        Store(PointerAt<half>(34), y, 1);
    });
    EXPECT_THAT(ub.Get<float>(0, 2), ElementsAre(-INFINITY, testing::IsNan()));
    EXPECT_THAT(ub.Get<uint32_t>(8, 2), ElementsAre(0xff15e301, 0x3e775fbc));
    EXPECT_THAT(ub.Get<float>(16, 2), ElementsAre(0, 0x1p-70F));
    EXPECT_THAT(ub.Get<uint16_t>(32, 2), ElementsAre(0, 1));
}

TEST(Registers, OnlyHalfSaturatesInArithmetic)
{
    Ub ub("950");
    ub.Run([] {
        SetCtrlSpr<48, 48>(0);
        RegTensor<half> x;
        RegTensor<bfloat16_t> y;
        Duplicate(x, 60000);
        Duplicate(y, 3e38F);
        Add(x, x, x, Leading<half>(1));
        Add(y, y, y, Leading<half>(1));
        Store(PointerAt<half>(0), x, 1);
        Store(PointerAt<bfloat16_t>(2), y, 1);
    });
    EXPECT_THAT(ub.Get<uint16_t>(0, 2), ElementsAre(0x7bff, 0x7f80));
}

TEST(Registers, ScalarsKeepAllTheirBits)
{
    Ub ub("950");
    ub.Run([] {
        RegTensor<fp4x2_e2m1_t> pairs;
        Duplicate(pairs, fp4x2_e2m1_t{0x21});
        StoreAll(0, pairs);
        RegTensor<int8_t> x;
        RegTensor<int8_t> y;
        Duplicate(x, -8);
        ShiftLefts(y, x, int16_t{256}, CreateMask<int8_t>());
        Store(PointerAt<int8_t>(256), y, 1);
        ShiftRights(y, x, int16_t{257}, CreateMask<int8_t>());
        Store(PointerAt<int8_t>(257), y, 1);
    });
    EXPECT_EQ(ub.Get<uint8_t>(0, 256), std::vector<uint8_t>(256, 0x21));
    EXPECT_THAT(ub.Get<int8_t>(256, 2), ElementsAre(0, -1));
}

TEST(Registers, ADecreasingRangeEndsAtItsScalar)
{
    Ub ub("950");
    ub.Run([] {
        RegTensor<int16_t> x;
        RegTensor<int8_t> y;
        RegTensor<float> z;
        Arange<int16_t, IndexOrder::DECREASE_ORDER>(x, 10);
        Arange<int8_t, IndexOrder::DECREASE_ORDER>(y, 3);
        Arange<float, IndexOrder::DECREASE_ORDER>(z, 0.1F);
        StoreAll(0, x);
        StoreAll(256, y);
        StoreAll(512, z);
    });
    EXPECT_EQ(ub.Get<int16_t>(0, 128), Tabulate<int16_t>(128, [](int i) { return 137 - i; }));
    EXPECT_EQ(ub.Get<int8_t>(256, 256), Tabulate<int8_t>(256, [](int i) { return 258 - i; }));
    EXPECT_EQ(ub.Get<float>(512, 64), Tabulate<float>(64, [](int i) { return 63 - i + 0.1F; }));
}

TEST(Registers, MulsCastRoundsTiesAwayAndAbsSubTakesIntegers)
{
    Ub ub("950");
    ub.Put<float>(A, {1024.5, -1024.5, 7});
    ub.Put<int64_t>(B, {-5, int64_t{1} << 40, 9});
    ub.Run([] {
        RegTensor<half> narrow;
        MulsCast<half, float, float, RegLayout::ONE>(narrow, Loaded<float>(A), 2, Leading<float>(2));
        StoreAll(0, narrow);
        RegTensor<int64_t> x;
        Duplicate(x, 3);
        AbsSub(x, x, Loaded<int64_t>(B), Leading<int64_t>(2));
        StoreAll(256, x);
    });
    EXPECT_THAT(ub.Get<half>(0, 6), ElementsAre(0, 2050, 0, -2050, 0, 0));
    EXPECT_THAT(ub.Get<int64_t>(256, 3), ElementsAre(8, (int64_t{1} << 40) - 3, 0));
}

}  // namespace
}  // namespace cubelab::test::registers
