// Each kernel runs with its bug and, as its corrected twin, without.
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

class Garbage : public Check {
protected:
    /// 16 x 16 x k in steps of 128. The last step loads and multiplies as deep as it is told.
    std::string MultiplyInSteps(int k, int lastLoad, int lastMmad, bool zeroesA = false)
    {
        const std::string report = OnCube([&] {
            for (int first = 0; first < k; first += 128) {
                const bool isLast = first + 128 >= k;
                const int depth = std::min(128, k - first);
                if (zeroesA) {
                    Fill(a1, InitConstValueParams<half>(1, 128, 0, 0));
                    PipeBarrier<PIPE_MTE2>();
                }
                CopyIn(a1, in[first], 16, depth);
                CopyIn(b1, in[first], 16, depth);
                HandOver<MTE2_MTE1>();
                Load(a0, a1, isLast ? DivideUp(lastLoad, 16) : 8);
                Load(b0, b1, isLast ? DivideUp(lastLoad, 16) : 8);
                HandOver<MTE1_M>();
                Mmad(c0, a0, b0, Sizes(16, 16, isLast ? lastMmad : 128, first == 0));
                PipeBarrier<PIPE_ALL>();
            }
            Store(out, c0, 16, 16);
        });
        return report + CopyBack(256);
    }
};

TEST_F(Garbage, MultipliesTheLastStepAtFullDepth)
{
    EXPECT_THAT(MultiplyInSteps(200, 128, 128),
                SaysOnly("uninitialized", "error", "the rest are left from that step", "the earlier DataCopy",
                         "k is 128, and A has data for the first 80 only", "rows 0 to 15, columns 0 to 15"));
    EXPECT_THAT(MultiplyInSteps(200, 72, 128), SaysOnly("uninitialized", "left from an earlier Mmad"));
    EXPECT_THAT(MultiplyInSteps(72, 128, 128), SaysOnly("uninitialized", "LoadData", "were never written"));
    EXPECT_EQ(MultiplyInSteps(200, 128, 72), "");
    EXPECT_EQ(MultiplyInSteps(72, 128, 72), "");
}

TEST_F(Garbage, TimesZeroIsHarmlessOnlyWhenItIsFinite)
{
    EXPECT_EQ(MultiplyInSteps(200, 128, 128, true), "");
    EXPECT_THAT(MultiplyInSteps(72, 128, 128, true), SaysOnly("uninitialized", "warning", "multiplies them by zero"));
}

TEST_F(Garbage, CountsTheBiasInTheOtherChipsUnit)
{
    UseChip("950PR");
    const auto run = [&](int blocks) {
        const std::string report = OnCube([&] {
            const auto bias = At<float>(TPosition::C2, 0);
            LoadFactors(in, 2);
            DataCopy(bias, a1.ReinterpretCast<float>(), DataCopyParams(1, blocks, 0, 0));
            HandOver<MTE1_M>();
            Mmad(c0, a0, b0, bias, Sizes(16, 32, 16, false));
            HandOver<M_FIX>();
            Store(out, c0, 16, 32);
        });
        return report + CopyBack(512);
    };
    EXPECT_THAT(run(2), SaysOnly("uninitialized", "reads 32 values of the bias table, of which 16 were loaded",
                                 "columns 16 to 31"));
    EXPECT_EQ(run(4), "");
}

TEST_F(Garbage, InTheIndexSpoilsASparseProduct)
{
    const auto run = [&](int indexBytes) {
        const std::string report = OnCube([&] {
            const auto sums = c0.ReinterpretCast<int32_t>();
            const auto b = b0.ReinterpretCast<int8_t>();
            DataCopy(a1, in, 512);
            DataCopy(b1, result.Tensor<half>()[4096], indexBytes / 2);
            HandOver<MTE2_MTE1>();
            Load(a0, a1, 2);
            LoadDataWithSparse(b, a1.ReinterpretCast<int8_t>(), b1.ReinterpretCast<uint8_t>(),
                               {0, 1, 0, 0, 0, false, 0});
            HandOver<MTE1_M>();
            MmadWithSparse(sums, a0.ReinterpretCast<int8_t>(), b, Sizes(16, 16, 64));
            HandOver<M_FIX>();
            Fixpipe(result.Tensor<int32_t>(), sums, FixpipeParamsV220(16, 16, 16, 16, false));
        });
        return report + CopyBack(256);
    };
    EXPECT_THAT(run(96), SaysOnly("uninitialized", "LoadDataWithSparse", "columns 12 to 15"));
    EXPECT_EQ(run(128), "");
}

TEST_F(Garbage, InPaddingIsFineUntilItIsStored)
{
    const auto run = [&](int rows, int columns) {
        const std::string report = OnCube([&] {
            CopyIn(a1, in, 5, 16);
            CopyIn(b1, in, 9, 16);
            HandOver<MTE2_MTE1>();
            Load(a0, a1, 1);
            Load(b0, b1, 1);
            HandOver<MTE1_M>();
            Mmad(c0, a0, b0, Sizes(16, 16, 16));
            HandOver<M_FIX>();
            Store(out, c0, rows, columns, 16);
        });
        return report + CopyBack(rows * columns);
    };
    EXPECT_THAT(run(6, 9), SaysOnly("uninitialized", "9 values in rows 5 to 5, columns 0 to 8"));
    EXPECT_THAT(run(5, 10), SaysOnly("uninitialized", "5 values in rows 0 to 4, columns 9 to 9"));
    EXPECT_EQ(run(5, 9), "");
}

TEST_F(Garbage, AccumulatesIntoL0CThatWasNeverStarted)
{
    const auto run = [&](bool starts) {
        const std::string report = OnCube([&] {
            LoadFactors(in, 1);
            Mmad(c0, a0, b0, Sizes(16, 16, 16, starts));
            HandOver<M_FIX>();
            Store(out, c0, 16, 16);
        });
        Runtime::Current().FinishChecks();
        return report + TakeReport();
    };
    EXPECT_THAT(run(false), SaysOnly("uninitialized", "adds to L0C", "cmatrixInitVal"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Garbage, FollowsLanesThroughAWorkspace)
{
    const Gm<float> workspace(64, Contents::Undefined);
    const auto run = [&](int used, bool sums) {
        std::string report = OnVector([&] {
            Duplicate(ub, 1.0F, 40);
            Muls(ub[64], ub, 2.0F, 64);
            HandOver<V_MTE3>();
            DataCopy(workspace.Tensor(), ub[64], 64);
        });
        report += OnVector([&] {
            DataCopy(ub, workspace.Tensor(), 64);
            HandOver<MTE2_V>();
            if (sums) {
                WholeReduceSum(ub, ub, used, 1, 1, 1, 8);
            }
            HandOver<V_MTE3>();
            DataCopyPad(out, ub, DataCopyExtParams(1, sums ? 4 : used * 4, 0, 0, 0));
        });
        return report + CopyBack(sums ? 1 : used);
    };
    EXPECT_THAT(run(41, false),
                SaysOnly("uninitialized", "Muls", "reads 64 values of UB, of which 40", "4 bytes in [0xa0, 0xa4)"));
    EXPECT_THAT(run(41, true), SaysOnly("uninitialized", "4 bytes in [0x0, 0x4)"));
    EXPECT_EQ(run(40, false), "");
    EXPECT_EQ(run(40, true), "");
}

TEST_F(Garbage, AddsAtomicallyToMemoryThatWasNotCleared)
{
    const auto run = [&](bool clears) {
        const Gm<float> sum(64, Contents::Undefined);
        if (clears) {
            CurrentDevice().HostFill(sum.Address(), 0, 256, nullptr);
        }
        const std::string report = OnVector([&] {
            Duplicate(ub, 1.0F, 64);
            HandOver<V_MTE3>();
            SetAtomicAdd<float>();
            DataCopy(sum.Tensor(), ub, 64);
            SetAtomicNone();
        });
        return report + CopyBack(sum.Address(), 256);
    };
    EXPECT_THAT(run(false), SaysOnly("uninitialized", "stores atomically to GM that was never written"));
    EXPECT_EQ(run(true), "");
}

TEST_F(Garbage, LeavesATileOfTheOutputUnwritten)
{
    const auto run = [&](int skipped) {
        const Gm<float> c(32 * 48, Contents::Undefined);
        const Gm<float> moved(32 * 48, Contents::Undefined);
        const std::string report = Launch(CUBE, 6, [&] {
            LoadFactors(in, 1);
            Mmad(c0, a0, b0, Sizes(16, 16, 16));
            HandOver<M_FIX>();
            if (const int64_t tile = GetBlockIdx(); tile != skipped) {
                Fixpipe(c.Tensor()[tile / 3 * 16 * 48 + tile % 3 * 16], c0, FixpipeParamsV220(16, 16, 16, 48, false));
            }
        });
        CurrentDevice().HostCopy(moved.Address(), c.Address(), 32 * 48 * 4, nullptr);
        EXPECT_EQ(CopyBack(moved.Address(), 32 * 48 * 4).empty(), skipped < 0);
        return report + CopyBack(c.Address(), 32 * 48 * 4);
    };
    EXPECT_THAT(run(4), SaysOnly("output", "error", "never written: 256 values in rows 16 to 31, columns 16 to 31"));
    EXPECT_EQ(run(-1), "");
}

TEST_F(Garbage, MayPadEachCoresScalarToALine)
{
    const auto run = [&](int blocks) {
        const Gm<int32_t> table(4 * 16, Contents::Undefined);
        const std::string report = Launch(VECTOR, blocks, [&] { table.Tensor().SetValue(GetBlockIdx() * 16, 1); });
        return report + CopyBack(table.Address(), 4 * 64);
    };
    EXPECT_THAT(run(4), SaysOnly("output", "warning", "only padding"));
    EXPECT_THAT(run(3), SaysOnly("output", "error"));
}

TEST_F(Garbage, LeavesTheRowsAfterItsGroupsUnwritten)
{
    const Gm<int64_t> list(std::vector<int64_t>{2});
    const auto run = [&](bool isTensor, int firstTile) {
        const Gm<float> c(48 * 16, Contents::Undefined);
        const std::string report = Launch(CUBE, 3, [&] {
            const int64_t tiles = isTensor ? list.Tensor().GetValue(0) : list[0];
            LoadFactors(in, 1);
            Mmad(c0, a0, b0, Sizes(16, 16, 16));
            HandOver<M_FIX>();
            if (GetBlockIdx() < tiles) {
                Store(c.Tensor()[(firstTile + GetBlockIdx()) * 16 * 16], c0, 16, 16);
            }
        });
        return report + CopyBack(c.Address(), 48 * 16 * 4);
    };
    EXPECT_THAT(run(true, 0), SaysOnly("output", ": warning", "rows 32 to 47"));
    EXPECT_THAT(run(false, 0), SaysOnly("output", ": error", "rows 32 to 47"));
    EXPECT_THAT(run(true, 1), SaysOnly("output", ": error", "rows 0 to 15"));
    list[0] = -1;
    EXPECT_THAT(run(true, 0), SaysOnly("output", ": error", "3072 bytes"));
    list[0] = 0;
    EXPECT_THAT(run(true, 0), SaysOnly("output", ": warning", "3072 bytes"));
    EXPECT_THAT(run(false, 0), SaysOnly("output", ": error", "3072 bytes"));
}

}  // namespace
}  // namespace cubelab::test
