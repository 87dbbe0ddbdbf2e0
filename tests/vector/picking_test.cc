// GatherMask, the compare mask, the forms of Select, and what the scalar unit reads back.
#include "tests/vector/ub_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

constexpr uint32_t A = 8192;
constexpr uint32_t B = 16384;
constexpr uint32_t BITS = 24576;
constexpr const char* CHIPS[] = {"910B3", "950"};

bool BitAt(const std::vector<uint8_t>& bytes, int bit) { return (bytes[bit / 8] >> bit % 8 & 1) != 0; }

template <class T>
void CheckGatherMask(const char* chip)
{
    constexpr int BLOCK = 32 / sizeof(T);
    std::mt19937 random(1);
    const auto values = RandomValues<T>(random, 8192 / sizeof(T), 100);
    const auto bits = RandomValues<uint8_t>(random, 512, 127);
    for (int trial = 0; trial < 32; ++trial) {
        const int pattern = trial % 8;
        const bool counts = trial >= 16;
        const int length = counts ? Between(random, 1, 12 * BLOCK) : 8 * BLOCK;
        const GatherMaskParams params = {Between(random, 1, 2), Between(random, 1, 4), Between(random, 0, 20),
                                         Between(random, 0, 2)};
        std::vector<T> expected;
        for (int repeat = 0; repeat < params.repeatTimes; ++repeat) {
            for (int lane = 0; lane < length; ++lane) {
                const uint8_t fixed = std::array<uint8_t, 8>{0, 0x55, 0xaa, 0x11, 0x22, 0x44, 0x88, 0xff}[pattern];
                if (pattern == 0 ? BitAt(bits, repeat * params.src1RepeatStride * 256 + lane)
                                 : BitAt({fixed}, lane % 8)) {
                    const int block = repeat * params.src0RepeatStride + lane / BLOCK * params.src0BlockStride;
                    expected.push_back(values[block * BLOCK + lane % BLOCK]);
                }
            }
        }
        Ub ub(chip);
        ub.Put(A, values);
        ub.Put(BITS, bits);
        uint64_t kept = 0;
        const Watcher watcher;
        ub.Run([&] {
            if (pattern == 0) {
                GatherMask(At<T>(0), At<T>(A), At<T>(BITS), counts, length, params, kept);
            } else {
                GatherMask(At<T>(0), At<T>(A), pattern, counts, length, params, kept);
            }
        });
        ASSERT_EQ(kept, expected.size()) << chip << ' ' << trial;
        EXPECT_EQ(ub.Get<T>(0, kept), expected);
        EXPECT_EQ(watcher.written, Range(0, kept * sizeof(T)));
    }
}

TEST(GatherMask, PacksWhatItsPatternPicks)
{
    CheckGatherMask<uint16_t>("910B3");
    CheckGatherMask<uint32_t>("910B3");
    CheckGatherMask<uint8_t>("950");
    CheckGatherMask<uint32_t>("950");
}

TEST(GatherMask, WorksInPlaceAndLeavesItsCount)
{
    Ub ub;
    ub.Put(0, Iota<float>(256));
    ub.Run([] {
        SetMaskCount();
        SetVectorMask<float, MaskMode::COUNTER>(0, 101);
        GatherMask(At<float>(0), At<float>(0), 2, {1, 2, 16, 0});
        EXPECT_EQ(GetGatherMaskRemainCount(), 100);
    });
    EXPECT_EQ(ub.Get<float>(0, 100), Tabulate<float>(100, [](int i) { return i / 50 * 128 + i % 50 * 2 + 1; }));
    uint64_t kept = 0;
    EXPECT_THAT(ub.Try([&] { GatherMask(At<float>(0), At<float>(A), 8, false, 0, {1, 1, 8, 0}, kept); }),
                Says("patterns are 1 to 7"));
    EXPECT_THAT(Ub("950").Try([] { GetGatherMaskRemainCount(); }), Says("dav-2201 has it"));
}

TEST(GatherMask, FollowsGarbageOnlyInTheLanesThatItKeeps)
{
    const auto run = [](uint8_t pattern) {
        UseChip("910B3");
        auto out = std::make_optional<Gm<float>>(1);
        const std::string report = OnVector([&] {
            const uint64_t even[] = {0x5555555555555555, 0};
            uint64_t kept = 0;
            Duplicate(At<float>(A), 1, even, 1, 1, 8);
            GatherMask(At<float>(0), At<float>(A), pattern, false, 0, {1, 1, 8, 0}, kept);
            out->Tensor().SetValue(0, At<float>(0).GetValue(kept - 1));
        });
        out.reset();  // an output is judged when it is freed
        return report + TakeReport();
    };
    EXPECT_EQ(run(1), "");
    EXPECT_THAT(run(2), Says("[uninitialized]"));
}

TEST(ScalarResults, WaitForTheVectorPipeAndNoOther)
{
    UseChip("910B3");
    const Gm<float> gm(64);
    const auto run = [&](bool readsSum, bool alsoLoads) {
        return OnVector([&] {
            Duplicate(At<float>(A), 2, 64);
            ReduceSum(At<float>(B), At<float>(A), At<float>(BITS), 64);
            if (alsoLoads) {
                DataCopy(At<float>(4096), gm.Tensor(), 8);
            }
            Duplicate(At<float>(0), 1, 64);
            if (readsSum) {
                EXPECT_EQ(GetAccVal<float>(), 128);
            }
            DataCopy(gm.Tensor()[32], At<float>(alsoLoads ? 4096 : 0), 8);
        });
    };
    EXPECT_EQ(run(true, false), "");
    EXPECT_THAT(run(false, false), Says("race", "Duplicate"));
    EXPECT_THAT(run(true, true), Says("race", "MTE2"));
    EXPECT_THAT(OnVector([] { GetAccVal(); }), Says("no call has left", "ReduceSum"));
}

TEST(ScalarResults, HoldTheLastSumAndTheLastExtreme)
{
    auto values = Iota<half>(300);
    values[170] = values[200] = 999;
    values[131] = -4;
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        ub.Put(A, values);
        ub.Run([] {
            ReduceSum(At<half>(A), At<half>(A), At<half>(B), 41);
            EXPECT_EQ(static_cast<float>(GetReduceRepeatSumSpr<half>()), 820);
        });
    }
    Ub ub;
    ub.Put(A, values);
    ub.Run([] {
        uint32_t bits = 0;
        uint32_t index = 0;
        WholeReduceMax(At<half>(0), At<half>(A), 128, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
        GetReduceMaxMinCount<half>(bits, index);
        EXPECT_EQ(bits, half(999).bits);
        EXPECT_EQ(index, 170U);
        half least;
        half place;
        ReduceMin(At<half>(0), At<half>(A), At<half>(B), 128, 2, 8, true);
        GetReduceRepeatMaxMinSpr(least, place);
        EXPECT_EQ(static_cast<float>(least), -4);
    });
}

TEST(CompareMask, TakesAComparisonAndSteersEveryRepeatOfASelect)
{
    std::mt19937 random(2);
    const auto a = RandomValues<half>(random, 256);
    const auto b = RandomValues<half>(random, 256);
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        ub.Put(A, a);
        ub.Put(B, b);
        ub.Run([] {
            Compare(At<half>(A), At<half>(B), CMPMODE::LE, 100, {});
            GetCmpMask(At<uint8_t>(BITS + 16));
            SetMaskCount();
            SetVectorMask<half, MaskMode::COUNTER>(0, 250);
            Select<half, SELMODE::VSEL_CMPMASK_SPR>(At<half>(0), At<half>(A), At<half>(B), 1, {});
        });
        const auto bits = ub.Get<uint8_t>(BITS + 16, 17);
        const auto isSet = [&](int lane) { return lane < 100 && a[lane] <= b[lane]; };
        EXPECT_EQ(Tabulate<int>(128, [&](int lane) { return BitAt(bits, lane); }), Tabulate<int>(128, isSet));
        EXPECT_EQ(bits[16], Ub::UNTOUCHED);
        EXPECT_EQ(ub.Get<half>(0, 250), Tabulate<half>(250, [&](int i) { return isSet(i % 128) ? a[i] : b[i]; }));
        EXPECT_EQ(ub.Get<uint8_t>(500, 1)[0], Ub::UNTOUCHED);
        EXPECT_THAT(ub.Try([] { GetCmpMask(At<uint8_t>(0)); }), Says("never set", "SetCmpMask"));
    }
}

TEST(CompareMask, MayHoldAScalarOrTheAddressOfTheBits)
{
    std::mt19937 random(3);
    const auto bits = RandomValues<uint8_t>(random, 16, 127);
    for (const char* chip : CHIPS) {
        Ub ub(chip);
        ub.Put(A, Iota<float>(128));
        ub.Put(B, std::vector<float>(128, -7));
        ub.Put(BITS, bits);
        ub.Run([] {
            SetCmpMask(At<float>(B));
            Select(At<float>(0), At<uint8_t>(BITS), At<float>(A), 2, {});
            Duplicate(At<uint32_t>(4096), static_cast<uint32_t>(At<uint8_t>(BITS).GetPhyAddr()), 8);
            SetCmpMask(At<int64_t>(4096));
            Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(At<float>(1024), At<float>(A), At<float>(B), 2, {});
        });
        const auto expected = Tabulate<float>(128, [&](int i) { return BitAt(bits, i) ? i : -7; });
        EXPECT_EQ(ub.Get<float>(0, 128), expected);
        EXPECT_EQ(ub.Get<float>(1024, 128), expected);
    }
}

constexpr BinaryConfig SCALAR_FIRST = {0};

TEST(Selecting, TakesItsScalarOnEitherSideOnDav3510)
{
    constexpr auto MODE = SELMODE::VSEL_TENSOR_SCALAR_MODE;
    const auto kernel = [] {
        Compares(At<uint8_t>(BITS), 1.5F, At<float>(A), CMPMODE::LT, 64);
        Compares<BinaryDefaultType, BinaryDefaultType, true, SCALAR_FIRST>(At<uint8_t>(B), At<float>(A + 4),
                                                                           At<float>(A), CMPMODE::GE, 64, 1, {});
        Select(At<float>(0), At<uint8_t>(BITS), 9.F, At<float>(A), MODE, 4);
        Select<BinaryDefaultType, uint8_t, SCALAR_FIRST>(At<float>(32), At<uint8_t>(B), At<float>(A + 28), At<float>(A),
                                                         MODE, 4);
        Select<float, uint8_t, true>(At<float>(64), At<uint8_t>(B), At<float>(A), At<float>(A + 28), MODE, 4, 1, {});
    };
    Ub ub("950");
    ub.Put(A, Iota<float>(64));
    ub.Run(kernel);
    EXPECT_THAT(ub.Get<float>(0, 4), ElementsAre(0, 1, 9, 9));
    EXPECT_THAT(ub.Get<float>(32, 4), ElementsAre(7, 7, 2, 3));
    EXPECT_THAT(ub.Get<float>(64, 4), ElementsAre(0, 1, 7, 7));
    EXPECT_THAT(Ub().Try(kernel), Says("a scalar as its first source", "dav-3510"));
}

}  // namespace
}  // namespace cubelab::test
