// What does not order two accesses, and how a mistake with flags is told. Each kernel has its mended twin.
#include "model/machine/core.h"
#include "tests/check/small_kernel.h"
#include "tests/sdk/racing.h"

namespace cubelab::test {
namespace {

class Order : public Check {
    RacesAllowed racing_;
};

TEST_F(Order, OverlappingFixpipesNeedABarrier)
{
    const auto run = [&](bool firstAdds, bool hasBarrier, uint8_t unitFlag) {
        return OnCube([&] {
            LoadFactors(in, 1);
            for (const bool adds : {firstAdds, true}) {
                Mmad(c0[adds && unitFlag == 0 ? 256 : 0], a0, b0, Sizes(16, 16, 16, true, unitFlag));
                HandOver<M_FIX>();
                adds ? SetAtomicAdd<float>() : SetAtomicNone();
                Store(out, c0[adds && unitFlag == 0 ? 256 : 0], 16, 16, 0, unitFlag);
                if (hasBarrier) {
                    PipeBarrier<PIPE_FIX>();
                }
            }
            SetAtomicNone();
        });
    };
    for (const uint8_t unitFlag : {0, 3}) {
        EXPECT_THAT(run(false, false, unitFlag),
                    SaysOnly("race", "error: race on GM", "PipeBarrier<PIPE_FIX>", "and its previous iteration"));
        EXPECT_EQ(run(false, true, unitFlag), "");
    }
    EXPECT_EQ(run(true, false, 3), "");
}

TEST_F(Order, TheCompilerDoesNotOrderPointers)
{
    // What the driver's instrumentation does before a load or a store.
    const auto touch = [](const float* address, bool isWrite) {
        Core::Current()->TouchPointer(reinterpret_cast<uintptr_t>(address), sizeof(float), isWrite,
                                      __builtin_return_address(0));
    };
    const auto run = [&](bool isElement, bool waits, bool signals) {
        return OnVector([&] {
            const float* address = isElement ? &ub(3) : reinterpret_cast<float*>(ub.GetPhyAddr(3));
            Duplicate(ub, 1.0F, 8);
            if (waits) {
                HandOver<V_S>();
            }
            touch(address, true);
            if (signals) {
                HandOver<S_MTE3>();
            }
            DataCopy(out, ub, 8);
        });
    };
    EXPECT_THAT(run(false, false, true), SaysOnly("race", "HardEvent::V_S", "never for pointers"));
    EXPECT_THAT(run(false, true, false), SaysOnly("race", "HardEvent::S_MTE3"));
    EXPECT_EQ(run(false, true, true), "");
    EXPECT_EQ(run(true, false, false), "");
    EXPECT_EQ(OnVector([&] {
                  touch(reinterpret_cast<float*>(ub.GetPhyAddr()), true);
                  DataSyncBarrier<MemDsbT::UB>();
                  Duplicate(ub, 1.0F, 8);
              }),
              "");
}

TEST_F(Order, TheCompilerDoesNotOrderIntrinsics)
{
    const auto run = [&](bool hasBarrier) {
        return OnVector([&] {
            auto* values = reinterpret_cast<float*>(ub.GetPhyAddr());
            Duplicate(ub, 1.0F, 64);
            vadds(values + 64, values, 1.0F, 1, 1, 1, 8, 8);
            if (hasBarrier) {
                pipe_barrier(PIPE_V);
            }
            vadds(values + 128, values + 64, 1.0F, 1, 1, 1, 8, 8);
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", "error: race on UB [0x100, 0x200)", "PipeBarrier<PIPE_V>"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Order, TheCompilerDoesNotOrderScalarAtomics)
{
    UseChip("950PR");
    const Gm<int32_t> counter(8);
    const auto run = [&](bool waits) {
        return OnVector([&] {
            Duplicate(ub, 0.0F, 8);
            HandOver<V_MTE3>();
            DataCopy(counter.Tensor<float>(), ub, 8);
            if (waits) {
                HandOver<MTE3_S>();
            }
            AtomicAdd(&counter[0], 1);
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", "HardEvent::MTE3_S"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Order, ASenderStaysWithinFifteenSignals)
{
    const std::string set = Line(6);
    const auto run = [](int signals, int answerEvery) {
        return Launch(MIXED, 2, [&] {
            for (int signal = 1; signal <= signals; ++signal) {
                const bool isAnswered = signal % answerEvery == 0;
                if ASCEND_IS_AIC {
                    CrossCoreSetFlag<2, PIPE_FIX>(1);
                    isAnswered ? CrossCoreWaitFlag(2) : void();
                } else {
                    CrossCoreWaitFlag(1);
                    isAnswered ? CrossCoreSetFlag<2, PIPE_MTE3>(2) : void();
                }
            }
        });
    };
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        EXPECT_THAT(run(16, 100), SaysOnly("sync", set + ": error", "signal 16 from coming before", "taken signal 1,"));
        EXPECT_THAT(run(64, 16), SaysOnly("sync", "can overflow cross-core flag 1"));
        EXPECT_EQ(run(15, 100), "");
        EXPECT_EQ(run(64, 15), "");
    }
}

/// Copies in, computes in place and copies out, three times. `skipped` is the one handover that it lacks.
void WorkInPlace(const GlobalTensor<float>& data, const LocalTensor<float>& tile, HardEvent skipped)
{
    for (int round = 0; round < 3; ++round) {
        DataCopy(tile, data[round * 64], 64);
        skipped == MTE2_V ? void() : HandOver<MTE2_V>();
        Adds(tile, tile, 1.0F, 64);
        Muls(tile, tile, 2.0F, 64);
        skipped == V_MTE3 ? void() : HandOver<V_MTE3>();
        DataCopy(data[1024 + round * 64], tile, 64);
        skipped == MTE3_MTE2 ? void() : HandOver<MTE3_MTE2>();
    }
}

TEST_F(Order, OneMissingFlagGivesOneFinding)
{
    const auto run = [&](HardEvent skipped) { return OnVector([&] { WorkInPlace(out, ub, skipped); }); };
    EXPECT_THAT(run(MTE2_V), SaysOnly("race", "Adds on V", "HardEvent::MTE2_V"));
    EXPECT_THAT(run(V_MTE3), SaysOnly("race", "Muls on V", "HardEvent::V_MTE3"));
    EXPECT_THAT(run(MTE3_MTE2), SaysOnly("race", "HardEvent::MTE3_MTE2", "the iteration that reuses the buffer"));
    EXPECT_EQ(run(MAX), "");
}

TEST_F(Order, TwoMissingFlagsGiveTwo)
{
    const std::string report = OnVector([&] {
        DataCopy(ub, out, 64);
        Adds(ub, ub, 1.0F, 64);
        DataCopy(out[64], ub, 64);
    });
    EXPECT_THAT(report, Says("HardEvent::MTE2_V", "HardEvent::V_MTE3"));
    EXPECT_THAT(report, testing::Not(Says("HardEvent::MTE2_MTE3")));
}

TEST_F(Order, AMissingWaitIsPartOfItsRace)
{
    const auto byHand = [&](bool waits) {
        return OnVector([&] {
            for (int round = 0; round < 3; ++round) {
                DataCopy(ub[round * 64], out, 64);
                SetFlag<MTE2_V>(2);
                waits ? WaitFlag<MTE2_V>(2) : void();
                Abs(ub[round * 64], ub[round * 64], 64);
            }
        });
    };
    EXPECT_THAT(byHand(false), SaysOnly("race", "fix: WaitFlag<HardEvent::MTE2_V>(2) before"));
    EXPECT_EQ(byHand(true), "");
    const auto byQueue = [&](bool dequeues) {
        return OnVector([&] {
            TPipe pipe;
            TQue<TPosition::VECIN, 1> queue;
            pipe.InitBuffer(queue, 1, 256);
            auto tile = queue.AllocTensor<float>();
            DataCopy(tile, out, 64);
            queue.EnQue(tile);
            tile = dequeues ? queue.DeQue<float>() : tile;
            Abs(tile, tile, 64);
        });
    };
    EXPECT_THAT(byQueue(false), SaysOnly("race", "fix: DeQue the tensor before"));
    EXPECT_EQ(byQueue(true), "");
}

TEST_F(Order, AMixedUpFlagIsBlamedOnItsSet)
{
    const std::string set = Line(7);
    const auto run = [](pipe_t from, pipe_t to, int id) {
        return OnVector([&] {
            set_flag(PIPE_MTE3, PIPE_V, 0);
            for (int round = 0; round < 4; ++round) {
                WaitFlag<MTE3_V>(0);
                HandOver<V_MTE3>(3);
                set_flag(from, to, id);
            }
            WaitFlag<MTE3_V>(0);
        });
    };
    const auto isBlamed = SaysOnly("deadlock", set + ": error", "make this SetFlag<HardEvent::MTE3_V>(0)");
    EXPECT_THAT(run(PIPE_MTE3, PIPE_V, 1), isBlamed);
    EXPECT_THAT(run(PIPE_V, PIPE_MTE3, 0), isBlamed);
    EXPECT_THAT(run(PIPE_MTE3, PIPE_MTE2, 0), isBlamed);
    EXPECT_EQ(run(PIPE_MTE3, PIPE_V, 0), "");
}

TEST_F(Order, AFlagSetInEveryRoundNamesItsLineOnce)
{
    EXPECT_THAT(OnVector([] {
                    for (int round = 0; round < 3; ++round) {
                        SetFlag<V_MTE2>(0);
                    }
                }),
                SaysOnly("sync", "wait for that of the previous iteration before"));
}

TEST_F(Order, AnIdPickedByHandMeetsAQueues)
{
    const auto run = [](bool fetches) {
        return OnVector([&] {
            TPipe pipe;
            TQue<TPosition::VECIN, 1> queue;
            pipe.InitBuffer(queue, 1, 32);
            queue.FreeTensor(queue.AllocTensor<float>());
            HandOver<V_MTE2>(fetches ? pipe.FetchEventID(V_MTE2) : 0);
        });
    };
    EXPECT_THAT(run(false), SaysOnly("sync", "the earlier FreeTensor", "from AllocEventID"));
    EXPECT_EQ(run(true), "");
    UseChip("950PR");  // whose queues use mutexes
    EXPECT_EQ(run(false), "");
}

}  // namespace
}  // namespace cubelab::test
