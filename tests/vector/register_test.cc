// The register API: values against each operation's definition, and its place in the instruction stream.
#include <cmath>

#include "tests/vector/ub_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using namespace AscendC::Reg;
using testing::ElementsAre;

constexpr uint32_t A = 8192;
constexpr uint32_t B = 16384;
constexpr int SKIPPED = Ub::UNTOUCHED;

template <class T>
RegTensor<T> Loaded(uint32_t address)
{
    RegTensor<T> values;
    LoadAlign(values, PointerAt<T>(address));
    return values;
}

template <class T>
void StoreAll(uint32_t address, const RegTensor<T>& values)
{
    StoreAlign(PointerAt<uint8_t>(address), values, CreateMask<uint8_t>());
}

template <class T>
MaskReg Leading(uint32_t count)
{
    return UpdateMask<T>(count);
}

void ScaleAndShift(float* to, float* from, uint32_t count)
{
    while (count > 0) {
        RegTensor<float> x;
        MaskReg mask = UpdateMask<float>(count);
        LoadAlign<float, PostLiteral::POST_MODE_UPDATE>(x, from, 64);
        Muls(x, x, 3, mask);
        Adds(x, x, 1, mask);
        StoreAlign<float, PostLiteral::POST_MODE_UPDATE>(to, x, 64, mask);
    }
}

TEST(Registers, ALoopWithATailHasTheFootprintOfItsElements)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<float>(200));
    ub.Run([] { asc_vf_call<ScaleAndShift>(PointerAt<float>(0), PointerAt<float>(A), 150); });
    EXPECT_EQ(ub.Get<float>(0, 150), Tabulate<float>(150, [](int i) { return 3 * i + 1; }));
    EXPECT_EQ(ub.Get<uint8_t>(600, 1)[0], SKIPPED);
    EXPECT_EQ(watcher.read, Range(A, 600));
    EXPECT_EQ(watcher.written, Range(0, 600));
}

TEST(Registers, AFunctionWaitsBehindItsPipe)
{
    Ub ub("950");
    const Gm<float> input(Iota<float>(64));
    ub.Run([&] {
        WaitFlag<HardEvent::MTE2_V>(0);
        ScaleAndShift(PointerAt<float>(0), PointerAt<float>(A), 64);
        DataCopy(At<float>(A), input.Tensor(), 64);
        SetFlag<HardEvent::MTE2_V>(0);
    });
    EXPECT_EQ(ub.Get<float>(0, 64), Tabulate<float>(64, [](int i) { return 3 * i + 1; }));
}

TEST(Registers, KeepTheirValuesThroughALongFunction)
{
    Ub ub("950");
    ub.Run([] {
        RegTensor<int32_t> sum;
        RegTensor<int32_t> lanes;
        Duplicate(sum, 0);
        Arange(lanes, 1);
        for (int step = 0; step < 3000; ++step) {
            Add(sum, sum, lanes, CreateMask<int32_t>());
        }
        StoreAll(0, sum);
        EXPECT_EQ(At<int32_t>(0).GetValue(1), 6000);
    });
    EXPECT_EQ(ub.Get<int32_t>(0, 64), Tabulate<int32_t>(64, [](int i) { return 3000 * (i + 1); }));
}

template <LoadDist DIST>
void CheckLoad(int (*source)(int byte))
{
    Ub ub("950");
    const auto bytes = Tabulate<uint8_t>(512, [](int i) { return 1 + i % 251; });
    ub.Put(A, bytes);
    ub.Run([] {
        RegTensor<uint8_t> x;
        LoadAlign<uint8_t, DIST>(x, PointerAt<uint8_t>(A - 64), CreateAddrReg<half>(1, 8, 3, 8));
        StoreAll(0, x);
    });
    EXPECT_EQ(ub.Get<uint8_t>(0, 256),
              Tabulate<uint8_t>(256, [&](int i) { return source(i) < 0 ? 0 : bytes[source(i)]; }))
        << static_cast<int>(DIST);
}

TEST(Registers, LoadsSpreadTheirElements)
{
    using enum LoadDist;
    CheckLoad<DIST_NORM>([](int i) { return i; });
    CheckLoad<DIST_BRC_B32>([](int i) { return i % 4; });
    CheckLoad<DIST_US_B8>([](int i) { return i / 2; });
    CheckLoad<DIST_US_B16>([](int i) { return i / 4 * 2 + i % 2; });
    CheckLoad<DIST_DS_B16>([](int i) { return i / 2 * 4 + i % 2; });
    CheckLoad<DIST_UNPACK_B16>([](int i) { return i % 4 < 2 ? i / 4 * 2 + i % 2 : -1; });
    CheckLoad<DIST_UNPACK4_B8>([](int i) { return i % 4 == 0 ? i / 4 : -1; });
    CheckLoad<DIST_BLK>([](int i) { return i % 32; });
    CheckLoad<DIST_E2B_B16>([](int i) { return i / 32 * 2 + i % 2; });
}

template <StoreDist DIST>
void CheckStore(int count, int (*source)(int byte))
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<uint8_t>(256));
    ub.Run([] { StoreAlign<uint8_t, DIST>(PointerAt<uint8_t>(0), Loaded<uint8_t>(A), Leading<uint8_t>(100)); });
    EXPECT_EQ(ub.Get<uint8_t>(0, 256), Tabulate<uint8_t>(256, [&](int i) { return i < count ? source(i) : SKIPPED; }))
        << static_cast<int>(DIST);
    EXPECT_EQ(watcher.written, Range(0, count));
}

TEST(Registers, StoresPackTheirElements)
{
    using enum StoreDist;
    CheckStore<DIST_NORM_B32>(100, [](int i) { return i; });
    CheckStore<DIST_FIRST_ELEMENT_B16>(2, [](int i) { return i; });
    CheckStore<DIST_PACK_B16>(50, [](int i) { return 2 * i; });
    CheckStore<DIST_PACK_B32>(50, [](int i) { return i / 2 * 4 + i % 2; });
    CheckStore<DIST_PACK4_B32>(25, [](int i) { return 4 * i; });
}

TEST(Registers, BlocksAndUnalignedAccesses)
{
    Ub ub("950");
    Watcher watcher;
    ub.Put(A, Iota<int32_t>(256));
    ub.Run([] {
        RegTensor<int32_t> x;
        LoadAlign<int32_t, DataCopyMode::DATA_BLOCK_COPY>(x, PointerAt<int32_t>(A), 3, Leading<int32_t>(10));
        StoreAlign<int32_t, DataCopyMode::DATA_BLOCK_COPY>(PointerAt<int32_t>(0), x, 2, Leading<int32_t>(17));
        UnalignReg carry;
        int32_t* to = PointerAt<int32_t>(B + 4);
        Load(x, PointerAt<int32_t>(A + 404));
        StoreUnAlign(to, x, carry, 2);
        StoreUnAlign(to, x, carry, 1);
        StoreUnAlignPost(to, carry, 0);
    });
    EXPECT_THAT(ub.Get<int32_t>(64, 8), ElementsAre(24, 25, 26, 27, 28, 29, 30, 31));
    EXPECT_THAT(ub.Get<int32_t>(128, 1), ElementsAre(0));
    EXPECT_THAT(ub.Get<int32_t>(B + 4, 3), ElementsAre(101, 102, 101));
    EXPECT_EQ(watcher.read, Range(A, 32) | Range(A + 96, 32) | Range(A + 404, 8));
    EXPECT_EQ(watcher.written, Range(0, 32) | Range(64, 32) | Range(128, 4) | Range(B + 4, 12));
}

TEST(Registers, InterleaveInRegistersAndInMemory)
{
    Ub ub("950");
    ub.Put(A, Iota<int16_t>(256));
    ub.Run([] {
        RegTensor<int16_t> x;
        RegTensor<int16_t> y;
        LoadAlign<int16_t, LoadDist::DIST_DINTLV_B16>(x, y, PointerAt<int16_t>(A));
        StoreAlign<int16_t, StoreDist::DIST_INTLV_B16>(PointerAt<int16_t>(0), y, x, Leading<int16_t>(1));
        Interleave(x, y, x, y);
        StoreAll(512, y);
        DeInterleave(x, y, x, y);
        StoreAll(768, y);
    });
    EXPECT_EQ(ub.Get<int16_t>(0, 256), Tabulate<int16_t>(256, [](int i) { return i ^ 1; }));
    EXPECT_EQ(ub.Get<int16_t>(512, 128), Tabulate<int16_t>(128, [](int i) { return 128 + i; }));
    EXPECT_EQ(ub.Get<int16_t>(768, 128), Tabulate<int16_t>(128, [](int i) { return 2 * i + 1; }));
}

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

template <RegLayout LAYOUT, SatMode SATURATION = SatMode::NO_SAT>
constexpr CastTrait TRAIT = {LAYOUT, SATURATION, MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

TEST(Registers, CastsPlaceNarrowElementsByTheLayout)
{
    Ub ub("950");
    ub.Put(A, Iota<half>(128));
    ub.Put(B, Tabulate<uint8_t>(256, [](int i) { return i % 4 == 2 ? 0xf1 : 0; }));
    ub.Run([] {
        RegTensor<float> wide;
        RegTensor<half> narrow;
        Cast<float, half, TRAIT<RegLayout::ONE>>(wide, Loaded<half>(A), Leading<half>(21));
        StoreAll(0, wide);
        Cast<half, float, TRAIT<RegLayout::ONE>>(narrow, wide, Leading<float>(5));
        StoreAll(256, narrow);
        RegTensor<bfloat16_t> values;
        RegTensor<fp4x2_e2m1_t> pairs;
        Cast<bfloat16_t, fp4x2_e2m1_t, TRAIT<RegLayout::TWO>>(values, Loaded<fp4x2_e2m1_t>(B), CreateMask<uint8_t>());
        StoreAll(512, values);
        Cast<fp4x2_e2m1_t, bfloat16_t, TRAIT<RegLayout::ONE>>(pairs, values, Leading<half>(6));
        StoreAll(768, pairs);
    });
    EXPECT_EQ(ub.Get<float>(0, 64), Tabulate<float>(64, [](int i) { return i < 10 ? 2 * i + 1 : 0; }));
    EXPECT_EQ(ub.Get<half>(256, 128), Tabulate<half>(128, [](int i) { return i % 2 == 1 && i < 10 ? i : 0; }));
    EXPECT_EQ(ub.Get<bfloat16_t>(512, 128), Tabulate<bfloat16_t>(128, [](int i) { return i % 2 == 0 ? 0.5 : -6; }));
    EXPECT_EQ(ub.Get<uint32_t>(768, 64), Tabulate<uint32_t>(64, [](int i) { return i < 3 ? 0xf100 : 0; }));
}

template <class T>
struct Widener {
    static void Run(T* from)
    {
        static constexpr CastTrait ODD = {RegLayout::ONE};
        RegTensor<half> narrow;
        RegTensor<float> wide;
        LoadAlign(narrow, reinterpret_cast<half*>(from));
        Cast<float, half, ODD>(wide, narrow, CreateMask<half>());
        StoreAll(0, wide);
    }
};

TEST(Registers, ATraitMayBeLocalToATemplatesFunction)
{
    Ub ub("950");
    ub.Put(A, Iota<half>(128));
    ub.Run([] { Widener<uint16_t>::Run(PointerAt<uint16_t>(A)); });
    EXPECT_EQ(ub.Get<float>(0, 64), Tabulate<float>(64, [](int i) { return 2 * i + 1; }));
}

TEST(Registers, ACastWrapsOnlyWhenTheControlLeavesItTheChoice)
{
    Ub ub("950");
    ub.Put<half>(A, {257});
    ub.Run([] {
        RegTensor<uint8_t> byte;
        Cast<uint8_t, half, TRAIT<RegLayout::ZERO>>(byte, Loaded<half>(A), Leading<half>(1));
        Store(PointerAt<uint8_t>(0), byte, 1);
        SetCtrlSpr<60, 60>(0);
        Cast<uint8_t, half, TRAIT<RegLayout::ZERO>>(byte, Loaded<half>(A), Leading<half>(1));
        Store(PointerAt<uint8_t>(1), byte, 1);
        Cast<uint8_t, half, TRAIT<RegLayout::ZERO, SatMode::SAT>>(byte, Loaded<half>(A), Leading<half>(1));
        Store(PointerAt<uint8_t>(2), byte, 1);
    });
    EXPECT_THAT(ub.Get<uint8_t>(0, 3), ElementsAre(255, 1, 255));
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

TEST(Registers, UnalignedOffsetsAndMasks)
{
    Ub ub("950");
    ub.Put(A, Iota<float>(128));
    ub.Run([] {
        UnalignReg carry;
        RegTensor<float> x;
        AddrReg offset = CreateAddrReg<float>(2, 3);
        float* from = PointerAt<float>(A + 4);
        LoadUnAlignPre(carry, from, offset);
        LoadUnAlign(x, carry, from, offset, 0);
        MaskReg small;
        Compares<float, CMPMODE::LT>(small, x, 10, CreateMask<float>());
        uint32_t* to = PointerAt<uint32_t>(8);
        StoreUnAlign(to, small, carry);
        StoreUnAlign(to, CreateMask<float, MaskPattern::M4>(), carry);
        StoreUnAlignPost(to, carry, 0);
    });
    EXPECT_THAT(ub.Get<uint64_t>(8, 2), ElementsAre(0b111, 0x1111111111111111));
    EXPECT_EQ(ub.Get<uint8_t>(24, 1)[0], SKIPPED);
}

TEST(Registers, FaultsAreNamed)
{
    EXPECT_THAT(Ub().Try([] { Loaded<float>(0); }), Says("LoadAlign", "vector registers", "--chip dav-3510"));
    Ub ub("950");
    EXPECT_THAT(ub.Try([] { Loaded<float>(4); }), Says("LoadAlign", "UB 0x4", "32 bytes"));
    EXPECT_THAT(ub.Try([] { Loaded<float>(256 * 1024 - 32); }), Says("LoadAlign", "reads UB [0x3ffe0, 0x400e0)"));
    EXPECT_THAT(ub.Try([] { Store(PointerAt<float>(0), Loaded<float>(0), 65); }), Says("65 elements"));
    EXPECT_THAT(ub.Try([] {
        RegTensor<int8_t> x;
        Exp(x, x, CreateMask<int8_t>());
    }),
                Says("Exp", "int8_t"));
}

}  // namespace
}  // namespace cubelab::test
