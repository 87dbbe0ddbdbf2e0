// The operations that move values between lanes: broadcasts, transposes, gathers and reductions.
#include "tests/vector/ub_test.h"
#include "tests/vector/watcher.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

constexpr uint32_t A = 8192;
constexpr uint32_t B = 16384;

TEST(VectorMove, BrcbFillsABlockWithEachElement)
{
    Ub ub;
    Watcher watcher;
    ub.Put(A, Iota<float>(16));
    ub.Run([] { Brcb(At<float>(0), At<float>(A), 2, {2, 1}); });
    EXPECT_EQ(ub.Get<float>(0, 128), Tabulate<float>(128, [](int i) { return i / 16 + i / 8 % 2 * 8; }));
    EXPECT_EQ(watcher.read, Range(A, 64));
}

TEST(VectorMove, CreateVecIndexCountsOn)
{
    Ub ub;
    ub.Run([] {
        CreateVecIndex(At<int32_t>(0), -5, 1500);
        CreateVecIndex(At<half>(A), 0.5, 200);
    });
    EXPECT_EQ(ub.Get<int32_t>(0, 1500), Tabulate<int32_t>(1500, [](int i) { return i - 5; }));
    EXPECT_EQ(ub.Get<half>(A, 200), Tabulate<half>(200, [](int i) { return i + 0.5; }));
}

TEST(VectorMove, TransposesASquareInPlace)
{
    Ub ub;
    ub.Put(0, Iota<int16_t>(256));
    ub.Run([] { Transpose(At<int16_t>(0), At<int16_t>(0)); });
    EXPECT_EQ(ub.Get<int16_t>(0, 256), Tabulate<int16_t>(256, [](int i) { return i % 16 * 16 + i / 16; }));
}

TEST(VectorMove, TransDataTo5HDTransposesSixteenRows)
{
    Ub ub;
    Watcher watcher;
    ub.Put(A, Iota<int32_t>(16 * 24));
    ub.Run([] {
        LocalTensor<int32_t> to[16];
        LocalTensor<int32_t> from[16];
        for (int row = 0; row < 16; ++row) {
            to[row] = At<int32_t>(32 * row);
            from[row] = At<int32_t>(A)[24 * row];
        }
        TransDataTo5HD(to, from, {false, false, 3, 16, 1});
    });
    EXPECT_EQ(ub.Get<int32_t>(0, 384), Tabulate<int32_t>(384, [](int i) { return i % 16 * 24 + i / 16; }));
    EXPECT_EQ(watcher.read, Range(A, 1536));
    EXPECT_EQ(watcher.written, Range(0, 1536));
}

TEST(VectorMove, OneRepeatOfTransDataTo5HDStartsAStrideIn)
{
    Ub ub;
    ub.Put(A, Tabulate<uint8_t>(512, [](int i) { return i / 32 * 16 + i % 16 + (i % 32 < 16 ? 1 : 0); }));
    ub.Run([] {
        const auto rows = [](int base) {
            return Tabulate<uint64_t>(16, [&](int row) { return At<uint8_t>(base + 32 * row).GetPhyAddr(); });
        };
        TransDataTo5HD<uint8_t>(rows(0).data(), rows(A).data(), {false, true, 1, 16, 0});
    });
    EXPECT_EQ(ub.Get<uint8_t>(512, 512),
              Tabulate<uint8_t>(512, [](int i) { return i % 32 < 16 ? i % 16 * 16 + i / 32 : Ub::UNTOUCHED; }));
}

TEST(VectorMove, GathersAndScatters)
{
    Ub ub("950");
    ub.Put(A, Iota<int16_t>(400));
    ub.Put(B, Tabulate<uint32_t>(200, [](int i) { return 2 * (199 - i); }));
    ub.Put<uint32_t>(B + 1024, {64, 0, 0, 0, 0, 0, 0, 32});
    ub.Run([] {
        Gather(At<int16_t>(0), At<int16_t>(A), At<uint32_t>(B), 20, 200);
        Scatter(At<int16_t>(1024), At<int16_t>(0), At<uint32_t>(B), 0, 200);
        Gatherb(At<int16_t>(2048), At<int16_t>(A), At<uint32_t>(B + 1024), 1, {});
    });
    EXPECT_EQ(ub.Get<int16_t>(0, 200), Tabulate<int16_t>(200, [](int i) { return 209 - i; }));
    EXPECT_EQ(ub.Get<int16_t>(1024, 200), Tabulate<int16_t>(200, [](int i) { return 10 + i; }));
    EXPECT_EQ(ub.Get<int16_t>(2048, 128), Tabulate<int16_t>(128, [](int i) {
                  return i % 16 + (i < 16 ? 32 : i >= 112 ? 16 : 0);
              }));
    ub.Put<uint32_t>(B, {1 << 20});
    EXPECT_THAT(ub.Try([] { Gather(At<int16_t>(0), At<int16_t>(A), At<uint32_t>(B), 0, 1); }), Says("Gather", "UB"));
}

TEST(VectorMove, InterleavesAndUndoesIt)
{
    Ub ub("950");
    ub.Put(A, Iota<int32_t>(160));
    ub.Run([] {
        Interleave(At<int32_t>(0), At<int32_t>(320), At<int32_t>(A), At<int32_t>(A + 320), 80);
        DeInterleave(At<int32_t>(B), At<int32_t>(B + 320), At<int32_t>(0), 160);
    });
    EXPECT_EQ(ub.Get<int32_t>(0, 160), Tabulate<int32_t>(160, [](int i) { return i / 2 + i % 2 * 80; }));
    EXPECT_EQ(ub.Get<int32_t>(B, 160), Iota<int32_t>(160));
}

TEST(VectorReduce, PairsBlocksAndRepeats)
{
    Ub ub;
    Watcher watcher;
    ub.Put(A, Iota<float>(128));
    ub.Run([] {
        PairReduceSum(At<float>(0), At<float>(A), 1, 5, 1, 1, 8);
        BlockReduceMax(At<float>(256), At<float>(A), 2, 12, 1, 1, 8);
        WholeReduceSum(At<float>(516), At<float>(A), 10, 2, 1, 1, 8);
        ReduceRepeat<ReduceType::MAX>(At<float>(1024), At<float>(A), 10, 2, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE);
    });
    EXPECT_THAT(ub.Get<float>(0, 3), ElementsAre(1, 5, 4));
    EXPECT_THAT(ub.Get<float>(256, 2), ElementsAre(7, 11));
    EXPECT_THAT(ub.Get<float>(288, 2), ElementsAre(71, 75));
    EXPECT_THAT(ub.Get<float>(516, 2), ElementsAre(45, 685));
    EXPECT_THAT(ub.Get<uint32_t>(1024, 4),
                ElementsAre(9, std::bit_cast<uint32_t>(9.F), 9, std::bit_cast<uint32_t>(73.F)));
    EXPECT_EQ(watcher.written, Range(0, 12) | Range(256, 8) | Range(288, 8) | Range(516, 8) | Range(1024, 16));
}

TEST(VectorReduce, ASumIsATreeRoundedAtEachStep)
{
    Ub ub;
    ub.Put<half>(A, {60000, 60000, -30000, 100});
    ub.Run([] {
        SetSaturationFlag<SaturationMode::FLOAT>(true);
        BlockReduceSum(At<half>(0), At<half>(A), 1, 4, 1, 1, 8);
    });
    EXPECT_EQ(ub.Get<half>(0, 1)[0], half(half(65504) + half(-29900)));
}

TEST(VectorReduce, Everything)
{
    for (const char* chip : {"910B3", "950"}) {
        Ub ub(chip);
        ub.Put(A, Tabulate<float>(1000, [](int i) { return i == 700 || i == 900 ? -5 : i; }));
        ub.Run([] {
            ReduceSum(At<float>(0), At<float>(A), At<float>(B), 300);
            ReduceSum(At<float>(4), At<float>(A), At<float>(B), 2, 3, 8);
            ReduceMin(At<float>(8), At<float>(A), At<float>(B), 1000, true);
        });
        EXPECT_THAT(ub.Get<float>(0, 3), ElementsAre(44850, 387, -5));
        EXPECT_THAT(ub.Get<uint32_t>(12, 1), ElementsAre(700));
    }
}

TEST(VectorMove, APairOfNibblesIsDuplicatedWhole)
{
    Ub ub("950");
    ub.Put<uint8_t>(1024, {0x43});
    ub.Run([] {
        Duplicate(At<fp4x2_e2m1_t>(0), fp4x2_e2m1_t{0x21}, 6);
        Duplicate(At<fp4x2_e2m1_t>(32), At<fp4x2_e2m1_t>(1024), 6);
    });
    EXPECT_THAT(ub.Get<uint8_t>(0, 4), testing::ElementsAre(0x21, 0x21, 0x21, Ub::UNTOUCHED));
    EXPECT_THAT(ub.Get<uint8_t>(32, 4), testing::ElementsAre(0x43, 0x43, 0x43, Ub::UNTOUCHED));
    EXPECT_EQ(sdk::PatternOf(int4x2_t{0x21}), 0x2121212121212121);
    EXPECT_EQ(sdk::PatternOf(int4b_t(3)), 0x3333333333333333);
}

TEST(VectorMove, ARepeatGathersFourBlocksOfBytes)
{
    Ub ub("950");
    ub.Put(1024, Iota<uint8_t>(256));
    ub.Put(2048, Tabulate<uint32_t>(256, [](int i) { return 255 - i; }));
    ub.Run([] { Gather(At<uint8_t>(0), At<uint8_t>(1024), At<uint32_t>(2048), 0, 128, 2, 4); });
    EXPECT_EQ(ub.Get<uint8_t>(0, 256), Tabulate<uint8_t>(256, [](int i) { return 255 - i; }));
}

}  // namespace
}  // namespace cubelab::test
