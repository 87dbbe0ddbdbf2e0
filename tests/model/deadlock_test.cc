#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

std::string Line(int line) { return "deadlock_test.cc:" + std::to_string(line); }

TEST(Deadlock, AMissingFirstSetLeavesTheOnlySetBehindItsWait)
{
    const int line = __LINE__ + 2;
    const std::string report = Launch(CUBE, 20, [] {
        WaitFlag<HardEvent::MTE1_MTE2>(EVENT_ID1);
        SetFlag<HardEvent::MTE2_MTE1>(EVENT_ID0);
        WaitFlag<HardEvent::MTE2_MTE1>(EVENT_ID0);
        SetFlag<HardEvent::MTE1_MTE2>(EVENT_ID1);
    });
    EXPECT_THAT(report, Says(Line(line) + ": error: deadlock on cube core 0 (and 19 more)",
                             "pipe MTE2 waits for MTE1_MTE2 event 1", "queued behind a wait on MTE1",
                             Line(line + 3) + ": that SetFlag",
                             Line(line + 2) + ": WaitFlag on pipe MTE1 waits for MTE2_MTE1 event 0"));
}

TEST(Deadlock, NamesTheCoreThatLeftWithoutSignalling)
{
    const std::string report = Launch(MIXED, 3, [] {
        if ASCEND_IS_AIC {
            CrossCoreWaitFlag(4);
        } else if (GetBlockIdx() != 3) {
            CrossCoreSetFlag<2, PIPE_MTE3>(4);
        }
    });
    EXPECT_THAT(report, Says("deadlock on cube core 1:", "waits for cross-core flag 4", "vector core 3 has finished"));
}

TEST(Deadlock, BlamesTheCoreThatHoldsTheOthersUp)
{
    const std::string report = Launch(MIXED, 4, [] {
        if (GetBlockIdx() == 5) {
            WaitFlag<HardEvent::MTE2_V>(EVENT_ID2);
        }
        SyncAll<false>();
    });
    EXPECT_THAT(report, Says("deadlock on vector core 5 (and 11 more)", "MTE2_V event 2"));
}

TEST(Deadlock, AnEndlessStreamBehindAWaitIsNotStoredWithoutEnd)
{
    EXPECT_THAT(OnVector([] {
                    for (;;) {
                        WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
                    }
                }),
                Says("deadlock"));
}

TEST(Polling, LetsTheOtherCoresRunOnOneThread)
{
    const int threads = CurrentDevice().Threads();
    CurrentDevice().SetThreads(1);
    const Gm<int32_t> turn(1);
    // Each core waits for the one after it, which has not even started.
    EXPECT_EQ(Launch(VECTOR, 40,
                     [&] {
                         const int place = 39 - GetBlockIdx();
                         while (ReadGmByPassDCache(&turn[0]) != place) {
                         }
                         WriteGmByPassDCache(&turn[0], place + 1);
                     }),
              "");
    CurrentDevice().SetThreads(threads);
    EXPECT_EQ(turn[0], 40);
}

TEST(Polling, ForWhatNobodyWillWriteIsADeadlock)
{
    const Gm<int32_t> flag(8);
    EXPECT_THAT(Launch(VECTOR, 3,
                       [&] {
                           while (GetBlockIdx() == 1 && flag.Tensor().GetValue(0) == 0) {
                           }
                       }),
                Says("deadlock on vector core 1:", "GetValue polls memory"));
}

TEST(Polling, ForAnyOfSeveralFlagsThatNobodyWillWriteIsOneToo)
{
    const Gm<int32_t> flags(3 * 8);
    EXPECT_THAT(Launch(VECTOR, 8,
                       [&] {
                           for (int turn = 0; flags.Tensor().GetValue(8 * turn) == 0; turn = (turn + 1) % 3) {
                           }
                       }),
                Says("deadlock", "GetValue polls memory"));
}

TEST(Polling, AFiniteLoopOverASmallTableIsNot)
{
    constexpr int CORES = 20;
    constexpr int READS = 1 << 18;
    const Gm<int32_t> table(std::vector<int32_t>{1, 2, 3, 6});
    const Gm<int64_t> sums(8 * CORES);
    EXPECT_EQ(Launch(VECTOR, CORES,
                     [&] {
                         int64_t sum = 0;
                         for (int index = 0; index < READS; ++index) {
                             sum += table.Tensor().GetValue(index % 4);
                         }
                         sums.Tensor().SetValue(8 * GetBlockIdx(), sum);
                     }),
              "");
    EXPECT_EQ(sums[0], 3 * READS);
}

TEST(Polling, ALongReadOfChangingAddressesIsNot)
{
    const Gm<uint8_t> data(5 << 20);
    int64_t zeros = 0;
    EXPECT_EQ(OnVector([&] {
                  for (int index = 0; index < 5 << 20; ++index) {
                      zeros += data.Tensor().GetValue(index) == 0 ? 1 : 0;
                  }
              }),
              "");
    EXPECT_EQ(zeros, 5 << 20);
}

}  // namespace
}  // namespace cubelab::test
