// Calls that the model could run, but that the reference forbids; and forms that it allows.
#include "tests/check/small_kernel.h"

namespace cubelab::test {
namespace {

using DocumentedUse = Check;

auto Warns(const char* rule) { return SaysOnly("limit", "warning", rule); }

TEST_F(DocumentedUse, FixpipeHasItsStrides)
{
    UseChip("950PR");
    const auto run = [&](int toStride, int fromRowStride) {
        return OnCube([&] {
            LoadFactors(in, 1);
            Mmad(c0, a0, b0, Sizes(16, 16, 16));
            HandOver<M_FIX>();
            FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> params(1, 16, 16, toStride);
            params.params.srcNzC0Stride = fromRowStride;
            Fixpipe<float, float, CFG_COLUMN_MAJOR>(out, c0, params);
        });
    };
    EXPECT_THAT(run(0, 1), Warns("dstStride is never 0"));
    EXPECT_THAT(run(16, 0), Says("srcNzC0Stride is never 0"));
    EXPECT_EQ(run(16, 1), "");
}

TEST_F(DocumentedUse, FixpipeToUbSaysSo)
{
    UseChip("950PR");
    EXPECT_THAT(Launch({1, 1}, 1,
                       [&] {
                           LoadFactors(in, 1);
                           Mmad(c0, a0, b0, Sizes(16, 16, 16));
                           HandOver<M_FIX>();
                           Fixpipe(ub, c0, FixpipeParamsV220(16, 16, 16, 16, false));
                       }),
                Warns("isToUB"));
}

TEST_F(DocumentedUse, ColumnMajorOutputHasItsLimits)
{
    UseChip("950PR");
    static constexpr FixpipeConfig TO_UB = {CO2Layout::COLUMN_MAJOR, true};
    const auto run = [&](uint8_t unitFlag, int fromRowStride, uint8_t split) {
        return Launch(MIXED, 1, [&] {
            LoadFactors(in, 1);
            Mmad(c0, a0, b0, Sizes(16, 16, 16, true, unitFlag));
            HandOver<M_FIX>();
            FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> params(16, 8, 16, 16);
            params.params.srcNzC0Stride = fromRowStride;
            params.unitFlag = unitFlag;
            params.dualDstCtl = split;
            Fixpipe<float, float, TO_UB>(ub, c0, params);
        });
    };
    EXPECT_THAT(run(3, 2, 0), Warns("the unit flag needs an srcNzC0Stride of 1"));
    EXPECT_THAT(run(0, 1, 1), Warns("both UBs is not column-major"));
    EXPECT_EQ(run(3, 1, 0), "");
    EXPECT_EQ(run(0, 2, 0), "");
}

TEST_F(DocumentedUse, OutputIsSplitByRowsOrByColumns)
{
    UseChip("950PR");
    static constexpr FixpipeConfig TO_UB = {CO2Layout::ROW_MAJOR, true};
    const auto run = [&](uint8_t split) {
        return Launch(MIXED, 1, [&] {
            LoadFactors(in, 2);
            Mmad(c0, a0, b0, Sizes(16, 32, 16));
            HandOver<M_FIX>();
            FixpipeParamsArch3510<> params(32, 16, 16, 32);
            params.dualDstCtl = split;
            Fixpipe<float, float, TO_UB>(ub, c0, params);
        });
    };
    EXPECT_THAT(run(3), Warns("dualDstCtl is 0, 1 or 2"));
    EXPECT_EQ(run(2), "");
}

TEST_F(DocumentedUse, OnlyFloatsSplitTheirChannels)
{
    const auto run = [&](const auto& to, QuantMode_t mode) {
        return OnCube([&] {
            LoadFactors(in, 1);
            Mmad(c0, a0, b0, Sizes(16, 16, 16));
            HandOver<M_FIX>();
            FixpipeParamsV220 params(16, 16, 16, 16, false, mode);
            params.isChannelSplit = true;
            AscendC::Fixpipe<typename std::decay_t<decltype(to)>::PrimType, float, CFG_NZ>(to, c0, params);
        });
    };
    EXPECT_THAT(run(out.ReinterpretCast<half>(), F322F16), Warns("only from float to float"));
    EXPECT_EQ(run(out, NoQuant), "");
}

TEST_F(DocumentedUse, ALoadWithAStrideIsGivenOne)
{
    UseChip("950PR");
    const auto run = [&](uint16_t stride) {
        return OnCube([&] {
            LoadData3DParamsV2<half> params;
            params.l1H = 1;
            params.l1W = params.channelSize = params.mExtension = params.kExtension = 16;
            SetLoadDataRepeatWithStride({0, 1, 0, stride});
            LoadDataWithStride(a0, a1, params);
        });
    };
    EXPECT_THAT(run(0), Warns("gives a dstStride first"));
    EXPECT_EQ(run(1), "");
}

TEST_F(DocumentedUse, UbConvertsOneMatrixOfWholeFractals)
{
    UseChip("950PR");
    const auto toNz = [&](int matrices) {
        return Launch({1, 1}, 1, [&] {
            DataCopy(a1, ub.ReinterpretCast<half>(), Nd2NzParams(matrices, 16, 16, 256, 16, 16, 1, 256));
        });
    };
    EXPECT_THAT(toNz(2), Warns("from UB, ndNum is 1"));
    EXPECT_EQ(toNz(1), "");
    const auto fromNz = [&](int columns) {
        return OnVector([&] {
            Duplicate(ub, 1.0F, 512);
            HandOver<V_MTE3>();
            DataCopy(out, ub, Nz2NdParamsFull(1, 16, columns, 1, 16, 32, 1));
        });
    };
    EXPECT_THAT(fromNz(24), Warns("dValue is a multiple of 16"));
    EXPECT_EQ(fromNz(32), "");
}

TEST_F(DocumentedUse, AMaskFitsARepeat)
{
    EXPECT_THAT(OnVector([&] { Duplicate(ub, 1.0F, 128, 1, 1, 8); }), Warns("one repeat"));
    EXPECT_EQ(OnVector([&] { Duplicate(ub, 1.0F, 64, 1, 1, 8); }), "");
}

TEST_F(DocumentedUse, PaddingFitsABlock)
{
    const auto run = [&](int padding) {
        return OnVector([&] {
            DataCopyPad(ub.ReinterpretCast<half>(), in, DataCopyExtParams(1, 6, 0, 0, 0),
                        DataCopyPadExtParams<half>(true, 0, padding, 0));
        });
    };
    EXPECT_THAT(run(17), Warns("at most 32 bytes"));
    EXPECT_EQ(run(16), "");
}

TEST_F(DocumentedUse, ASignalComesFromOnePipe)
{
    const auto kernel = [] {
        CrossCoreSetFlag<0, PIPE_ALL>(1);
        CrossCoreWaitFlag(1);
    };
    EXPECT_THAT(Launch(MIXED, 1, kernel), Warns("PIPE_ALL"));
}

TEST_F(DocumentedUse, ATensorKeepsItsBytesAfterSetSize)
{
    const auto run = [](int count) {
        return OnVector([&] {
            TPipe pipe;
            TBuf<> buffer;
            pipe.InitBuffer(buffer, 1024);
            LocalTensor<float> tensor = buffer.GetWithOffset<float>(64, 256);
            tensor.SetSize(16);
            tensor.SetSize(8);
            EXPECT_EQ(tensor.GetSize(), 8);
            Duplicate(tensor[32], 1.0F, count);
        });
    };
    EXPECT_THAT(run(40), SaysOnly("bounds", ": error", "32 bytes past its tensor"));
    EXPECT_EQ(run(32), "");
}

TEST_F(DocumentedUse, ATensorOfATBufEndsWithIt)
{
    const auto run = [](int count) {
        return OnVector([&] {
            TPipe pipe;
            TBuf<> buffer;
            pipe.InitBuffer(buffer, 256);
            Duplicate(buffer.Get<float>(count), 1.0F, count);
        });
    };
    EXPECT_THAT(run(128), SaysOnly("bounds", "256 bytes past its tensor"));
    EXPECT_EQ(run(64), "");
}

TEST_F(DocumentedUse, InitSocStateResetsTheVectorUnit)
{
    UseChip("950PR");
    EXPECT_EQ(OnVector([&] {
                  SetMaskCount();
                  InitSocState();
                  const auto whole = ub.ReinterpretCast<int32_t>();
                  const auto halves = ub[128].ReinterpretCast<half>();
                  Duplicate(whole, 3, 8, 2, 1, 8);
                  Cast(halves, whole[64], RoundMode::CAST_NONE, 8);
                  HandOver<V_S>();
                  EXPECT_EQ(static_cast<float>(halves.GetValue(7)), 3);
              }),
              "");
}

TEST_F(DocumentedUse, OneQueueServesBothLegs)
{
    const Gm<float> input(std::vector<float>(64, 2));
    EXPECT_EQ(OnVector([&] {
                  TPipe pipe;
                  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
                  pipe.InitBuffer(queue, 1, 256);
                  for (const int at : {0, 64}) {
                      auto values = queue.AllocTensor<float>();
                      DataCopy(values, input.Tensor(), 64);
                      queue.EnQue<TPosition::GM, TPosition::VECIN>(values);
                      values = queue.DeQue<TPosition::GM, TPosition::VECIN, float>();
                      Adds(values, values, 1.0F, 64);
                      queue.EnQue<TPosition::VECOUT, TPosition::GM>(values);
                      values = queue.DeQue<TPosition::VECOUT, TPosition::GM, float>();
                      DataCopy(out[at], values, 64);
                      queue.FreeTensor(values);
                  }
              }),
              "");
    EXPECT_EQ(result[127], 3);
}

}  // namespace
}  // namespace cubelab::test
