// The scalar unit's atomic operations, registers and clock, and the ways that cores wait for each other through GM.
#include <cmath>
#include <limits>
#include <set>

#include "tests/sdk/kernel_test.h"
#include "tests/sdk/racing.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

TEST(ScalarAtomic, GivesTheOldValueAndLosesNoUpdate)
{
    UseChip("950PR");
    const Gm<int32_t> words(std::vector{0, -100, 100});
    const Gm<float> sum(1);
    const Gm<uint64_t> wide(1, Contents::Undefined);
    const Gm<int32_t> tickets(8 * 16);
    ASSERT_EQ(Launch(VECTOR, 8,
                     [&] {
                         const auto core = static_cast<int32_t>(GetBlockIdx());
                         for (int turn = 0; turn < 16; ++turn) {
                             tickets.Tensor().SetValue(core * 16 + turn, AtomicAdd(&words[0], 1));
                             AtomicAdd(&sum[0], 0.5F);
                         }
                         AtomicMax(&words[1], core - 3);
                         AtomicMin(&words[2], core - 3);
                         AtomicExch(&wide[0], uint64_t{1} << 40);
                         AtomicCas(&wide[0], uint64_t{0}, uint64_t{5});
                     }),
              "");
    EXPECT_THAT(words.Values(), ElementsAre(128, 4, -3));
    EXPECT_EQ(sum[0], 64);
    EXPECT_EQ(wide[0], uint64_t{1} << 40);
    const std::vector<int32_t> taken = tickets.Values();
    EXPECT_EQ(std::set(taken.begin(), taken.end()).size(), 128);

    EXPECT_THAT(OnVector([&] { AtomicAdd(&words[0] + 1000000, 1); }), Says("AtomicAdd", "[bounds]"));
    UseChip("910B3");
    EXPECT_THAT(OnVector([&] { AtomicAdd(&words[0], 1); }), Says("AtomicAdd", "dav-3510 has it"));
}

TEST(ScalarAtomic, MakesALockThatOrdersItsHolders)
{
    UseChip("950PR");
    const RacesAllowed races;
    const auto count = [](bool locks) {
        const Gm<uint32_t> lock(1);
        const Gm<int32_t> total(1);
        const std::string report = Launch(VECTOR, 6, [&] {
            while (locks && AtomicCas(&lock[0], 0U, 1U) != 0) {
            }
            total.Tensor().SetValue(0, total.Tensor().GetValue(0) + 1);
            DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(total.Tensor());
            if (locks) {
                AtomicExch(&lock[0], 0U);
            }
        });
        return report + std::to_string(total[0]);
    };
    EXPECT_EQ(count(true), "6");
    EXPECT_THAT(count(false), Says("[race]"));
}

TEST(Turns, GoRoundTheCoresInOrderWhateverTheWorkspaceHeld)
{
    constexpr int CORES = 5;
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        const Gm<int32_t> workspace(CORES * 8, Contents::Undefined);
        const Gm<int64_t> digits(1);
        ASSERT_EQ(Launch(VECTOR, CORES,
                         [&] {
                             const LocalTensor<int32_t> scratch(TPosition::VECCALC, 0, CORES * 8 + 8);
                             InitDetermineComputeWorkspace(workspace.Tensor(), scratch);
                             for (int round = 0; round < 3; ++round) {
                                 WaitPreBlock(workspace.Tensor(), scratch);
                                 digits.Tensor().SetValue(0, digits.Tensor().GetValue(0) * 10 + GetBlockIdx() + 1);
                                 DataCacheCleanAndInvalid<int64_t, CacheLine::SINGLE_CACHE_LINE>(digits.Tensor());
                                 NotifyNextBlock(workspace.Tensor(), scratch);
                             }
                         }),
                  "");
        EXPECT_EQ(digits[0], 123451234512345);
    }
}

TEST(GroupBarrier, HoldsTheWaitersUntilAllHaveArrivedInEachRound)
{
    constexpr int ROUNDS = 3;
    const Gm<uint8_t> workspace(3 * 512);
    const Gm<int32_t> parts(2 * ROUNDS);
    const Gm<int32_t> sums(3);
    ASSERT_EQ(Launch(VECTOR, 5,
                     [&] {
                         GroupBarrier<PipeMode::MTE3_MODE> barrier(workspace.Address(), 2, 3);
                         EXPECT_EQ(barrier.GetWorkspaceLen(), 3 * 512);
                         const auto core = static_cast<int32_t>(GetBlockIdx());
                         int32_t sum = 0;
                         for (int round = 0; round < ROUNDS; ++round) {
                             if (core >= 3) {
                                 WriteGmByPassDCache(&parts[2 * round + core - 3], core * (round + 1));
                                 barrier.Arrive(core - 3);
                             } else {
                                 barrier.Wait(core);
                                 sum +=
                                     ReadGmByPassDCache(&parts[2 * round]) + ReadGmByPassDCache(&parts[2 * round + 1]);
                                 WriteGmByPassDCache(&sums[core], sum);
                             }
                         }
                     }),
              "");
    EXPECT_THAT(sums.Values(), testing::Each(42));
}

TEST(OlderEvents, PassBetweenACubeAndItsVectorCores)
{
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        const auto run = [](bool notifies) {
            return Launch(MIXED, 1, [&] {
                if ASCEND_IS_AIV {
                    WaitEvent(3);
                } else if (notifies) {
                    NotifyEvent<PIPE_FIX>(3);
                }
            });
        };
        EXPECT_EQ(run(true), "");
        EXPECT_THAT(run(false), Says("WaitEvent", "[deadlock]"));
    }
    static_assert(GetffstMsg(2, SYNC_AIC_AIV_FLAG) == 0xd21);
}

TEST(SystemCycle, NeverGoesBackAndCountsTheSameInEachRun)
{
    std::vector<int64_t> readings;
    for (int launch = 0; launch < 2; ++launch) {
        ASSERT_EQ(OnVector([&] {
                      readings.push_back(GetSystemCycle());
                      readings.push_back(GetSystemCycle());
                      Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 8), 1.0F, 8);
                      readings.push_back(GetSystemCycle());
                  }),
                  "");
    }
    EXPECT_EQ(std::ranges::adjacent_find(readings, std::greater_equal()), readings.end());
    EXPECT_GT(readings[2] - readings[1], readings[1] - readings[0]);
    EXPECT_EQ(readings[2] - readings[0], readings[5] - readings[3]);
}

TEST(Control, HoldsTheAtomicModeAndSaturation)
{
    UseChip("950PR");
    const Gm<int32_t> target(std::vector{9, 1, 9, 1, 9, 1, 9, 1});
    std::vector<int64_t> seen;
    ASSERT_EQ(OnVector([&] {
                  const LocalTensor<int32_t> fives(TPosition::VECCALC, 0, 8);
                  Duplicate(fives, 5, 8);
                  PipeBarrier<PIPE_ALL>();
                  SetCtrlSpr<9, 10>(1);
                  SetCtrlSpr<6, 8>(4);
                  DataCopy(target.Tensor(), fives, 8);
                  SetAtomicMin<half>();
                  seen.push_back(GetCtrlSpr<6, 10>());
                  ResetCtrlSpr<6, 10>();
                  SetSaturationStrategy<OverrideStrategy::USE_API>();
                  SetCtrlSpr<48, 48>(1);
                  seen.push_back(GetCtrlSpr<0, 63>());
                  ResetCtrlSpr<48, 48>();
                  ResetCtrlSpr<60, 60>();
                  SetSaturationFlag<SaturationMode::CAST>(true);
                  SetScalarCacheMode<CacheRwMode::WRITE, CacheMode::CACHE_MODE_PERSISTENT>();
                  seen.push_back(GetCtrlSpr<0, 63>());
                  EXPECT_TRUE(GetSaturationFlag<SaturationMode::FLOAT>());
                  EXPECT_FALSE(GetSaturationFlag<SaturationMode::INT>());
                  EXPECT_EQ(GetScalarCacheMode<CacheRwMode::WRITE>(), CacheMode::CACHE_MODE_PERSISTENT);
                  EXPECT_EQ(GetScalarCacheMode<CacheRwMode::READ>(), CacheMode::CACHE_MODE_NORMAL);
                  uint16_t type = 0;
                  uint16_t op = 1;
                  SetStoreAtomicConfig<AtomicDtype::ATOMIC_F16, AtomicOp::ATOMIC_SUM>();
                  GetStoreAtomicConfig(type, op);
                  seen.push_back(type * 10 + op);
              }),
              "");
    EXPECT_THAT(target.Values(), ElementsAre(9, 5, 9, 5, 9, 5, 9, 5));
    EXPECT_THAT(seen, ElementsAre(0b10'010, int64_t{1} << 48, (int64_t{1} << 60) + (2 << 20), 20));
    EXPECT_THAT(OnVector([] { SetCtrlSpr<53, 53>(1); }), Says("bit 53", "does not support"));
}

template <class T>
void ExpectStandardLimits()
{
    using Ours = NumericLimits<T>;
    using Standard = std::numeric_limits<T>;
    static_assert(Ours::Max() == Standard::max() && Ours::Min() == Standard::min() &&
                  Ours::Lowest() == Standard::lowest());
}

TEST(NumericLimits, AreThoseOfEachFormat)
{
    ExpectStandardLimits<int8_t>();
    ExpectStandardLimits<uint16_t>();
    ExpectStandardLimits<int32_t>();
    ExpectStandardLimits<uint32_t>();
    ExpectStandardLimits<float>();
    using Half = NumericLimits<half>;
    EXPECT_THAT((std::array<float, 6>{Half::Max(), Half::Lowest(), Half::Min(), Half::DeNormMin(), Half::Infinity(),
                                      Half::NegativeInfinity()}),
                ElementsAre(65504, -65504, 0x1p-14, 0x1p-24, INFINITY, -INFINITY));
    EXPECT_EQ(NumericLimits<bfloat16_t>::Max(), 0x1.fep127F);
    EXPECT_EQ(Half::QuietNaN().bits, 0x7e00);
    EXPECT_EQ((GetScalarBitcodeValue<float, uint32_t>(NumericLimits<float>::SignalingNaN())), 0x7fa00000);
    float last = 0;
    ASSERT_EQ(OnVector([&] {
                  const LocalTensor<half> x(TPosition::VECCALC, 0, 32);
                  Half::Lowest(x, 19);
                  last = x.GetValue(18);
              }),
              "");
    EXPECT_EQ(last, -65504);
}

TEST(Scalar, DividesByMultiplying)
{
    std::mt19937 random(1);
    for (int trial = 0; trial < 1000; ++trial) {
        const uint32_t divisor = (random() >> (1 + trial % 31)) + 1;
        const uint64_t value = random();
        uint32_t magic = 0;
        uint32_t shift = 0;
        GetUintDivMagicAndShift(magic, shift, divisor);
        ASSERT_EQ((value + (value * magic >> 32)) >> shift, value / divisor);
    }
}

static_assert(Std::is_floating_point_v<const half> && !Std::is_floating_point_v<int> &&
              Std::is_integral_v<Std::Int<2>>);
static_assert(Std::is_constant<2, const Std::Int<2>&>::value && !Std::is_constant<2, int>::value);
static_assert(SupportType<Tuple<half, int>, Tuple<int, half>, Tuple<half, int>>() &&
              std::is_base_of_v<TrueType, IsSameType<int, int>>);

}  // namespace
}  // namespace cubelab::test
