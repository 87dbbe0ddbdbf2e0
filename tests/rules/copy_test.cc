#include "c_api/asc_simd.h"
#include "sdk/lower/self_overlap.h"
#include "tests/rules/twins.h"

namespace cubelab::test {
namespace {

using namespace rules;

class CopyRules : public TwinKernels {
protected:
    const LocalTensor<half> halves = ub.ReinterpretCast<half>();
    const GlobalTensor<half> outHalves = result.Tensor<half>();

    void FillUb() const
    {
        Duplicate(ub, 2.0F, 4096);
        PipeBarrier<PIPE_ALL>();
    }
    void FillL1() const
    {
        DataCopy(a1, in, 4096);
        PipeBarrier<PIPE_ALL>();
    }
};

TEST(SelfOverlap, AgreesWithMarkingEachByte)
{
    std::mt19937 random(1);
    int overlapping = 0;
    for (int round = 0; round < 4000; ++round) {
        const auto loop = [&] { return PairedAxis{Between(random, 1, 4), 1, Between(random, -40, 40)}; };
        const PairedAxis x = loop(), y = loop(), z = loop();
        const Region region = {{.address = 512}, Between(random, 1, 5), {x.To(), y.To(), z.To()}};
        std::array<int, 1024> writes = {};
        region.ForEachRun([&](int64_t at) { std::for_each_n(&writes[at], region.runBytes, [](int& n) { ++n; }); });
        const bool overlaps = std::ranges::max(writes) > 1;
        ASSERT_EQ(sdk::OverlapsItself(region.runBytes, {x, y, z}), overlaps) << round;
        overlapping += overlaps;
    }
    EXPECT_GT(overlapping, 400);
    EXPECT_LT(overlapping, 3600);
    EXPECT_FALSE(sdk::OverlapsItself(32, {{4, 0, 0}}));
}

TEST_F(CopyRules, FieldsHaveTheirWidths)
{
    Twins(VECTOR, Says("error", "blockCount = 4096", "12 bits"),
          [&](bool bug) { DataCopy(halves, in, DataCopyParams(bug ? 4096 : 4095, 1, 0, 0)); });
    Twins(VECTOR, Says("error", "DataCopyPad", "blockLen = 65568", "wraps to 32"), [&](bool bug) {
        DataCopyPad(halves, in, DataCopyParams(1, bug ? 65568 : 65504, 0, 0), DataCopyPadParams());
    });
    Twins(CUBE, Says("error", "srcDValue = 65536"),
          [&](bool bug) { DataCopy(a1, in, Nd2NzParams(1, 2, 16, 0, bug ? 65536 : 65535, 16, 1, 0)); });
}

TEST_F(CopyRules, BuffersHaveTheirSizes)
{
    Twins(VECTOR, Says("error", "[bounds]"),
          [&](bool bug) { DataCopyPad(halves, in, DataCopyExtParams(2, 2, 0, bug ? 65536 : 8, 0), {}); });
    Twins(CUBE, Says("error", "[bounds]", "bias table"), [&](bool bug) {
        FillL1();
        DataCopy(At<float>(TPosition::C2, 0), a1.ReinterpretCast<float>(), DataCopyParams(1, bug ? 17 : 16, 0, 0));
    });
}

TEST_F(CopyRules, NoByteIsWrittenTwice)
{
    Twins(CUBE, Breaks(NZ_OVERLAPS_ITSELF, "dstNzC0Stride = 16 and dstNzNStride = 1 for nValue = 20"),
          [&](bool bug) { DataCopy(a1, in, Nd2NzParams(1, 20, 48, 0, 48, bug ? 16 : 32, 1, 0)); });
    // Matrices may lie between each other's columns of fractals.
    Twins(CUBE, Breaks(NZ_OVERLAPS_ITSELF, "dstNzMatrixStride = 128 for matrices of 16 x 32"),
          [&](bool bug) { DataCopy(a1, in, Nd2NzParams(2, 16, 32, 512, 32, 32, 1, bug ? 128 : 256)); });
    Twins(VECTOR, Breaks(COPY_OVERLAPS_ITSELF), [&](bool bug) {
        FillUb();
        DataCopy(out, ub, Nz2NdParamsFull(1, 16, 32, 1, 16, bug ? 16 : 32, 1));
    });
    UseChip("950PR");
    Twins(VECTOR, Breaks(COPY_OVERLAPS_ITSELF, "in loop mode"), [&](bool bug) {
        SetLoopModePara({3, 1, 64, bug ? 32U : 64U, 0, 0}, DataCopyMVType::OUT_TO_UB);
        DataCopy(halves, in, 32);
        ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
    });
    // Sums do not depend on their order.
    Twins(VECTOR, Breaks(COPY_OVERLAPS_ITSELF), [&](bool bug) {
        FillUb();
        bug ? SetAtomicNone() : SetAtomicAdd<float>();
        DataCopyPad(out, ub, DataCopyExtParams(2, 32, 0, -32, 0));
        SetAtomicNone();
    });
}

TEST_F(CopyRules, ModesThatAreLeftSet)
{
    Twins(VECTOR, Breaks(ATOMIC_HAS_THE_TYPE, "stores half", "for float"), [&](bool bug) {
        FillUb();
        SetAtomicAdd<float>();
        DataCopy(out, ub, 8);
        bug ? void() : SetAtomicNone();
        DataCopy(outHalves[64], halves, 16);
        SetAtomicNone();
    });
    UseChip("950PR");
    Twins(VECTOR, Breaks(LOOP_MODE_IS_RESET, Line(1)), [&](bool bug) {
        SetLoopModePara({2, 1, 32, 32, 0, 0}, DataCopyMVType::OUT_TO_UB);
        DataCopy(halves, in, 16);
        ResetLoopModePara(bug ? DataCopyMVType::UB_TO_OUT : DataCopyMVType::OUT_TO_UB);
    });
    Twins(VECTOR, Breaks(LOOP_MODE_IS_RESET, "loop_size"), [&](bool bug) {
        asc_set_ub2gm_loop_size(2, 1);
        asc_set_ub2gm_loop_size(1, bug ? 0 : 1);
    });
    Twins(VECTOR, Breaks(LOOP_STRIDE_IS_BLOCKS, "loop1DstStride = 48"), [&](bool bug) {
        SetLoopModePara({2, 1, 48, bug ? 48U : 64U, 0, 0}, DataCopyMVType::OUT_TO_UB);
        ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
    });
}

TEST_F(CopyRules, IsPadReplacesTheValueOfSetPadValue)
{
    EXPECT_EQ(OnVector([&] {
                  const DataCopyExtParams run(1, 16, 0, 0, 0);
                  SetPadValue(3.0F);
                  DataCopyPad(ub, out[64], run, {false, 0, 4, 0});
                  DataCopyPad(ub[8], out[64], run, {true, 0, 4, 5});
                  DataCopyPad(ub[16], out[64], run, {false, 0, 4, 0});
                  HandOver<MTE2_MTE3>();
                  DataCopy(out, ub, 24);
              }),
              "");
    EXPECT_THAT((std::array{result[7], result[15], result[23]}), testing::ElementsAre(3, 5, 5));
}

TEST_F(CopyRules, TheEndOfL1IsReserved)
{
    const auto below = [](uint32_t bytes) { return At<half>(TPosition::A1, 512 * KIB - bytes); };
    Twins(CUBE, Breaks(L1_END_IS_RESERVED), [&](bool bug) { DataCopy(below(bug ? 64 : 320), in, 32); });
    Twins(MIXED, Breaks(L1_END_IS_RESERVED, "0x80000"), [&](bool bug) { DataCopy(below(1024), in, bug ? 512 : 384); });
    EXPECT_EQ(OnCube([&] { DataCopy(below(1024), in, 512); }), "");
    UseChip("950PR");
    EXPECT_EQ(Launch(MIXED, 1, [&] { DataCopy(below(64), in, 32); }), "");
}

TEST_F(CopyRules, BlocksAndRuns)
{
    Twins(VECTOR, Breaks(GM_IS_ALIGNED_TO_TYPE, "byte 2 of a float"),
          [&](bool bug) { DataCopy(ub, in[bug ? 1 : 2].ReinterpretCast<float>(), 8); });
    Twins(VECTOR, Breaks(RUN_IS_WHOLE_ELEMENTS, "blockLen = 7 for half"),
          [&](bool bug) { DataCopyPad(halves, in, DataCopyExtParams(1, bug ? 7 : 14, 0, 0, 0), {}); });
    Twins(VECTOR, Breaks(RUN_IS_WHOLE_ELEMENTS, "blockLen = 6 for float"), [&](bool bug) {
        FillUb();
        DataCopyPad(out, ub, DataCopyExtParams(1, bug ? 6 : 24, 0, 0, 0));
    });
}

TEST_F(CopyRules, WideTypesArePaddedWithZero)
{
    const Gm<int64_t> words(8);
    Twins(VECTOR, Breaks(WIDE_PADDING_IS_ZERO, "0x900000009 for 0x9"), [&](bool bug) {
        const auto wide = ub.ReinterpretCast<int64_t>();
        DataCopyPad(wide, words.Tensor(), DataCopyExtParams(1, 16, 0, 0, 0), {true, 2, 0, bug ? 9 : 0});
        HandOver<MTE2_MTE3>();
        DataCopy(words.Tensor()[bug ? 4 : 0], wide, 4);
    });
    EXPECT_EQ(words[4], 0x900000009);
}

TEST_F(CopyRules, PaddingWithoutAValue)
{
    const auto run = [&](bool isPad) {
        const std::string report = OnVector([&] {
            DataCopyPad(ub, out[64], DataCopyExtParams(1, 16, 0, 0, 0), {isPad, 0, 4, 1});
            HandOver<MTE2_MTE3>();
            DataCopy(out, ub, 8);
        });
        return report + CopyBack(8);
    };
    EXPECT_THAT(run(false), Says("error", "[uninitialized]"));
    EXPECT_EQ(run(true), "");
}

TEST_F(CopyRules, Tables)
{
    Twins(CUBE, Says("error", "[alignment]", "64 bytes"), [&](bool bug) {
        FillL1();
        DataCopy(At<float>(TPosition::C2, bug ? 32 : 64), a1.ReinterpretCast<float>(), DataCopyParams(1, 1, 0, 0));
    });
    Twins(CUBE, Breaks(FIXPIPE_BUFFER_IS_ALIGNED, "0x40"), [&](bool bug) {
        FillL1();
        DataCopy(At<uint64_t>(TPosition::C2PIPE2GM, bug ? 64 : 128), a1.ReinterpretCast<uint64_t>(), 16);
    });
}

TEST_F(CopyRules, BetweenL1AndUb)
{
    Twins(MIXED, Says("error", "REGIST_MATMUL_OBJ first"), [&](bool bug) {
        if (GetSubBlockIdx() == 0) {
            FillUb();
            bug ? void() : sdk::NoteMatmulServer();
            DataCopy(a1, halves, 16);
        }
    });
    UseChip("950PR");
    const auto toUb = [&] {
        FillL1();
        DataCopyL1ToUB(halves, a1, 256);
    };
    EXPECT_THAT(OnCube(toUb), Breaks(L1_TO_UB_HAS_A_VECTOR_CORE));
    EXPECT_THAT(Launch({1, 1}, 1, toUb), Breaks(L1_TO_UB_HAS_TWO_VECTOR_CORES));
    EXPECT_EQ(Launch(MIXED, 1, toUb), "");
    const auto matrix = [](int rows) { return Nd2NzParams(1, rows, 32, 0, 32, 16, 1, 0); };
    Twins({1, 1}, Breaks(NZ_FROM_UB_IS_NOT_EMPTY), [&](bool bug) { DataCopy(a1, halves, matrix(bug ? 0 : 16)); });
    Twins({1, 1}, Breaks(MATRIX_LIES_IN_THE_RUNS),
          [&](bool bug) { DataCopyPad(a1, halves, DataCopyExtParams(bug ? 8 : 16, 64, 0, 0, 0), matrix(16)); });
    Twins({1, 1}, Breaks(NZ_FROM_UB_HAS_ROOM, "1024 bytes of UB where 512"), [&](bool bug) {
        TPipe pipe;
        TBuf<TPosition::VECCALC> most;
        pipe.InitBuffer(most, 248 * KIB - (bug ? 512 : 1024));
        DataCopy(a1, most.Get<half>(), matrix(16));
    });
}

TEST_F(CopyRules, ToNzAndBack)
{
    Twins(CUBE, Breaks(NZ_SOURCE_HAS_A_PITCH),
          [&](bool bug) { DataCopy(a1, in, Nd2NzParams(1, bug ? 8 : 1, 32, 0, 0, 16, 1, 0)); });
    UseChip("950PR");
    const Gm<half> tall(16385);
    Twins(CUBE, Breaks(NZ_RANGES, "nValue = 16385"), [&](bool bug) {
        DataCopy<half, true>(a1, tall.Tensor(), Nd2NzParams(1, bug ? 16385 : 16384, 1, 0, 1, 1, 1, 0));
    });
    Twins(VECTOR, Breaks(ND_RANGES, "srcNdMatrixStride = 0"), [&](bool bug) {
        FillUb();
        DataCopy(out, ub, Nz2NdParamsFull(2, 16, 16, bug ? 0 : 1, 16, 16, 256));
    });
}

TEST_F(CopyRules, Slices)
{
    using Slice = std::array<SliceInfo, 2>;
    const SliceInfo row = {0, 31, 0, 1, 32}, rows = {0, 1, 0, 1, 2};
    const auto breaks = [&](const Rule& rule, const Slice& to, const Slice& from, uint32_t dimensions = 2) {
        const Slice right = {row, rows};
        Twins(VECTOR, Breaks(rule), [&](bool bug) {
            DataCopy(ub, out, (bug ? to : right).data(), (bug ? from : right).data(), bug ? dimensions : 2);
        });
    };
    breaks(SLICE_HAS_DIMENSIONS, {row, rows}, {row, rows}, 0);
    breaks(SLICE_IS_WHOLE_PIECES, {row, rows}, {{{0, 28, 0, 1, 32}, rows}});
    breaks(SLICE_IS_INSIDE, {row, rows}, {{{0, 31, 0, 1, 24}, rows}});
    breaks(SLICE_IS_INSIDE, {row, rows}, {row, {1, 1, 0, 1, 2}});
    breaks(SLICE_BURSTS_ONCE, {row, rows}, {row, {0, 1, 0, 2, 2}});
    breaks(SLICE_BURSTS_MATCH, {{{0, 31, 0, 2, 64}, rows}}, {row, rows});
    breaks(SLICE_STRIDE_IS_BLOCKS, {{{0, 40, 3, 1, 48}, rows}}, {row, rows});
}

TEST_F(CopyRules, InSeveralDimensions)
{
    UseChip("950PR");
    const auto copy = [&](uint32_t toPitch) {
        DataCopy(ub, out, MultiCopyParams<float, 2>{{{1, 8}, {1, toPitch}, {8, 2}}, 0});
    };
    Twins(VECTOR, Breaks(DIMENSIONS_DO_NOT_INTERLEAVE), [&](bool bug) { copy(bug ? 5 : 8); });
    Twins(VECTOR, Says("error", "loopDstStride = 1048584", "20 bits"),
          [&](bool bug) { copy(bug ? 8 + (1 << 20) : 8); });
    Twins(VECTOR, Breaks(ND_CACHE_IS_REFRESHED, "before they changed"), [&](bool bug) {
        for (int round = 0; round < 2; ++round) {
            bug ? void() : NdDmaDci();
            copy(8);
            HandOver<MTE2_V>();
            Adds(ub, ub, 1.0F, 16);
            HandOver<V_MTE3>();
            DataCopy(out, ub, 16);
            HandOver<MTE3_MTE2>();
        }
    });
    EXPECT_EQ(OnVector([&] {
                  copy(8);
                  PipeBarrier<PIPE_MTE2>();
                  copy(8);
              }),
              "");
}

TEST_F(CopyRules, OfTheCApi)
{
    const Gm<int64_t> words(16);
    Twins(VECTOR, Breaks(WIDE_TYPES_ARE_NOT_PADDED), [&](bool bug) {
        asc_copy_gm2ub_align(reinterpret_cast<int64_t*>(get_imm(0)), &words[0], 1, 16, bug ? 2 : 0, 0, 0, 0);
    });
    UseChip("950PR");
    Twins(VECTOR, Says("error", "40 bytes in UB"), [&](bool bug) {
        asc_copy_gm2ub(reinterpret_cast<uint8_t*>(get_imm(0)), words.Address(), 2, 8, 8, bug ? 40 : 32);
    });
    Twins(VECTOR, Breaks(SIZE_IS_WHOLE_BLOCKS, "40 bytes"),
          [&](bool bug) { asc_copy_gm2ub(reinterpret_cast<uint8_t*>(get_imm(0)), words.Address(), bug ? 40 : 64); });
}

}  // namespace
}  // namespace cubelab::test
