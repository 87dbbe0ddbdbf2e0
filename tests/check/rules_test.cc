// Flags, the state at exit, and operands. Each kernel runs with its bug and, as its corrected twin, without.
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

using Rules = Check;

TEST_F(Rules, MissesAPrimingSet)
{
    const auto run = [&](bool primes) {
        return OnCube([&] {
            if (primes) {
                SetFlag<MTE1_MTE2>(1);
            }
            WaitFlag<MTE1_MTE2>(1);
            HandOver<MTE2_MTE1>();
            HandOver<MTE1_MTE2>(1);
        });
    };
    EXPECT_THAT(run(false), SaysOnly("deadlock", "pipe MTE2 waits for MTE1_MTE2 event 1", "queued behind"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Rules, AVectorCoreWithNoRowsReturnsWithoutSignalling)
{
    const auto run = [&](int signallers) {
        return Launch(MIXED, 1, [&] {
            if (CurrentCoreKind() == CoreKind::Cube) {
                CrossCoreWaitFlag(3);
            } else if (GetSubBlockIdx() < signallers) {
                CrossCoreSetFlag<2, PIPE_MTE3>(3);
            }
        });
    };
    EXPECT_THAT(run(1), SaysOnly("deadlock", "cube core 0", "vector core 1 has finished"));
    EXPECT_EQ(run(2), "");
}

TEST_F(Rules, SetsAnEventThatIsStillPending)
{
    const std::string first = Line(4);
    const std::string second = Line(4);
    const auto run = [&](int id) {
        return OnCube([&] {
            SetFlag<M_FIX>(0);
            SetFlag<M_FIX>(id);
            WaitFlag<M_FIX>(0);
            WaitFlag<M_FIX>(id);
        });
    };
    EXPECT_THAT(run(0), SaysOnly("sync", second + ": error", "M_FIX event 0", first + ": the earlier SetFlag"));
    EXPECT_EQ(run(1), "");
}

TEST_F(Rules, LeavesAFlagSet)
{
    EXPECT_THAT(OnCube([] { SetFlag<FIX_M>(2); }), SaysOnly("state", "FIX_M event 2 still set"));
    EXPECT_EQ(OnCube([] { HandOver<FIX_M>(2); }), "");
}

TEST_F(Rules, LeavesACrossCoreSignalUntaken)
{
    const auto run = [](bool waits) {
        return Launch(MIXED, 1, [&] {
            if (CurrentCoreKind() == CoreKind::Cube) {
                CrossCoreSetFlag<2, PIPE_FIX>(5);
            } else if (waits) {
                CrossCoreWaitFlag(5);
            }
        });
    };
    EXPECT_THAT(run(false), SaysOnly("state", Line(-6) + ": warning", "cross-core flag 5 from cube core 0"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Rules, LeavesUnitFlagsMarked)
{
    const auto run = [&](int drained, uint8_t drainFlag) {
        return OnCube([&] {
            LoadFactors(in, 8);
            Mmad(c0, a0, b0, Sizes(128, 128, 16, true, 3));
            HandOver<M_FIX>();
            Store(out, c0, drained, drained, 128, drainFlag);
        });
    };
    EXPECT_THAT(run(128, 0), SaysOnly("state", "128 blocks of L0C still marked"));
    EXPECT_THAT(run(64, 3), SaysOnly("state", "96 blocks of L0C still marked", "drains only a part"));
    EXPECT_EQ(run(128, 3), "");
}

TEST_F(Rules, LeavesAtomicAddOn)
{
    const std::string setting = Line(3);
    const auto run = [&](bool resets) {
        return OnCube([&] {
            SetAtomicAdd<float>();
            if (resets) {
                SetAtomicNone();
            }
        });
    };
    EXPECT_THAT(run(false), SaysOnly("state", setting + ": error", "atomic stores still on"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Rules, LoadsMoreThanL0BHolds)
{
    const auto run = [&](int n) {
        return OnCube([&] {
            LoadFactors(in, 128);
            Mmad(c0, a0, b0, Sizes(16, n, 128));
        });
    };
    EXPECT_THAT(run(512), SaysOnly("bounds", "L0B, which holds 64 KiB", "it needs 128 KiB", "at most 0.5 times"));
    EXPECT_EQ(run(256), "");
}

TEST_F(Rules, FillsAFullTileFromItsMiddle)
{
    const auto run = [&](int blocks) {
        return OnCube(
            [&] { Fill(At<half>(TPosition::A1, 1024, 2048)[1024], InitConstValueParams<half>(1, blocks, 0, 0)); });
    };
    EXPECT_THAT(run(128), SaysOnly("bounds", "error", "tensor at L1 0x400", "2048 bytes past its tensor"));
    EXPECT_EQ(run(64), "");
}

TEST_F(Rules, CountsATensorOfFourBitsInPairs)
{
    UseChip("950PR");
    const auto run = [&](int blocks) {
        return OnCube([&] {
            DataCopy(At<fp4x2_e2m1_t>(TPosition::A1, 0, 128), in.ReinterpretCast<fp4x2_e2m1_t>(),
                     DataCopyParams(1, blocks, 0, 0));
        });
    };
    EXPECT_EQ(run(2), "");
    EXPECT_THAT(run(4), SaysOnly("bounds", ": warning", "64 bytes past its tensor"));
    EXPECT_THAT(run(5), SaysOnly("bounds", ": error"));
}

TEST_F(Rules, LoadsMoreFractalsThanItsTensorHas)
{
    const auto run = [&](int neighbour) {
        return OnCube([&] {
            Load(At<half>(TPosition::B2, 0, 2 * 256), b1, 3);
            Load(At<half>(TPosition::B2, neighbour * FRACTAL_BYTES, 256), b1, 1);
        });
    };
    EXPECT_THAT(run(2), SaysOnly("bounds", ": error", "512 bytes past its tensor"));
    EXPECT_THAT(run(3), SaysOnly("bounds", ": warning"));
}

TEST_F(Rules, CopiesMoreToATableThanItsTensorHas)
{
    const auto run = [&](int neighbour) {
        return OnCube([&] {
            const auto scales = At<uint64_t>(TPosition::C1, 0);
            DataCopy(At<uint64_t>(TPosition::C2PIPE2GM, 0, 16), scales, DataCopyParams(1, 2, 0, 0));
            PipeBarrier<PIPE_ALL>();
            DataCopy(At<uint64_t>(TPosition::C2PIPE2GM, neighbour, 16), scales, DataCopyParams(1, 1, 0, 0));
        });
    };
    EXPECT_THAT(run(128), SaysOnly("bounds", ": error", "128 bytes past its tensor"));
    EXPECT_THAT(run(256), SaysOnly("bounds", ": warning"));
}

TEST_F(Rules, StartsBetweenBlocks)
{
    EXPECT_THAT(OnCube([&] { DataCopy(a1[8], in, 16); }), SaysOnly("alignment", "L1 0x10", "multiple of 32 bytes"));
    EXPECT_EQ(OnCube([&] { DataCopy(a1[16], in[1], 16); }), "");
    const auto multiplyInto = [&](int offset) {
        return OnCube([&] {
            LoadFactors(in, 1);
            Mmad(c0[offset], a0, b0, Sizes(16, 16, 16));
        });
    };
    EXPECT_THAT(multiplyInto(128), SaysOnly("alignment", "L0C 0x200", "multiple of 1024 bytes"));
    EXPECT_EQ(multiplyInto(256), "");
}

TEST_F(Rules, ScaledBytesStartAtAPairOfFractals)
{
    UseChip("950PR");
    const auto run = [&]<class T>(T /*type*/, uint32_t address) {
        return OnCube([&] { MmadMx(c0, At<T>(TPosition::A2, address), At<T>(TPosition::B2, 0), Sizes(16, 16, 64)); });
    };
    EXPECT_THAT(run(fp8_e5m2_t{}, 512), SaysOnly("alignment", "L0A 0x200", "multiple of 1024 bytes"));
    EXPECT_EQ(run(fp8_e5m2_t{}, 1024), "");
    EXPECT_EQ(run(fp4x2_e2m1_t{}, 512), "");
}

TEST_F(Rules, WrapsTheGapOfATallNzMatrix)
{
    const Gm<half> tall(65664 * 32);
    const auto run = [&](int rows) {
        return OnCube([&] { DataCopy(a1, tall.Tensor(), DataCopyParams(2, 128, rows - 128, 0)); });
    };
    EXPECT_THAT(run(65664), SaysOnly("limit", "srcGap = 65536", "16 bits and wraps to 0"));
    EXPECT_EQ(run(65648), "");
}

TEST_F(Rules, ARepeatedFindingIsCountedOnce)
{
    const auto kernel = [&] {
        for (int step = 0; step < 5; ++step) {
            DataCopy(a1[8 + step * 32], in, 16);
        }
    };
    EXPECT_THAT(Launch(CUBE, 4, kernel), SaysOnly("alignment", "seen 20 times, on 4 cores"));
}

TEST_F(Rules, KindsCanBeSwitchedOffSingly)
{
    const auto kernel = [&] {
        DataCopy(a1[8], in, 16);
        SetFlag<FIX_M>(0);
    };
    CurrentFindings().Ignore(ParseKinds("race, alignment"));
    EXPECT_THAT(OnCube(kernel), SaysOnly("state"));
    CurrentFindings().Ignore(ParseKinds(""));
    Runtime::Current().SetChecking(false);
    EXPECT_EQ(OnCube(kernel), "");
    Runtime::Current().SetChecking(true);
    EXPECT_THAT(OnCube(kernel), Says("[alignment]", "[state]"));
    EXPECT_THAT([] { ParseKinds("races"); },
                testing::ThrowsMessage<std::invalid_argument>(Says("'races'", "race, deadlock")));
}

}  // namespace
}  // namespace cubelab::test
