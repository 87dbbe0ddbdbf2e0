// Parameters that the model could run, but that lie outside their documented range.
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

using DocumentedRange = Check;

auto Warns(const char* rule) { return Says("[limit]", "warning", rule); }

TEST_F(DocumentedRange, ImageLoads)
{
    using Params = LoadData3DParamsV2<half>;
    const auto run = [&](const std::function<void(Params&)>& change) {
        return OnCube([&] {
            DataCopy(a1, in, 4096);
            HandOver<MTE2_MTE1>();
            Params params;
            params.l1H = 1;
            params.l1W = params.mExtension = 40;
            params.channelSize = params.kExtension = 32;
            change(params);
            LoadData(a0, a1, params);
        });
    };
    EXPECT_EQ(run([](Params&) {}), "");
    EXPECT_EQ(run([](Params& p) { p.channelSize = p.kExtension = 24; }), "");
    EXPECT_THAT(run([](Params& p) { p.channelSize = p.kExtension = 28; }), Warns("channelSize"));
    EXPECT_THAT(run([](Params& p) { p.kExtension = 8; }), Warns("kExtension"));
    EXPECT_THAT(run([](Params& p) { p.mExtension = 24; }), Warns("mExtension"));
    EXPECT_THAT(run([](Params& p) { p.strideH = 64; }), Warns("at most 63"));
    EXPECT_THAT(run([](Params& p) { p.l1H = 32768; }), Warns("l1H"));
    EXPECT_THAT(run([](Params& p) { p.mStartPt = 32768; }), Warns("mStartPt"));
}

TEST_F(DocumentedRange, CopiesToTables)
{
    UseChip("950PR");
    const auto run = [&](const auto& to, const auto& from, const DataCopyParams& params) {
        return OnCube([&] {
            DataCopy(a1, in, 512);
            PipeBarrier<PIPE_ALL>();
            DataCopy(to, from, params);
        });
    };
    const auto bias = At<float>(TPosition::C2, 0);
    EXPECT_THAT(run(bias, a1.ReinterpretCast<float>(), {1, 3, 0, 0}), Warns("blockLen is even"));
    EXPECT_EQ(run(bias, a1.ReinterpretCast<float>(), {1, 2, 0, 0}), "");
    EXPECT_EQ(run(bias, a1, {1, 3, 0, 0}), "");
    const auto scales = At<uint64_t>(TPosition::C2PIPE2GM, 0);
    EXPECT_THAT(run(scales, a1.ReinterpretCast<uint64_t>(), {2, 1, 0, 0}), Warns("dstGap"));
    EXPECT_EQ(run(scales, a1.ReinterpretCast<uint64_t>(), {1, 2, 0, 0}), "");
}

TEST_F(DocumentedRange, FixpipeSizesAndStrides)
{
    UseChip("950PR");
    const auto run = [&](const std::function<void()>& store) {
        return OnCube([&] {
            LoadFactors(in, 1);
            Mmad(c0, a0, b0, Sizes(16, 16, 16));
            HandOver<M_FIX>();
            store();
        });
    };
    const auto sizes = [](int columns, int toStride, int matrices = 1, bool splits = false) {
        return FixpipeParamsV220(columns, 16, 16, toStride, false, NoQuant, 0, matrices, 1, 0, 0, splits);
    };
    const auto l1 = b1.ReinterpretCast<float>();
    EXPECT_EQ(run([&] { Fixpipe(out, c0, sizes(13, 13)); }), "");
    EXPECT_THAT(run([&] { Fixpipe(out, c0, sizes(16, 13)); }), Says("error", "overlap"));
    EXPECT_THAT(run([&] { Fixpipe(out, c0, sizes(16, 16, 2)); }), Says("error", "dstNdStride = 0"));
    EXPECT_THAT(run([&] { Fixpipe(out, c0, sizes(16, 16, 1, true)); }), Warns("only in NZ"));
    EXPECT_THAT(run([&] { Fixpipe<float, float, CFG_NZ>(out, c0, sizes(8, 32)); }), Warns("nSize"));
    EXPECT_EQ(run([&] { Fixpipe<float, float, CFG_NZ>(out, c0, sizes(8, 32, 1, true)); }), "");
    EXPECT_THAT(run([&] { Fixpipe(l1, c0, sizes(13, 16)); }), Warns("multiple of 32 bytes"));
    EXPECT_EQ(run([&] { Fixpipe(l1, c0, sizes(8, 16)); }), "");
}

TEST_F(DocumentedRange, BitModeParametersMultiply)
{
    UseChip("950PR");
    EXPECT_EQ(OnCube([&] {
                  DataCopy(a1, in, 512);
                  HandOver<MTE2_MTE1>();
                  Load2DBitModeParam load(LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0));
                  load.SetKStep(2);
                  LoadData<TPosition::A2, TPosition::A1>(a0, a1, load);
                  LoadData<TPosition::B2, TPosition::B1, half>(b0, a1, load);
                  HandOver<MTE1_M>();
                  MmadBitModeParams sizes(Sizes(16, 16, 16));
                  sizes.SetK(2 * sizes.GetK());
                  Mmad(c0, a0, b0, sizes);
                  HandOver<M_FIX>();
                  Store(out, c0, 16, 16);
              }),
              "");
    EXPECT_EQ(result[255], 32);
}

}  // namespace
}  // namespace cubelab::test
