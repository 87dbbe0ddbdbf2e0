// Arange, CumSum and PhiloxRandom.
#include "tests/vector/ub_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

constexpr uint32_t A = 8192;
constexpr uint32_t LAST_ROW = 16384;
constexpr uint32_t WORK = 17408;

template <class T>
void CheckArange(const char* chip, int count, int64_t first)
{
    Ub ub(chip);
    ub.Run([&] { Arange(At<T>(0), static_cast<T>(first), static_cast<T>(3), count); });
    EXPECT_EQ(ub.Get<T>(0, count), Tabulate<T>(count, [&](int i) { return first + 3 * i; })) << chip << ", " << count;
}

TEST(Arange, OfEveryTypeAndLength)
{
    for (const int count : {1, 7, 17, 64, 131, 601}) {
        for (const char* chip : {"910B3", "950"}) {
            CheckArange<int16_t>(chip, count, -5);
            CheckArange<int32_t>(chip, count, 2000000001);
            CheckArange<half>(chip, count, -5);
            CheckArange<float>(chip, count, -5);
        }
        CheckArange<int64_t>("950", count, (int64_t{1} << 60) + 1);
    }
}

TEST(Arange, Dav2201WritesWholeBlocksAfterTheFirst)
{
    for (const auto& [chip, count, written] : {std::tuple{"910B3", 5, 5}, {"910B3", 70, 72}, {"950", 70, 70}}) {
        Ub ub(chip);
        ub.Run([lanes = count] { ArithProgression(At<int32_t>(0), 0, 1, lanes); });
        EXPECT_EQ(std::ranges::count_if(ub.Get<int32_t>(0, 128), [](int32_t term) { return term >= 0; }), written);
    }
}

TEST(Arange, Dav2201StartsOnTheScalarPipe)
{
    UseChip("910B3");
    const auto run = [&](bool waits) {
        const auto kernel = [&] {
            Duplicate(At<int32_t>(0), 0, 8);
            if (waits) {
                PipeBarrier<PIPE_ALL>();
            }
            Arange(At<int32_t>(0), 0, 1, 200);
        };
        cubelab::Launch({.type = VECTOR,
                         .automaticSync = false,
                         .blockCount = 1,
                         .entry = [](const void* closure, CoreKind) { (*static_cast<decltype(&kernel)>(closure))(); },
                         .closure = &kernel});
        return TakeReport();
    };
    EXPECT_THAT(run(false), Says("[race]", "Arange on S"));
    EXPECT_EQ(run(true), "");
}

constexpr CumSumConfig DOWN = {false, false, true};
constexpr CumSumConfig DOWN_IN_A_TREE = {false, false, true, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};
constexpr CumSumConfig ALONG_IN_A_TREE = {true, false, true, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};

template <class T, const CumSumConfig& CONFIG>
void CheckCumSum(const char* chip)
{
    constexpr int ROWS = 37;
    constexpr int COLUMNS = 48;
    std::mt19937 random(1);
    std::vector<T> sums = RandomValues<T>(random, ROWS * COLUMNS);
    Ub ub(chip);
    ub.Put(A, sums);
    ub.Run([] {
        const LocalTensor<uint8_t> work(TPosition::VECCALC, WORK, ROWS * COLUMNS * 4);
        CumSum<T, CONFIG>(At<T>(0), At<T>(LAST_ROW), At<T>(A), work, {ROWS, COLUMNS});
    });
    for (int at = 0; at < ROWS * COLUMNS; ++at) {
        if (CONFIG.isLastAxis ? at % COLUMNS > 0 : at >= COLUMNS) {
            sums[at] = static_cast<T>(float{sums[at]} + float{sums[at - (CONFIG.isLastAxis ? 1 : COLUMNS)]});
        }
    }
    EXPECT_EQ(ub.Get<T>(0, sums.size()), sums) << chip;
    EXPECT_EQ(ub.Get<T>(LAST_ROW, COLUMNS), std::vector(sums.end() - COLUMNS, sums.end())) << chip;
}

TEST(CumSum, AlongEitherAxis)
{
    for (const char* chip : {"910B3", "950"}) {
        CheckCumSum<float, defaultCumSumConfig>(chip);
        CheckCumSum<half, defaultCumSumConfig>(chip);
        CheckCumSum<float, DOWN>(chip);
        CheckCumSum<half, DOWN>(chip);
    }
    CheckCumSum<float, DOWN_IN_A_TREE>("950");
    CheckCumSum<half, ALONG_IN_A_TREE>("950");
}

TEST(CumSum, ChecksItsShapeAndItsBuffer)
{
    const auto run = [](uint32_t columns, uint32_t bytes) {
        return Ub().Try([=] {
            CumSum(At<float>(0), At<float>(LAST_ROW), At<float>(A), {TPosition::VECCALC, WORK, bytes}, {2, columns});
        });
    };
    EXPECT_THAT(run(7, 1024), Says("CumSum", "inner = 7"));
    EXPECT_THAT(run(8, 992), Says("CumSum", "at least 1024 bytes"));
    EXPECT_EQ(run(8, 1024), "");
}

// The known answers of Random123.
TEST(PhiloxRandom, GivesThePublishedNumbers)
{
    Ub ub("950");
    ub.Run([] {
        PhiloxRandom<10>(At<uint32_t>(0), {0, 0}, {0, 0, 0, 0}, 4);
        PhiloxRandom<10>(At<uint32_t>(32), {0xa4093822, 0x299f31d0}, {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
                         4);
        PhiloxRandom(At<uint32_t>(64), {0, 0}, {0, 0, 0, 0}, 3);
        PhiloxRandom<10>(At<float>(96), {0, 0}, {0, 0, 0, 0}, 1);
    });
    EXPECT_THAT(ub.Get<uint32_t>(0, 4), ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
    EXPECT_THAT(ub.Get<uint32_t>(32, 4), ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
    EXPECT_THAT(ub.Get<uint32_t>(64, 4), ElementsAre(0x5f6fb709, 0x0d893f64, 0x4f121f81, 0xa5a5a5a5));
    EXPECT_EQ(ub.Get<float>(96, 1)[0], 0x27e8d5 * 0x1p-23F);
}

TEST(PhiloxRandom, TheCounterCarriesAndRowsSkip)
{
    constexpr uint32_t FULL = UINT32_MAX;
    Ub ub("950");
    ub.Run([] {
        PhiloxRandom(At<int32_t>(0), {1, 2}, {FULL - 199, FULL, FULL, 6}, 1601);
        PhiloxRandom(At<int32_t>(A), {1, 2}, {0, 0, 0, 7}, {20, 40, 12});
    });
    const auto stream = ub.Get<int32_t>(200 * 16, 800);
    EXPECT_EQ(ub.Get<int32_t>(A, 480), Tabulate<int32_t>(480, [&](int i) { return stream[i / 12 * 20 + i % 12]; }));
    EXPECT_THAT(ub.Try([] { PhiloxRandom(At<float>(0), {1, 2}, {0, 0, 0, 0}, {8, 2, 6}); }), Says("multiples of 4"));
    EXPECT_THAT(Ub().Try([] { PhiloxRandom(At<float>(0), {1, 2}, {0, 0, 0, 0}, 4); }), Says("dav-3510"));
}

}  // namespace
}  // namespace cubelab::test
