#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::ElementsAre;

const LocalTensor<int32_t> ub(TPosition::VECIN, 0, 8);

TEST(Flags, AWaitHoldsItsPipeAndNotTheScalarCode)
{
    const Gm<int32_t> in(std::vector<int32_t>(8, 5));
    const Gm<int32_t> out(8);
    ASSERT_EQ(OnVector([&] {
                  Place(TPosition::VECIN, std::vector<int32_t>(8, -1));
                  WaitFlag<HardEvent::MTE2_MTE3>(EVENT_ID3);
                  DataCopy(out.Tensor(), ub, 8);
                  DataCopy(ub, in.Tensor(), 8);
                  SetFlag<HardEvent::MTE2_MTE3>(EVENT_ID3);
              }),
              "");
    EXPECT_THAT(out.Values(), Each(5));
}

TEST(Flags, TheRawIntrinsicsAreTheSameEvents)
{
    const Gm<int32_t> in(std::vector<int32_t>(8, 5));
    const Gm<int32_t> out(8);
    ASSERT_EQ(OnVector([&] {
                  wait_flag(PIPE_MTE2, PIPE_MTE3, EVENT_ID3);
                  DataCopy(out.Tensor(), ub, 8);
                  DataCopy(ub, in.Tensor(), 8);
                  set_flag(PIPE_MTE2, PIPE_MTE3, EVENT_ID3);
                  pipe_barrier(PIPE_ALL);
              }),
              "");
    EXPECT_THAT(out.Values(), Each(5));
    EXPECT_THAT(OnVector([] { wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID1); }), Says("MTE2_V", "[deadlock]"));
}

TEST(Flags, EventsOfOtherPipesOrIdsDoNotRelease)
{
    EXPECT_THAT(OnVector([] {
                    SetFlag<HardEvent::MTE2_V>(EVENT_ID1);
                    SetFlag<HardEvent::MTE3_V>(EVENT_ID0);
                    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
                }),
                Says("waits for MTE2_V event 0", "MTE2_V event 1 is set here"));
}

TEST(Flags, AnIdOutOfRangeWrapsAndTheKernelGoesOn)
{
    bool finished = false;
    const std::string report = OnVector([&] {
        SetFlag<HardEvent::MTE2_S>(9);
        WaitFlag<HardEvent::MTE2_S>(1);
        finished = true;
    });
    EXPECT_THAT(report, Says("warning", "event id 9, which wraps to 1"));
    EXPECT_TRUE(finished);
}

TEST(Flags, AnEventOfAPipeThatTheCoreLacksIsDropped)
{
    EXPECT_EQ(OnVector([] { WaitFlag<HardEvent::M_FIX>(EVENT_ID0); }), "");
}

TEST(UnitFlag, OrdersMmadAndFixpipeWithoutEvents)
{
    UseChip("910B3");
    const Gm<float> out(2 * 256);
    ASSERT_EQ(OnCube([&] {
                  const auto a = Place(TPosition::A2, std::vector<half>(256, 1));
                  const auto b = Place(TPosition::B2, std::vector<half>(256, 1));
                  const LocalTensor<float> c(TPosition::CO1, 0, 256);
                  const FixpipeParamsV220 drain(16, 16, 16, 16, false, NoQuant, 0, 1, 0, 0, 3);
                  // Both drains are issued first: each must wait for its own last Mmad.
                  Fixpipe(out.Tensor(), c, drain);
                  Fixpipe(out.Tensor()[256], c, drain);
                  Mmad(c, a, b, MmadParams(16, 16, 16, 2, false, true));
                  PipeBarrier<PIPE_M>();
                  Mmad(c, a, b, MmadParams(16, 16, 16, 3, false, false));
                  Mmad(c, a, b, MmadParams(16, 16, 5, 3, false, true));
              }),
              "");
    EXPECT_EQ(out[255], 32);
    EXPECT_EQ(out[511], 5);
}

TEST(UnitFlag, APartialDrainBlocksTheNextMmadUntilTheFlagsAreCleared)
{
    UseChip("910B3");
    const Gm<float> out(256);
    const auto run = [&](bool clears) {
        return OnCube([&] {
            const LocalTensor<float> c(TPosition::CO1, 0, 1024);
            for (int round = 0; round < 2; ++round) {
                Mmad(c, LocalTensor<half>(TPosition::A2, 0, 512), LocalTensor<half>(TPosition::B2, 0, 512),
                     MmadParams(32, 32, 16, 3, false, true));
                Fixpipe(out.Tensor(), c, FixpipeParamsV220(16, 16, 32, 16, false, NoQuant, 0, 1, 0, 0, 3));
                if (clears) {
                    SetFixPipeConfig(c, true);
                    PipeBarrier<PIPE_FIX>();
                }
            }
        });
    };
    EXPECT_THAT(run(false), Says("Mmad on pipe M waits for the unit flags", "[deadlock]"));
    EXPECT_EQ(run(true), "");
}

TEST(Mutex, IsTakenInProgramOrder)
{
    UseChip("950PR");
    const Gm<int32_t> in(std::vector<int32_t>(8, 6));
    const Gm<int32_t> out(8);
    ASSERT_EQ(OnVector([&] {
                  Place(TPosition::VECIN, std::vector<int32_t>(8, -1));
                  const MutexID id = AllocMutexID();
                  // The first holder is itself held up, and the second must not overtake it.
                  WaitFlag<HardEvent::V_MTE2>(EVENT_ID0);
                  Mutex::Lock<PIPE_MTE2>(id);
                  DataCopy(ub, in.Tensor(), 8);
                  Mutex::Unlock<PIPE_MTE2>(id);
                  Mutex::Lock<PIPE_MTE3>(id);
                  DataCopy(out.Tensor(), ub, 8);
                  Mutex::Unlock<PIPE_MTE3>(id);
                  SetFlag<HardEvent::V_MTE2>(EVENT_ID0);
                  ReleaseMutexID(id);
              }),
              "");
    EXPECT_THAT(out.Values(), Each(6));
    EXPECT_THAT(OnVector([] { Mutex::Unlock<PIPE_V>(2); }), Says("unlocks mutex 2"));
    EXPECT_THAT(OnVector([] {
                    Mutex::Lock<PIPE_MTE2>(2);
                    Mutex::Unlock<PIPE_V>(2);
                    Mutex::Lock<PIPE_MTE2>(2);
                    Mutex::Unlock<PIPE_MTE2>(2);
                }),
                testing::AllOf(Says("warning", "pipe MTE2 locked it"), testing::Not(Says("error"))));
    out[0] = 0;
    EXPECT_THAT(OnVector([&] {
                    Mutex::Lock<PIPE_MTE2>(2);
                    DataCopy(ub, in.Tensor(), 8);
                    Mutex::Lock<PIPE_MTE3>(2);
                    DataCopy(out.Tensor(), ub, 8);
                    Mutex::Unlock<PIPE_MTE3>(2);
                    Mutex::Unlock<PIPE_MTE2>(2);
                }),
                Says("error", "which pipe MTE2 has not unlocked"));
    EXPECT_THAT(out.Values(), Each(6));
    UseChip("910B3");
    EXPECT_THAT(OnVector([] { Mutex::Lock<PIPE_V>(0); }), Says("mutexes", "--chip dav-3510"));
}

/// Each core writes a round number and then, after `barrier`, counts the cores that have not.
template <class Barrier>
void CheckBarrier(KernelType type, int blocks, const Barrier& barrier)
{
    const int cubes = blocks * type.cubeCores;
    const int cores = cubes + blocks * type.vectorCores;
    const Gm<int32_t> rounds(cores * 16);
    const Gm<int32_t> behind(cores * 16);
    ASSERT_EQ(Launch(type, blocks,
                     [&] {
                         const int self = GetBlockIdx() + (CurrentCoreKind() == CoreKind::Cube ? 0 : cubes);
                         for (int round = 1; round <= 20; ++round) {
                             WriteGmByPassDCache(&rounds[self * 16], round);
                             barrier();
                             for (int peer = 0; peer < cores; ++peer) {
                                 behind[self * 16] += ReadGmByPassDCache(&rounds[peer * 16]) == round ? 0 : 1;
                             }
                             barrier();
                         }
                     }),
              "");
    EXPECT_THAT(behind.Values(), Each(0));
    EXPECT_EQ(rounds[(cores - 1) * 16], 20);
}

TEST(CrossCore, BarriersHoldEveryCore)
{
    for (const char* chip : {"910B1", "950PR"}) {
        UseChip(chip);
        CheckBarrier(MIXED, 24, [] { SyncAll<false>(); });
        CheckBarrier({1, 1}, 5, [] { SyncAll<false>(); });
        CheckBarrier({0, 1, true}, 48, [] { SyncAll(); });
        CheckBarrier({1, 0, true}, 24, [] {
            CrossCoreSetFlag<0, PIPE_FIX>(3);
            CrossCoreWaitFlag(3);
        });
        const Gm<int32_t> workspace(6 * 8);
        CheckBarrier(VECTOR, 6, [&] { SyncAll(workspace.Tensor(), LocalTensor<int32_t>(TPosition::VECIN, 0, 6 * 8)); });
    }
}

TEST(CrossCore, TokensInMemoryPutCoresInOrder)
{
    UseChip("910B3");
    constexpr int ORDER[] = {2, 0, 3, 1};
    const Gm<int32_t> workspace(std::vector<int32_t>(2 * 4 * 8));
    const Gm<int32_t> digits(std::vector<int32_t>(1));
    EXPECT_EQ(Launch(VECTOR, 4,
                     [&] {
                         const auto block = static_cast<int32_t>(GetBlockIdx());
                         const int* turn = std::ranges::find(ORDER, block);
                         if (turn != ORDER) {
                             IBWait(workspace.Tensor(), ub, turn[-1], 1);
                         }
                         digits[0] = 10 * digits[0] + block;
                         IBSet(workspace.Tensor(), ub, block, 1);
                     }),
              "");
    EXPECT_EQ(digits[0], 2031);
    EXPECT_EQ(workspace[(4 + 1) * 8], 1);
    EXPECT_EQ(workspace[(4 + 3) * 8], 0);
}

TEST(CrossCore, TheCubeWaitsForBothVectorCoresAndTheyForEachOther)
{
    UseChip("910B3");
    const Gm<int32_t> seen(5);
    ASSERT_EQ(Launch(MIXED, 1,
                     [&] {
                         if ASCEND_IS_AIC {
                             CrossCoreWaitFlag(1);
                             seen[4] = seen[2] + seen[3];
                             return;
                         }
                         const int self = GetSubBlockIdx();
                         seen[self] = 10 + self;
                         CrossCoreSetFlag<1, PIPE_MTE3>(0);
                         CrossCoreWaitFlag(0);
                         seen[2 + self] = seen[1 - self];
                         CrossCoreSetFlag<2, PIPE_MTE3>(1);
                     }),
              "");
    EXPECT_THAT(seen.Values(), ElementsAre(10, 11, 11, 10, 21));
}

TEST(CrossCore, Mode4NamesOneVectorCoreAndHoldsOnePipe)
{
    UseChip("950PR");
    const Gm<int32_t> mail(16);
    const Gm<int32_t> seen(1);
    ASSERT_EQ(Launch(MIXED, 1,
                     [&] {
                         if ASCEND_IS_AIC {
                             CrossCoreWaitFlag<4, PIPE_S>(16 + 2);
                             mail.Tensor().SetValue(0, 42);
                             DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(mail.Tensor());
                             CrossCoreSetFlag<4, PIPE_S>(16 + 5);
                         } else if (GetSubBlockIdx() == 1) {
                             // Were the whole core held, the signal that starts the cube core could not follow.
                             CrossCoreWaitFlag<4, PIPE_MTE2>(5);
                             DataCopy(ub, mail.Tensor(), 8);
                             CrossCoreSetFlag<4, PIPE_V>(2);
                             seen[0] = ub.GetValue(0);
                         }
                     }),
              "");
    EXPECT_EQ(seen[0], 42);
}

TEST(CrossCore, ACounterThatOverflowsStopsTheLaunch)
{
    UseChip("910B3");
    const auto run = [](int waits) {
        return Launch(MIXED, 2, [&] {
            for (int signal = 0; signal < 100; ++signal) {
                if ASCEND_IS_AIC {
                    CrossCoreSetFlag<2, PIPE_FIX>(7);
                } else if (signal < waits) {
                    CrossCoreWaitFlag(7);
                }
            }
        });
    };
    EXPECT_THAT(run(100), Says("can overflow cross-core flag 7", "[sync]"));
    EXPECT_THAT(run(84), Says("overflows cross-core flag 7", "[deadlock]"));
}

TEST(CrossCore, RefusesWhatHangsTheCard)
{
    UseChip("910B3");
    EXPECT_THAT(Launch(VECTOR, 2, [] { SyncAll(); }), Says("warning", "__mix__(0, 1)"));
    EXPECT_THAT(Launch(VECTOR, 2, [] { CrossCoreSetFlag<0, PIPE_MTE3>(0); }), Says("error", "__mix__(0, 1)"));
    EXPECT_THAT(Launch(MIXED, 21, [] { SyncAll<false>(); }), Says("all 21 blocks", "at most 20"));
    EXPECT_THAT(Launch(MIXED, 1, [] { CrossCoreSetFlag<4, PIPE_MTE2>(0); }), Says("mode 4", "--chip dav-3510"));
}

}  // namespace
}  // namespace cubelab::test
