// What DataCopyPad and the high-level calls write on the side, and when that spoils an output.
#include <numeric>

#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

class Leftovers : public Check, public testing::WithParamInterface<const char*> {
protected:
    Leftovers() { UseChip(GetParam()); }

    /// Runs `compute` on that many of -5, -4, ..., which are loaded to `x`, and copies back 8 floats of `y`.
    std::string Run(uint32_t count, uint8_t padding, const std::function<void()>& compute)
    {
        std::vector<float> values(512);
        std::iota(values.begin(), values.end(), -5.0F);
        const Gm<float> input(values);
        const std::string report = OnVector([&] {
            Duplicate(y, 0.0F, 8);
            DataCopyPad(x, input.Tensor(), DataCopyExtParams(1, count * 4, 0, 0, 0), {false, 0, padding, 0});
            HandOver<MTE2_V>();
            compute();
            HandOver<V_MTE3>();
            DataCopy(out, y, 8);
        });
        return report + CopyBack(8);
    }

    const LocalTensor<float> x = At<float>(TPosition::VECCALC, 0, 512);
    const LocalTensor<float> y = At<float>(TPosition::VECCALC, 4096, 512);
    const LocalTensor<float> spare = At<float>(TPosition::VECCALC, 8192, 2048);
    const LocalTensor<uint8_t> work = At<uint8_t>(TPosition::VECCALC, 16384, 8192);
};

INSTANTIATE_TEST_SUITE_P(Chips, Leftovers, testing::Values("910B3", "950"));

TEST_P(Leftovers, ARunOfOneElementFillsItsBlock)
{
    const auto twice = [&] { Muls(y, x, 2.0F, 8); };
    EXPECT_EQ(Run(1, 0, twice), "");
    EXPECT_EQ(result[7], -10);
    EXPECT_THAT(Run(1, 7, twice), SaysOnly("uninitialized", "28 that are undefined"));
    EXPECT_THAT(Run(2, 0, twice), SaysOnly("uninitialized", "24 that repeat its first element"));
}

TEST_P(Leftovers, ARepeatedElementSpoilsASumButNoMaximum)
{
    const auto largest = [&] { ReduceMax(y, x, spare, 8); };
    EXPECT_EQ(Run(3, 0, largest), "");
    EXPECT_EQ(result[0], -3);
    EXPECT_EQ(Run(3, 0, [&] { WholeReduceMin(y, x, 8, 1, 1, 1, 8); }), "");
    EXPECT_EQ(result[0], -5);
    EXPECT_THAT(Run(3, 5, largest), SaysOnly("uninitialized", "are undefined"));
    EXPECT_THAT(Run(3, 0, [&] { ReduceSum(y, x, spare, 8); }), SaysOnly("uninitialized", "repeat its first element"));
}

TEST_P(Leftovers, DataThatIsKeptInAWorkBufferIsLost)
{
    const bool isWide = GetParam() == std::string("950");
    const auto sums = spare[1024];
    const SoftMaxShapeInfo shape = {2, 128, 2, 128};
    const struct {
        const char* name;
        bool usesBufferWhenWide;
        std::function<void()> call;
    } cases[] = {
        {"SoftMax", true, [&] { SoftMax(spare, sums, sums[16], x, work, {}, shape); }},
        {"SoftmaxFlashV2", false, [&] { SoftmaxFlashV2(spare, sums, sums[16], x, sums, sums, sums, work, {}, shape); }},
        {"Tanh", false, [&] { Tanh(spare, x, work, 256); }},
        {"AscendQuant", false, [&] { AscendQuant(spare.ReinterpretCast<int8_t>(), x, work, 1.0F, 0.0F, 256); }},
    };
    for (const auto& test : cases) {
        const auto keepIn = [&](const LocalTensor<float>& kept) {
            return Run(256, 0, [&] {
                Duplicate(kept, 3.0F, 8);
                test.call();
                Adds(y, kept, 1.0F, 8);
            });
        };
        const std::string report = keepIn(work.ReinterpretCast<float>());
        if (isWide && !test.usesBufferWhenWide) {
            EXPECT_EQ(report, "") << test.name;
        } else {
            EXPECT_THAT(report, SaysOnly("uninitialized", std::string("error: ") + test.name, "overwrites its work"));
        }
        EXPECT_EQ(keepIn(y[8]), "") << test.name;
        EXPECT_EQ(result[0], 4) << test.name;
    }
}

TEST_P(Leftovers, AWorkBufferIsFreeForDataAfterTheCall)
{
    const auto later = work.ReinterpretCast<float>();
    EXPECT_EQ(Run(256, 0,
                  [&] {
                      SoftMax(spare, spare[512], spare[528], x, work, {}, {2, 128, 2, 128});
                      Duplicate(later, 3.0F, 8);
                      Adds(y, later, 1.0F, 8);
                  }),
              "");
    EXPECT_EQ(result[0], 4);
}

TEST_P(Leftovers, SoftmaxFlashV2NeedsItsBufferInNz)
{
    const auto flash = [&](uint32_t address) {
        return Run(256, 0, [&] {
            SoftmaxFlashV2<float, false, false, false, true>(spare, spare[512], spare[768], x, spare, spare, spare,
                                                             At<uint8_t>(TPosition::VECCALC, address, 8192), {},
                                                             {16, 16, 16, 16});
        });
    };
    EXPECT_THAT(flash(0), Says("SoftmaxFlashV2", "work buffer that overlaps"));
    EXPECT_EQ(flash(16384), "");
}

}  // namespace
}  // namespace cubelab::test
