// Each kernel runs with its bug and, as its corrected twin, without.
#include "tests/check/small_kernel.h"
#include "tests/sdk/racing.h"

namespace cubelab::test {
namespace {

class Race : public Check {
protected:
    template <class Kernel>
    std::string WithoutAutomaticSync(const Kernel& kernel)
    {
        cubelab::Launch({.type = VECTOR,
                         .automaticSync = false,
                         .blockCount = 1,
                         .entry = [](const void* closure, CoreKind) { (*static_cast<const Kernel*>(closure))(); },
                         .closure = &kernel});
        return TakeReport();
    }

private:
    RacesAllowed racing_;
};

TEST_F(Race, RefillsASlotOfL1ThatIsStillBeingRead)
{
    const std::string copy = Line(7);
    const auto run = [&](bool signalsFree) {
        return OnCube([&] {
            for (int step = 0; step < 3; ++step) {
                if (signalsFree && step == 2) {
                    WaitFlag<MTE1_MTE2>(0);
                }
                DataCopy(a1[step % 2 * 4096], in, 4096);
                HandOver<MTE2_MTE1>(step % 2);
                Load(a0[step * 4096], a1[step % 2 * 4096], 16);
                if (signalsFree && step == 0) {
                    SetFlag<MTE1_MTE2>(0);
                }
            }
        });
    };
    EXPECT_THAT(run(false), Says("race on L1 [0x0, 0x2000), cube core 0 [race]", copy + ": DataCopy on MTE2 writes",
                                 "LoadData on MTE1 may still be reading", "fix: SetFlag<HardEvent::MTE1_MTE2> after"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Race, OnlyWarnsOfAPrefetchThatNothingReads)
{
    const auto run = [&](int loaded) {
        return OnCube([&] {
            DataCopy(a1, in, 4096);
            DataCopy(a1, in, 4096);
            DataCopy(a1[4096], in, 4096);
            HandOver<MTE2_MTE1>();
            Load(a0, a1[loaded], 16);
        });
    };
    EXPECT_THAT(run(0), SaysOnly("race", ": error: race on L1", "PipeBarrier<PIPE_MTE2>"));
    EXPECT_THAT(run(4096), SaysOnly("race", ": warning: race on L1"));
}

TEST_F(Race, GuardsOneBiasBufferWithPingPongEvents)
{
    const auto run = [&](int biasEvents) {
        return OnCube([&] {
            const auto bias1 = At<float>(TPosition::C1, 0);
            SetFlag<MTE1_MTE2>(0);
            SetFlag<MTE1_MTE2>(1);
            for (int tile = 0; tile < 2; ++tile) {
                WaitFlag<MTE1_MTE2>(tile % biasEvents);
                DataCopy(bias1, out, 16);
                HandOver<MTE2_MTE1>();
                DataCopy(At<float>(TPosition::C2, tile * 64), bias1, DataCopyParams(1, 1, 0, 0));
                SetFlag<MTE1_MTE2>(tile % biasEvents);
            }
            WaitFlag<MTE1_MTE2>(0);
            WaitFlag<MTE1_MTE2>(1);
        });
    };
    EXPECT_THAT(run(2), Says("race on L1 [0x0, 0x40)", "DataCopy on MTE1 may still be reading"));
    EXPECT_EQ(run(1), "");
}

TEST_F(Race, AccumulatesSmallMmadsWithoutABarrier)
{
    const auto run = [&](int n, bool hasBarrier) {
        return OnCube([&] {
            LoadFactors(in, 16);
            for (bool starts : {true, false}) {
                Mmad(c0, a0.ReinterpretCast<float>(), b0.ReinterpretCast<float>(), Sizes(16, n, 8, starts));
                if (hasBarrier) {
                    PipeBarrier<PIPE_M>();
                }
            }
        });
    };
    EXPECT_THAT(run(64, false), SaysOnly("race", "L0C", "fewer than 10 fractals", "PipeBarrier<PIPE_M>"));
    EXPECT_THAT(run(144, false), SaysOnly("race"));
    EXPECT_EQ(run(64, true), "");
    EXPECT_EQ(run(160, false), "");
}

TEST_F(Race, SharesL0BBetweenSlotsOfTwoSizes)
{
    const auto run = [&](bool waitsForBoth) {
        return OnCube([&] {
            LoadFactors(in, 96);
            for (int slot = 0; slot < 2; ++slot) {
                Mmad(c0[slot * 16384], a0, b0[slot * 12288], Sizes(16, 192, 64));
                SetFlag<M_MTE1>(slot);
            }
            WaitFlag<M_MTE1>(0);
            if (waitsForBoth) {
                WaitFlag<M_MTE1>(1);
            }
            Load(b0[8192], a1, 32);
            if (!waitsForBoth) {
                WaitFlag<M_MTE1>(1);
            }
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", "race on L0B [0x6000, 0x8000)", "a wait for one slot does not cover"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Race, WaitsOnlyInALoopThatRunsNoTimes)
{
    const auto run = [&](int rounds) {
        return OnCube([&] {
            DataCopy(a1, in, 256);
            for (int round = 0; round < rounds; ++round) {
                HandOver<MTE2_MTE1>();
            }
            Load(a0, a1, 1);
        });
    };
    EXPECT_THAT(run(0), SaysOnly("race", "LoadData on MTE1 reads", "DataCopy on MTE2 may still be writing"));
    EXPECT_EQ(run(1), "");
}

TEST_F(Race, NeverWaitsForTheWorkspaceToBeFree)
{
    const auto run = [&](bool waitsForFree) {
        return Launch({1, 1}, 1, [&] {
            const bool isCube = CurrentCoreKind() == CoreKind::Cube;
            LoadFactors(in, 1);
            Mmad(c0, a0, b0, Sizes(16, 16, 16));
            HandOver<M_FIX>();
            for (int tile = 0; tile < 3; ++tile) {
                if (isCube) {
                    if (waitsForFree && tile == 2) {
                        CrossCoreWaitFlag(1);
                    }
                    Store(out[tile % 2 * 256], c0, 16, 16);
                    CrossCoreSetFlag<2, PIPE_FIX>(0);
                } else {
                    CrossCoreWaitFlag(0);
                    DataCopy(ub[tile * 256], out[tile % 2 * 256], 256);
                    if (waitsForFree && tile == 0) {
                        CrossCoreSetFlag<2, PIPE_MTE2>(1);
                    }
                }
            }
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", "race on GM [0x0, 0x400)", "cube core 0", "vector core 0", "\"free\""));
    EXPECT_EQ(run(true), "");
}

TEST_F(Race, OverlapsTwoCopiesOfOnePipe)
{
    const auto run = [&](int second, bool hasBarrier) {
        return OnCube([&] {
            DataCopy(a1, in, 256);
            if (hasBarrier) {
                PipeBarrier<PIPE_MTE2>();
            }
            DataCopy(a1[second], in, 256);
        });
    };
    EXPECT_THAT(run(240, false), SaysOnly("race", "[0x1e0, 0x200)", "PipeBarrier<PIPE_MTE2>"));
    EXPECT_EQ(run(240, true), "");
    EXPECT_EQ(run(256, false), "");
}

TEST_F(Race, TilesOfOneMatrixCollideOnlyWhereTheyOverlap)
{
    const auto run = [&](int step, bool isAtomic) {
        return Launch(CUBE, 8, [&] {
            LoadFactors(in, 2);
            Mmad(c0, a0, b0, Sizes(16, 16, 16 << GetBlockIdx() % 2));
            HandOver<M_FIX>();
            if (isAtomic) {
                SetAtomicAdd<float>();
            }
            Fixpipe(out[GetBlockIdx() * step], c0, FixpipeParamsV220(16, 16, 16, 128, false));
            SetAtomicNone();
        });
    };
    EXPECT_EQ(run(16, false), "");
    EXPECT_THAT(run(15, false), SaysOnly("race", "race on GM", "written twice", "seen 7 times"));
    EXPECT_EQ(run(15, true), "");
}

TEST_F(Race, TwinVectorCoresThatWriteTheSameValuesGetOnlyAWarning)
{
    const auto run = [&](float difference) {
        return Launch(MIXED, 1, [&] {
            for (int row = 0; row < 3 && CurrentCoreKind() == CoreKind::Vector; ++row) {
                Duplicate(ub[64 * row], static_cast<float>(row + 1) + difference * GetSubBlockIdx(), 64);
                HandOver<V_MTE3>();
                DataCopy(out[64 * row], ub[64 * row], 64);
            }
        });
    };
    EXPECT_THAT(run(0), SaysOnly("race", ": warning", "write the same values"));
    EXPECT_THAT(run(0.1F), SaysOnly("race", ": error", "written twice"));
}

TEST_F(Race, AReadNeedsToFollowOnlyOneOfTheCoresThatWriteTheSameValues)
{
    const auto run = [&](float difference, bool waits) {
        return Launch(VECTOR, 3, [&] {
            Duplicate(ub, 1.0F, 128);
            Duplicate(ub[64], 2.0F + difference * GetBlockIdx(), 32);
            HandOver<V_MTE3>();
            DataCopy(out, ub, DataCopyParams(2, 4, 4, 4));
            if (waits) {
                HandOver<MTE3_MTE2>();
            }
            DataCopy(ub[256], out, DataCopyParams(2, 4, 4, 4));
        });
    };
    EXPECT_THAT(run(0, true), SaysOnly("race", ": warning", "both cores write the same values"));
    EXPECT_THAT(run(0, true), testing::Not(Says(": error")));
    EXPECT_THAT(run(0, false), Says(": error", "MTE3_MTE2"));
    EXPECT_THAT(run(0.1F, true), Says(": error", "written twice"));
}

TEST_F(Race, CopiesThatDifferInOneElementAreAnError)
{
    for (const int place : {0, 1, 77, 1023}) {
        const std::string report = Launch(VECTOR, 2, [&] {
            Duplicate(ub, 1.0F, 1024);
            ub.SetValue(place, 1.0F + GetBlockIdx());
            HandOver<V_MTE3>();
            DataCopy(out, ub, 1024);
        });
        EXPECT_THAT(report, SaysOnly("race", ": error")) << place;
    }
}

TEST_F(Race, OverlappingCopiesOfZerosGetOnlyAWarning)
{
    const auto run = [&](float last) {
        return Launch(VECTOR, 2, [&] {
            Duplicate(ub, 0.0F, 64);
            ub.SetValue(63, last);
            HandOver<V_MTE3>();
            DataCopy(out[GetBlockIdx() * 32], ub, 64);
        });
    };
    EXPECT_THAT(run(0), SaysOnly("race", ": warning"));
    EXPECT_THAT(run(1), SaysOnly("race", ": error"));
}

TEST_F(Race, DumpTensorWaitsForWhatItShows)
{
    testing::internal::CaptureStdout();
    EXPECT_EQ(OnCube([&] {
                  DataCopy(a1, in, 16);
                  DumpTensor(a1, 0, 2);
              }),
              "");
    EXPECT_THAT(testing::internal::GetCapturedStdout(), Says("[1.000000, 1.000000]"));
}

TEST_F(Race, SyncAllOrdersAllCores)
{
    const auto run = [&](bool syncs) {
        return Launch({0, 1, true}, 6, [&] {
            DataCopy(ub, in.ReinterpretCast<float>(), 256);
            HandOver<MTE2_MTE3>();
            DataCopy(out[GetBlockIdx() * 256], ub, 256);
            if (syncs) {
                SyncAll();
            }
            for (int peer = 0; peer < 6; ++peer) {
                if (peer != GetBlockIdx()) {
                    DataCopy(ub[256 + peer * 256], out[peer * 256], 256);
                }
            }
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", "race on GM", "SyncAll"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Race, APolledFlagOrdersWhatCameBeforeIt)
{
    const Gm<int32_t> flag(8);
    const auto run = [&](bool waitsForCopy) {
        flag[0] = 0;
        return Launch(VECTOR, 2, [&] {
            DataCopy(ub, in.ReinterpretCast<float>(), 256);
            HandOver<MTE2_MTE3>();
            if (GetBlockIdx() == 1) {
                DataCopy(out, ub, 256);
                if (waitsForCopy) {
                    HandOver<MTE3_S>();
                }
                return WriteGmByPassDCache(&flag[0], 1);
            }
            while (ReadGmByPassDCache(&flag[0]) == 0) {
            }
            DataCopy(ub[256], out, 256);
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", "race on GM [0x0, 0x400)"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Race, UnitFlagsOrderMmadAndFixpipe)
{
    const auto run = [&](uint8_t unitFlag) {
        return OnCube([&] {
            LoadFactors(in, 4);
            for (int tile = 0; tile < 2; ++tile) {
                Mmad(c0, a0, b0, Sizes(64, 64, 16, true, unitFlag));
                Store(out[tile * 4096], c0, 64, 64, 0, unitFlag);
            }
        });
    };
    EXPECT_THAT(run(0), Says("race on L0C"));
    EXPECT_EQ(run(3), "");
}

TEST_F(Race, AMutexOrdersPipesButNotOnePipe)
{
    UseChip("950PR");
    const auto run = [&](bool reads) {
        return OnCube([&] {
            for (int step = 0; step < 2; ++step) {
                Mutex::Lock<PIPE_MTE2>(0);
                DataCopy(a1, in, 256);
                Mutex::Unlock<PIPE_MTE2>(0);
                if (reads) {
                    Mutex::Lock<PIPE_MTE1>(0);
                    Load(a0, a1, 1);
                    Mutex::Unlock<PIPE_MTE1>(0);
                }
            }
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", "PipeBarrier<PIPE_MTE2>"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Race, TheCompilerOrdersVectorAndScalarWorkUnlessToldNotTo)
{
    const auto kernel = [&] {
        Duplicate(ub, 1.0F, 64);
        Adds(ub[64], ub, 1.0F, 64);
        ub.SetValue(128, ub.GetValue(64));
        DataCopyPad(out, ub[128], DataCopyExtParams(1, 4, 0, 0, 0));
    };
    EXPECT_EQ(OnVector(kernel), "");
    EXPECT_THAT(WithoutAutomaticSync(kernel), Says("PipeBarrier<PIPE_V>", "HardEvent::V_S", "HardEvent::S_MTE3"));
    UseChip("950PR");
    EXPECT_THAT(WithoutAutomaticSync(kernel), testing::Not(Says("PipeBarrier<PIPE_V>")));
}

TEST_F(Race, AVectorInstructionThatOverwritesAnEarlierSourceGetsOnlyAWarning)
{
    const auto run = [&](int overwritten) {
        return WithoutAutomaticSync([&] {
            Duplicate(ub, 1.0F, 64);
            PipeBarrier<PIPE_V>();
            Adds(ub[64], ub, 1.0F, 64);
            Duplicate(ub[overwritten], 2.0F, 64);
        });
    };
    EXPECT_THAT(run(0), SaysOnly("race", ": warning", "PipeBarrier<PIPE_V>"));
    EXPECT_THAT(run(64), SaysOnly("race", ": error", "PipeBarrier<PIPE_V>"));
}

TEST_F(Race, ReduceMaxWaitsForItsResultUnlessOneInstructionGivesIt)
{
    const auto run = [&](int count, bool withIndex) {
        return WithoutAutomaticSync([&] {
            Duplicate(ub, 3.0F, count);
            PipeBarrier<PIPE_V>();
            ReduceMax(ub[512], ub, ub[1024], count, withIndex);
            EXPECT_EQ(ub.GetValue(512), 3.0F);
        });
    };
    EXPECT_EQ(run(64, false), "");
    EXPECT_EQ(run(256, false), "");
    EXPECT_EQ(run(256, true), "");
    EXPECT_THAT(run(64, true), SaysOnly("race", "HardEvent::V_S"));
}

TEST_F(Race, TheCubeCoreFillsUbBeforeItsVectorCoreReads)
{
    UseChip("950PR");
    const auto run = [&](bool signals) {
        return Launch({1, 1}, 1, [&] {
            LoadFactors(in, 1);
            Mmad(c0, a0, b0, Sizes(16, 16, 16));
            HandOver<M_FIX>();
            static constexpr FixpipeConfig TO_UB = {CO2Layout::ROW_MAJOR, true};
            Fixpipe<float, float, TO_UB>(ub, c0, FixpipeParamsV220(16, 16, 16, 16, false));
            if (signals) {
                CurrentCoreKind() == CoreKind::Cube ? CrossCoreSetFlag<4, PIPE_FIX>(0)
                                                    : CrossCoreWaitFlag<4, PIPE_V>(0);
            }
            Adds(ub[256], ub, 1.0F, 256);
        });
    };
    EXPECT_THAT(run(false), SaysOnly("race", "race on UB [0x0, 0x400)", "CrossCoreSetFlag"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Race, IsRememberedAcrossAnyNumberOfOtherAccesses)
{
    EXPECT_THAT(OnCube([&] {
                    DataCopy(a1, in, 1024);
                    HandOver<MTE2_MTE1>();
                    Load(a0, a1[768], 1);
                    for (int step = 0; step < 1000; ++step) {
                        Load(a0, a1[step % 3 * 256], 1);
                    }
                    PipeBarrier<PIPE_MTE2>();
                    DataCopy(a1[768], in, 256);
                }),
                SaysOnly("race", "race on L1 [0x600, 0x800)"));
}

}  // namespace
}  // namespace cubelab::test
