// One bug gives one finding, at its cause: an error if it reaches an output, and otherwise a warning.
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

class Blame : public Check {
protected:
    /// The first 16 values of `y`, which start as zeros, are the output.
    std::string Run(const std::function<void()>& compute)
    {
        const std::string report = OnVector([&] {
            Duplicate(y, 0.0F, 64);
            PipeBarrier<PIPE_ALL>();
            compute();
            PipeBarrier<PIPE_ALL>();
            DataCopy(out, y, 16);
        });
        return report + CopyBack(16);
    }

    /// Adds up tiles of 16 x 16 that start at those places of the input.
    std::string AddTiles(std::initializer_list<int> tiles, bool alwaysStarts = false)
    {
        return OnCube([&] {
            for (int step = 0; const int tile : tiles) {
                CopyIn(a1, in[tile * 256], 16, 16);
                HandOver<MTE2_MTE1>();
                Load(a0, a1, 1);
                Load(b0, a1, 1);
                HandOver<MTE1_M>();
                Mmad(c0, a0, b0, Sizes(16, 16, 16, step++ == 0 || alwaysStarts));
                PipeBarrier<PIPE_ALL>();
            }
            Store(out, c0, 16, 16);
        });
    }

    const LocalTensor<float> x = At<float>(TPosition::VECCALC, 0, 8);
    const LocalTensor<float> next = At<float>(TPosition::VECCALC, 32, 64);
    const LocalTensor<float> y = At<float>(TPosition::VECCALC, 1024, 64);
    const Gm<float> twos{std::vector<float>(64, 2)};
};

TEST_F(Blame, AReadOfTheNeighbour)
{
    const auto add = [&](const LocalTensor<float>& second, int to) {
        return Run([&] {
            Duplicate(x, 1.0F, 8);
            Duplicate(second, 2.0F, 8);
            Adds(y[to], x, 1.0F, 16);
            Adds(y, second, 1.0F, 8);
        });
    };
    EXPECT_THAT(add(next, 0), SaysOnly("bounds", "error: Adds", "values [0, 16)", "has 8 of float", "index 8 to 15"));
    EXPECT_THAT(add(next, 8), SaysOnly("bounds", "warning: Adds"));
    // Both are views of one buffer.
    EXPECT_THAT(add(At<float>(TPosition::VECCALC, 0, 16)[8], 0), SaysOnly("bounds", "warning: Adds"));
}

TEST_F(Blame, PackedValuesThatAreCopiedAsRows)
{
    const auto store = [&](uint16_t runs) {
        const std::string report = OnVector([&] {
            Duplicate(x, 1.0F, 8);
            HandOver<V_MTE3>();
            DataCopyPad(out, x, DataCopyExtParams(runs, 24 / runs, 0, 0, 0));
        });
        return report + CopyBack(6);
    };
    EXPECT_THAT(store(3), SaysOnly("bounds", "error: DataCopyPad", "each run of 8 bytes starts a new block"));
    EXPECT_EQ(store(1), "");
}

TEST_F(Blame, AWritePastAGlobalTensor)
{
    const auto store = [&](Contents contents, int size, int copied) {
        std::string report;
        {
            const Gm<float> memory(40, contents);
            GlobalTensor<float> tensor;
            tensor.SetGlobalBuffer(&memory[0], size);
            report = OnVector([&] {
                Duplicate(y, 1.0F, 32);
                HandOver<V_MTE3>();
                DataCopy(tensor, y, 32);
            });
            report += CopyBack(memory.Address(), copied * 4);
        }
        return report + TakeReport();
    };
    EXPECT_THAT(store(Contents::Defined, 24, 32),
                SaysOnly("bounds", "error: DataCopy", "changes the data that lay there"));
    EXPECT_THAT(store(Contents::Defined, 24, 24), SaysOnly("bounds", "warning: DataCopy"));
    // Only the size is wrong.
    EXPECT_THAT(store(Contents::Undefined, 24, 32), SaysOnly("bounds", "warning: DataCopy"));
    EXPECT_THAT(store(Contents::Defined, 8, 32), SaysOnly("bounds", "warning: DataCopy"));
    EXPECT_EQ(store(Contents::Defined, 32, 32), "");
}

TEST_F(Blame, ACountThatIsRoundedDown)
{
    const auto load = [&](int count, int used) {
        return Run([&] {
            DataCopy(next, twos.Tensor(), count);
            HandOver<MTE2_V>();
            Muls(y, next, 2.0F, used);
        });
    };
    EXPECT_THAT(load(11, 11), SaysOnly("limit", "error: DataCopy", "copies 8 of its 11 values", "index 8 to 10"));
    EXPECT_THAT(load(5, 5), SaysOnly("limit", "error: DataCopy", "copies 0 of its 5 values"));
    EXPECT_THAT(load(11, 8), SaysOnly("limit", "warning: DataCopy"));
    EXPECT_EQ(load(16, 11), "");

    const auto store = [&](int count, bool mends) {
        const Gm<float> fresh(count, Contents::Undefined);
        const std::string report = OnVector([&] {
            Duplicate(y, 1.0F, 16);
            HandOver<V_MTE3>();
            DataCopy(fresh.Tensor(), y, count);
            if (mends) {
                DataCopyPad(fresh.Tensor()[count / 8 * 8], y, DataCopyExtParams(1, count % 8 * 4, 0, 0, 0));
            }
        });
        return report + CopyBack(fresh.Address(), count * 4);
    };
    for (const int count : {5, 11}) {
        EXPECT_THAT(store(count, false), SaysOnly("limit", "error: DataCopy")) << count;
        EXPECT_THAT(store(count, true), SaysOnly("limit", "warning: DataCopy")) << count;
    }
}

TEST_F(Blame, AWritePastATensorAndNotWhatItSpoils)
{
    const auto broadcast = [&](const LocalTensor<float>& wide) {
        return Run([&] {
            Duplicate(next, 2.0F, 16);
            Brcb(wide, At<float>(TPosition::VECCALC, 2048, 8), 1, {1, 8});
            Adds(y, next, 1.0F, 16);
        });
    };
    EXPECT_THAT(broadcast(x), SaysOnly("bounds", "error: Brcb", "give the tensor room for 64 values"));
    EXPECT_EQ(broadcast(At<float>(TPosition::VECCALC, 4096, 64)), "");
}

TEST_F(Blame, AWorkBufferThatIsTooSmallAndNotTheMissingResult)
{
    const auto tanh = [&](uint32_t bytes) {
        return Run([&] {
            Tanh(next, y, At<uint8_t>(TPosition::VECCALC, 4096, bytes), 64);
            Adds(y, next, 1.0F, 16);
        });
    };
    EXPECT_THAT(tanh(32), testing::AllOf(Says("error: Tanh"), testing::Not(testing::HasSubstr("[uninitialized]"))));
    EXPECT_EQ(tanh(4096), "");
}

TEST_F(Blame, TheMmadThatOverwritesAnUnreadResult)
{
    const auto multiply = [&](int second) {
        const std::string report = OnCube([&] {
            LoadFactors(in, 2);
            Mmad(c0, a0, b0, Sizes(32, 16, 16));
            PipeBarrier<PIPE_M>();
            Mmad(c0[second], a0, b0, Sizes(32, 16, 16));
            HandOver<M_FIX>();
            Store(out, c0, 32, 32);
        });
        return report + CopyBack(1024);
    };
    EXPECT_THAT(multiply(256), SaysOnly("layout", Line(-6) + ": error: Mmad", "overwrites 256 of the 512 values"));
    EXPECT_EQ(multiply(512), "");
}

TEST_F(Blame, ATileOfKThatIsAddedTwice)
{
    EXPECT_THAT(AddTiles({2, 0, 2}), SaysOnly("layout", "warning: Mmad", "steps 0 and 2 along K"));
    EXPECT_EQ(AddTiles({2, 0, 1}), "");
}

TEST_F(Blame, ASumThatStartsAtEveryStep)
{
    EXPECT_THAT(AddTiles({0, 1}, true), SaysOnly("layout", "warning: Mmad", "cmatrixInitVal"));
    EXPECT_EQ(AddTiles({0, 1}), "");
}

TEST_F(Blame, RowsThatAListSkipsAreAWarningAndPartsOfRowsAnError)
{
    const Gm<int32_t> list(std::vector<int32_t>{2, 1});
    const auto scatter = [&](int rows, int length) {
        const Gm<float> fresh(48, Contents::Undefined);
        const std::string report = OnVector([&] {
            DataCopy(y, twos.Tensor(), 16);
            HandOver<MTE2_MTE3>();
            for (int row = 0; row < rows; ++row) {
                const int place = row < 2 ? list.Tensor().GetValue(row) : 0;
                DataCopyPad(fresh.Tensor()[place * 16], y, DataCopyExtParams(1, length * 4, 0, 0, 0));
            }
        });
        return report + CopyBack(fresh.Address(), 48 * 4);
    };
    EXPECT_THAT(scatter(2, 16), SaysOnly("output", ": warning", "from index 0 to 15"));
    EXPECT_THAT(scatter(3, 15), SaysOnly("output", ": error", "3 of its float values"));
    EXPECT_EQ(scatter(3, 16), "");
}

TEST_F(Blame, UnwrittenMemoryHoldsAFinitePatternAtEveryLaunch)
{
    const auto expectPattern = [&](const char* memory) {
        CopyBack(16);
        EXPECT_EQ(std::bit_cast<uint32_t>(result[7]), 0x5a5a5a5aU) << memory;
        result[7] = 0;
    };
    for (int launch = 0; launch < 2; ++launch) {
        OnVector([&] {
            DataCopy(out, y, 16);
            PipeBarrier<PIPE_ALL>();
            Duplicate(y, 1.0F, 16);
        });
        expectPattern("UB");
        OnCube([&] {
            Store(out, c0, 16, 16);
            PipeBarrier<PIPE_ALL>();
            LoadFactors(in, 1);
            Mmad(c0, a0, b0, Sizes(16, 16, 16));
        });
        expectPattern("L0C");
        OnCube([&] {
            DataCopy(result.Tensor<half>(), a1, 32);
            PipeBarrier<PIPE_ALL>();
            CopyIn(a1, in, 16, 16);
        });
        expectPattern("L1");
    }
    Run([&] { DataCopyPad(y, twos.Tensor(), DataCopyExtParams(1, 8, 0, 0, 0), {false, 0, 6, 0}); });
    expectPattern("padding");
}

}  // namespace
}  // namespace cubelab::test
