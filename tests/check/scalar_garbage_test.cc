// Garbage that the scalar unit reads is an error when an output depends on it, and only then.
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

class ScalarGarbage : public Check {
protected:
    /// `x` has that many ones, and nothing after them. The first 8 values of `y`, which start as ones, are the output.
    std::string Run(int written, const std::function<void()>& compute)
    {
        const std::string report = OnVector([&] {
            Duplicate(x, 1.0F, written);
            Duplicate(y, 1.0F, 16);
            compute();
            PipeBarrier<PIPE_ALL>();
            DataCopy(out, y, 8);
        });
        return report + CopyBack(8);
    }

    const LocalTensor<float> x = At<float>(TPosition::VECCALC, 0, 64);
    const LocalTensor<float> y = At<float>(TPosition::VECCALC, 256, 64);
    const LocalTensor<float> z = At<float>(TPosition::VECCALC, 512, 64);
};

TEST_F(ScalarGarbage, FeedsALaterInstruction)
{
    const auto scale = [&] { Muls(y, y, 2 * x.GetValue(5), 8); };
    EXPECT_THAT(Run(5, scale),
                SaysOnly("uninitialized", "error: GetValue", "at index 5", "Muls depends on that value"));
    EXPECT_EQ(Run(6, scale), "");
    EXPECT_EQ(result[7], 2);
}

TEST_F(ScalarGarbage, IsBlamedOnTheCallThatFirstReadIt)
{
    const auto normalise = [&] {
        Mul(z, x, x, 24);
        WholeReduceSum(z, z, 24, 1, 1, 1, 8);
        y.SetValue(2, 1 / z.GetValue(0));
    };
    EXPECT_THAT(Run(20, normalise), SaysOnly("uninitialized", "error: Mul", "reads 24 values of UB, of which 20",
                                             "1 of its float values, from index 2 to 2"));
    EXPECT_EQ(Run(24, normalise), "");
}

TEST_F(ScalarGarbage, IsHarmlessInARowThatIsCropped)
{
    const auto scaleRows = [&] {
        for (int row = 1; row >= 0; --row) {
            Muls(z, x[row * 8], 3.0F, 8);
            Muls(y[row * 8], y[row * 8], z.GetValue(0), 8);
        }
    };
    EXPECT_EQ(Run(8, scaleRows), "");
    EXPECT_EQ(result[0], 3);
    EXPECT_EQ(Run(8, [&] { x.GetValue(9); }), "");
}

TEST_F(ScalarGarbage, ChoosesABranch)
{
    for (const bool isTaken : {false, true}) {
        const auto clear = [&] {
            if ((x.GetValue(3) > 0) == isTaken) {
                Duplicate(y, 0.0F, 8);
            }
        };
        EXPECT_THAT(Run(3, clear), SaysOnly("uninitialized", "error: GetValue", "at index 3")) << isTaken;
        EXPECT_EQ(Run(4, clear), "") << isTaken;
    }
}

TEST_F(ScalarGarbage, IsFollowedPastABranchThatOnlyReads)
{
    const auto scale = [&] {
        const float value = x.GetValue(3);
        if (value < 0) {
            x.GetValue(0);
        }
        Muls(y, y, value < 0 ? 2.0F : 3.0F, 8);
    };
    EXPECT_THAT(Run(3, scale), SaysOnly("uninitialized", "error: GetValue", "Muls depends on that value"));
    EXPECT_EQ(Run(4, scale), "");
}

TEST_F(ScalarGarbage, DecidesWhetherGmIsWritten)
{
    const auto flag = [&] {
        PipeBarrier<PIPE_ALL>();
        if (x.GetValue(3) < 0) {
            DataCopy(out[64], y, 8);
        }
    };
    EXPECT_THAT(Run(3, flag), SaysOnly("uninitialized", "error", "decides what is stored"));
    EXPECT_EQ(Run(4, flag), "");
    EXPECT_EQ(result[64], 0);
}

TEST_F(ScalarGarbage, IsAnIndexThatStopsTheLaunch)
{
    const auto lookUp = [&] { y.SetValue(0, out.GetValue(x.ReinterpretCast<uint32_t>().GetValue(3) % 0x3f800000)); };
    EXPECT_THAT(Run(3, lookUp), Says("at index 3 of its tensor. That value stops the launch"));
    EXPECT_EQ(Run(4, lookUp), "");
}

TEST_F(ScalarGarbage, FillsOnlySomeBitsOfAWord)
{
    const auto bits = z.ReinterpretCast<uint8_t>();
    const auto count = [&](unsigned used) {
        return Run(5, [&] {
            CompareScalar(bits, x, 0.0F, CMPMODE::GT, 64);
            y.SetValue(0, __builtin_popcount(bits.GetValue(0) & used));
        });
    };
    EXPECT_THAT(count(0x3f), SaysOnly("uninitialized", "error: Compare"));
    EXPECT_EQ(count(0x1f), "");
    EXPECT_EQ(result[0], 5);
}

TEST_F(ScalarGarbage, IsAWarningWhenItCannotBeFollowedToTheEnd)
{
    const auto wander = [&] {
        x.GetValue(3);
        for (int round = 0; round < 40000; ++round) {
            x.GetValue(round % 2);
        }
    };
    EXPECT_THAT(Run(3, wander), SaysOnly("uninitialized", "warning", "UB that was never written"));
    EXPECT_EQ(Run(4, wander), "");
}

TEST_F(ScalarGarbage, TrialsLeaveNoTraceOnOtherCores)
{
    const Gm<float> sums(40 * 16);
    EXPECT_EQ(Launch(VECTOR, 40,
                     [&] {
                         const auto sum = sums.Tensor()[GetBlockIdx() * 16];
                         z.SetValue(0, x.GetValue(0));
                         Duplicate(y, sum.GetValue(0) + 1, 16);
                         PipeBarrier<PIPE_ALL>();
                         DataCopy(sum, y, 16);
                     }),
              "");
    for (int block = 0; block < 40; ++block) {
        EXPECT_EQ(sums[block * 16], 1) << block;
    }
}

}  // namespace
}  // namespace cubelab::test
