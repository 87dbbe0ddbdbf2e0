// Each kernel runs with its bug and, as its corrected twin, without.
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

using Layout = Check;

TEST_F(Layout, DrainsL0CWithAnotherPitch)
{
    const auto run = [&](int pitch) {
        const std::string report = OnCube([&] {
            LoadFactors(in, 4);
            Mmad(c0, a0, b0, Sizes(16, 64, 16));
            HandOver<M_FIX>();
            Store(out, c0, 16, 64, pitch);
        });
        CopyBack(1024);
        return report;
    };
    EXPECT_THAT(run(64),
                SaysOnly("layout", "reads L0C with pitch 64, and it was written with pitch 16", "srcStride = 16"));
    EXPECT_EQ(run(16), "");
}

TEST_F(Layout, PacksATailTightlyAndReadsItAsAFullTile)
{
    const auto run = [&](bool isFromNz, int writtenPitch, int readPitch) {
        return OnCube([&] {
            LoadFactors(in, 4);
            if (isFromNz) {
                DataCopy(b1, in, DataCopyParams(4, 48, 0, writtenPitch - 48));
            } else {
                CopyIn(b1, in, 48, 64, writtenPitch);
            }
            HandOver<MTE2_MTE1>();
            for (int row = 0; row < 3; ++row) {
                Load(a0[row * 1024], b1[row * 256], 4, readPitch / 16);
            }
            HandOver<MTE1_M>();
            Mmad(c0, a0, b0, Sizes(48, 16, 64));
        });
    };
    for (bool isFromNz : {false, true}) {
        EXPECT_THAT(run(isFromNz, 48, 128), SaysOnly("layout", "written with pitch 48 and is read with pitch 128"));
        EXPECT_EQ(run(isFromNz, 128, 128), "");
    }
    EXPECT_THAT(run(false, 128, 48), SaysOnly("layout", "written with pitch 128 and is read with pitch 48"));
}

TEST_F(Layout, ComputesOffsetsOfInt8WithAC0Of16)
{
    const auto run = [&](int fromC0, int toC0) {
        return OnCube([&] {
            LoadFactors(in, 4);
            const auto l1 = b1.ReinterpretCast<int8_t>();
            const auto l0 = a0.ReinterpretCast<int8_t>();
            CopyIn(l1, in.ReinterpretCast<int8_t>(), 64, 64);
            HandOver<MTE2_MTE1>();
            for (int column = 0; column < 2; ++column) {
                Load(l0[column * 16 * toC0], l1[column * 64 * fromC0], 1);
            }
            HandOver<MTE1_M>();
            Mmad(c0.ReinterpretCast<int32_t>(), l0, b0.ReinterpretCast<int8_t>(), Sizes(16, 16, 64));
        });
    };
    EXPECT_THAT(run(16, 32), SaysOnly("layout", "as if C0 were 16, and int8_t needs 32"));
    EXPECT_THAT(run(32, 16), Says("[layout]", "as if C0 were 16, and int8_t needs 32"));
    EXPECT_EQ(run(32, 32), "");
}

TEST_F(Layout, LoadsL0AInTheOtherChipsOrder)
{
    const auto run = [&](const char* chip) {
        UseChip(chip);
        return OnCube([&] {
            LoadFactors(in, 4);
            CopyIn(b1, in, 32, 64);
            HandOver<MTE2_MTE1>();
            Load(a0, b1, 8);
            HandOver<MTE1_M>();
            Mmad(c0, a0, b0, Sizes(32, 16, 64));
        });
    };
    EXPECT_THAT(run("910B3"), SaysOnly("layout", "another order", "L0A is Zz on this chip"));
    EXPECT_EQ(run("950PR"), "");
}

TEST_F(Layout, LeavesTheRowOfAGemvInFractalOrder)
{
    const auto run = [&](int pitch, int m) {
        return OnCube([&] {
            LoadFactors(in, 4);
            CopyIn(b1, in, 1, 64, pitch);
            HandOver<MTE2_MTE1>();
            Load(a0, b1, 4);
            HandOver<MTE1_M>();
            Mmad(c0, a0, b0, Sizes(m, 16, 64));
        });
    };
    EXPECT_THAT(run(16, 1), SaysOnly("layout", "m = 1, which selects GEMV mode", "one contiguous row"));
    EXPECT_EQ(run(1, 1), "");
    EXPECT_EQ(run(16, 2), "");
}

}  // namespace
}  // namespace cubelab::test
