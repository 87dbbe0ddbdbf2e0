// The rules of the high-level vector calls. Each kernel keeps its rule, or with `bad` breaks it.
#include "model/rules/high_level.h"

#include "tests/rules/breaks.h"
#include "tests/vector/ub_test.h"

namespace cubelab::test {
namespace {

using namespace rules;

constexpr const char* NARROW = "910B3";
constexpr const char* WIDE = "950";
constexpr uint32_t Y = 0, X = 8192, Z = 24576, WORK = 32768;

template <class T>
LocalTensor<T> Sized(uint32_t address, uint32_t count)
{
    return {TPosition::VECCALC, address, count};
}

LocalTensor<uint8_t> Work(uint32_t bytes, uint32_t address = WORK) { return Sized<uint8_t>(address, bytes); }

const LocalTensor<float> y = At<float>(Y), x = At<float>(X), z = At<float>(Z);

void Try(const testing::Matcher<std::string>& report, const char* chip, void (*kernel)(bool bad),
         std::source_location here = std::source_location::current())
{
    const testing::ScopedTrace trace(here.file_name(), static_cast<int>(here.line()), chip);
    const auto run = [&](bool bad) {
        Ub ub(chip);
        ub.Put(0, std::vector<uint8_t>(Ub::BYTES));
        return ub.Try([&] { kernel(bad); });
    };
    EXPECT_EQ(run(false), "");
    EXPECT_THAT(run(true), report);
}

void Try(const Rule& rule, const char* chip, void (*kernel)(bool bad),
         std::source_location here = std::source_location::current())
{
    Try(Breaks(rule), chip, kernel, here);
}

constexpr FmodConfig NO_ROUNDS = {FmodAlgo::ITERATION_COMPENSATION, 0};
constexpr FmodConfig ONE_ROUND = {FmodAlgo::ITERATION_COMPENSATION, 1};
constexpr SoftmaxConfig PACKED = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
constexpr SoftMaxShapeInfo ROWS = {8, 64, 8, 64};
constexpr NormalizeConfig TWO_ROWS = {ReducePattern::AR, 2};
constexpr SortConfig MERGING = {SortType::MERGE_SORT, false};
constexpr QuantizeConfig BY_GROUP = {QuantizePolicy::PER_GROUP, true};
constexpr DequantizeConfig WITH_OFFSET = {DequantizePolicy::PER_CHANNEL, true};
constexpr DequantizeConfig NO_OFFSET = {DequantizePolicy::PER_CHANNEL, false};

RmsNormTiling RmsTiling(uint32_t rows, uint32_t columns)
{
    RmsNormTiling tiling;
    tiling.bLength = 1;
    tiling.sLength = rows;
    tiling.hLength = tiling.originalHLength = columns;
    return tiling;
}

DeepNormTiling DeepTiling(uint32_t columns)
{
    DeepNormTiling tiling;
    tiling.bLength = tiling.sLength = 1;
    tiling.hLength = tiling.originalHLength = columns;
    return tiling;
}

LayerNormSeparateTiling LayerTiling()
{
    LayerNormSeparateTiling tiling;
    tiling.aLength = 2;
    tiling.rLength = 64;
    return tiling;
}

template <class Tiling>
Tiling Shaped(uint32_t rows, uint32_t columns)
{
    Tiling tiling;
    tiling.srcHeight = rows;
    tiling.srcWidth = columns;
    return tiling;
}

template <const SoftmaxConfig& CONFIG>
void WithOwnMaximum()
{
    SoftmaxFlashV2<float, true, false, false, false, CONFIG>(y, z, z[64], z[128], x, z[192], z[256], z[320], Work(4096),
                                                             {}, ROWS);
}

void FlashV3(uint32_t rows, uint32_t columns, uint32_t parts)
{
    SoftmaxFlashV3<half, float>(At<half>(Y), z, z[64], z[128], At<half>(X), At<half>(Z + 4096), z[256], z[320], z[384],
                                Work(64 * KIB), {}, {rows, columns, rows, columns, 1, parts, 0.5});
}

/// `tiledK` is the k of the tiling, if that is another.
template <TopKMode MODE, bool FINISHES = false>
void Best(int k, TopKInfo info, int tiledK = 0)
{
    TopkTiling tiling;
    tiling.sortRepeat = info.inner / 32;
    tiling.maskVreducev2FourBytes = 2 * (tiledK != 0 ? tiledK : k);
    TopK<float, false, FINISHES, false, MODE>(y, At<int32_t>(4096), x, {}, At<bool>(Z), Work(128 * KIB), k, tiling,
                                              info);
}

/// Repeats a row into `rows`, by a tiling for four.
void Planned(uint32_t rank, bool isPadded, uint32_t rows)
{
    const uint32_t planned[] = {4, 8}, to[] = {rows, 8}, from[] = {1, 8};
    BroadcastTiling tiling;
    GetBroadcastTilingInfo<float>(rank, planned, from, isPadded, tiling);
    Broadcast<float>(y, x, to, from, &tiling);
}

template <class T>
void Transposed(TransposeType type, uint32_t rows, uint32_t columns, uint32_t to = Y)
{
    ConfusionTransposeTiling tiling;
    tiling.param0 = 1;
    tiling.param1 = rows;
    tiling.param2 = columns;
    Transpose(At<T>(to), At<T>(X), Work(4096), type, tiling);
}

TEST(HighLevelRules, WhatAllCallsShare)
{
    Try(WORK_SIZE, NARROW, [](bool bad) { Gelu(y, x, Work(bad ? 32 : 768), 64); });
    Try(WORK_SIZE_IN_REGISTERS, WIDE, [](bool bad) { SoftMax(y, x, Work(bad ? 32 : 4096), {}, {2, 64, 2, 64}); });
    Try(WORK_FROM_PIPE, NARROW, [](bool bad) {
        TPipe pipe;
        TBuf<> all;
        pipe.InitBuffer(all, (bad ? 192 : 64) * KIB);
        Tanh(y, x, 64);
    });
    Try(WORK_APART, NARROW, [](bool bad) { Sigmoid(y, x, bad ? Work(256, Y) : Work(256), 64); });
    Try(WORK_APART_IN_REGISTERS, WIDE, [](bool bad) { Tanh(y, x, bad ? Work(256, Y) : Work(256), 64); });
    Try(WORK_IN_RESULT, NARROW, [](bool bad) { Gelu(y, x, bad ? Work(512, Y) : Work(512), 64); });
    Try(SOURCE_IS_READ_AGAIN, NARROW, [](bool bad) { Silu(bad ? x : y, x, 64); });
    Try(BASE_IS_READ_AGAIN, NARROW, [](bool bad) { Power(bad ? x : y, x, z, Work(4096), 64); });
    Try(RESULT_PARTLY_ON_SOURCE, NARROW, [](bool bad) { Tanh(bad ? x[8] : x, x, Work(4096), 64); });
    Try(RESULT_PARTLY_ON_SOURCE, WIDE, [](bool bad) { Tanh(bad ? x[8] : x, x, Work(4096), 64); });
    Try(RESULT_PARTLY_ON_SOURCE, NARROW, [](bool bad) {
        ReduceMax<float, Pattern::Reduce::AR>(bad ? x[8] : y, x, Work(4096), std::array{8U, 8U}.data(), true);
    });
    Try(TILING_IS_FILLED, NARROW,
        [](bool bad) { RmsNorm(y, x, z, Work(4096), 1.F, bad ? RmsNormTiling() : RmsTiling(2, 64)); });
    Try(Says("[alignment]"), NARROW, [](bool bad) { Tanh(y[bad ? 1 : 8], x, Work(256), 64); });
    Try(Says("36 bytes apart"), NARROW, [](bool bad) { Sum(y, x, Work(256), {2, bad ? 9U : 16U, 9}); });
    Try(Says("[bounds]"), NARROW, [](bool bad) { Tanh(Sized<float>(Y, bad ? 56 : 64), x, Work(256), 64); });
    Try(Says("dav-3510"), NARROW, [](bool bad) {
        if (bad) {
            Hypot(y, x, z, 64);
        };
    });
}

TEST(HighLevelRules, MathsAndSeries)
{
    Try(FMOD_ROUNDS, WIDE, [](bool bad) {
        bad ? Fmod<float, false, NO_ROUNDS>(y, x, z, 64) : Fmod<float, false, ONE_ROUND>(y, x, z, 64);
    });
    Try(CUMSUM_SHAPE, NARROW, [](bool bad) { CumSum(y, z, x, Work(4096), {2, bad ? 7U : 8U}); });
    Try(ARANGE_RISES, NARROW, [](bool bad) { Arange(y, 0.F, bad ? -1.F : 1.F, 64); });
    Try(PHILOX_ROUNDS, WIDE, [](bool bad) {
        bad ? PhiloxRandom<8>(y, {1, 2}, {0, 0, 0, 0}, 8) : PhiloxRandom<10>(y, {1, 2}, {0, 0, 0, 0}, 8);
    });
    Try(PHILOX_ROWS, WIDE, [](bool bad) { PhiloxRandom(y, {1, 2}, {0, 0, 0, 0}, {8, 2, bad ? 6U : 4U}); });
    Try(PHILOX_ONE_RUN, WIDE, [](bool bad) { PhiloxRandom(y, {1, 2}, {0, 0, 0, 0}, {8, 1, bad ? 6U : 4U}); });
}

TEST(HighLevelRules, Softmax)
{
    Try(SOFTMAX_HAS_SHAPE, NARROW, [](bool bad) { SoftMax(y, x, Work(4096), {}, bad ? SoftMaxShapeInfo() : ROWS); });
    Try(SOFTMAX_ROW, NARROW, [](bool bad) { SoftMax(y, x, Work(4096), {}, {2, 64, 2, bad ? 65U : 60U}); });
    Try(BASIC_BLOCK_ROW, NARROW, [](bool bad) {
        SoftMax<float, false, true>(y, x, Work(4096), {}, bad ? SoftMaxShapeInfo{8, 72, 8, 72} : ROWS);
    });
    Try(BASIC_BLOCK_ROW, NARROW,
        [](bool bad) { RmsNorm<float, true>(y, x, z, Work(4096), 1.F, RmsTiling(8, bad ? 72 : 64)); });
    Try(BASIC_BLOCK_SHAPE, NARROW,
        [](bool bad) { RmsNorm<float, true>(y, x, z, Work(4096), 1.F, RmsTiling(bad ? 7 : 8, 64)); });
    Try(SOFTMAX_OWN_MAXIMUM, NARROW,
        [](bool bad) { bad ? WithOwnMaximum<SOFTMAX_DEFAULT_CFG>() : WithOwnMaximum<PACKED>(); });
    Try(SOFTMAX_MODE, NARROW, [](bool bad) {
        bad ? SoftMax<float, false, false, false, PACKED>(y, z, z[256], x, Work(4096), {}, ROWS)
            : SoftMax(y, z, z[256], x, Work(4096), {}, ROWS);
    });
    Try(FLASH_V3_ROW, WIDE, [](bool bad) { FlashV3(8, bad ? 448 : 512, 8); });
    Try(FLASH_V3_PARTS, WIDE, [](bool bad) { FlashV3(8, 512, bad ? 4 : 8); });
    Try(FLASH_V3_ROWS, WIDE, [](bool bad) { FlashV3(bad ? 7 : 8, 512, 8); });
}

TEST(HighLevelRules, NormalisationsAndReductions)
{
    Try(ROW_FITS_PITCH, NARROW, [](bool bad) { Sum(y, x, Work(256), {2, 16, bad ? 17U : 16U}); });
    Try(LAYER_NORM_TILING, NARROW, [](bool bad) {
        LayerNorm<float, float>(y, z, z[8], x, z[64], z[128], 1.F, Work(4096), {bad ? 3U : 2U, 64, 64}, LayerTiling());
    });
    Try(NORM_NOT_IN_PLACE, NARROW, [](bool bad) {
        Normalize<float, float>(bad ? x : y, z, z[8], z[16], x, z[64], z[128], Work(4096), 1.F, {2, 64, 64});
    });
    Try(MOMENTS_APART, NARROW, [](bool bad) {
        Normalize<float, float>(y, bad ? x : z, z[8], z[16], x, z[64], z[128], Work(4096), 1.F, {2, 64, 64});
    });
    Try(NORMALIZE_CONFIG, NARROW, [](bool bad) {
        Normalize<float, float, false, TWO_ROWS>(y, z, z[8], z[16], x, z[64], z[128], Work(4096), 1.F,
                                                 {bad ? 3U : 2U, 64, 64});
    });
    Try(GAMMA_APART, NARROW, [](bool bad) { RmsNorm(y, x, bad ? y : z, Work(4096), 1.F, RmsTiling(2, 64)); });
    Try(DEEP_NORM_WIDTH, WIDE,
        [](bool bad) { DeepNorm(y, z, z[8], x, x, x, x, Work(256), 1.F, 1.F, DeepTiling(bad ? 2048 : 2040)); });
    Try(WELFORD_PART, NARROW, [](bool bad) { WelfordUpdate(y, z, y, z, x, Work(4096), {1, bad ? 60U : 64U, 60, 1}); });
    Try(WELFORD_LENGTHS, NARROW,
        [](bool bad) { WelfordFinalize(y, y[8], x, z, Work(4096), {2, 64, 2, 32, 1, bad ? 24U : 32U, 1, 1}); });
    Try(WELFORD_TAIL, NARROW,
        [](bool bad) { WelfordFinalize(y, y[8], x, z, Work(4096), {2, 64, 2, 32, bad ? 0U : 1U, 32, 1, 1}); });
    Try(REDUCTION_NOT_EMPTY, NARROW, [](bool bad) {
        ReduceMax<float, Pattern::Reduce::AR>(y, x, Work(4096), std::array{bad ? 0U : 8U, 8U}.data(), true);
    });
    Try(REDUCTION_IS_PADDED, NARROW,
        [](bool bad) { ReduceMax<float, Pattern::Reduce::AR>(y, x, Work(4096), std::array{8U, 8U}.data(), !bad); });
}

TEST(HighLevelRules, Sorting)
{
    Try(TOPK_INNER, NARROW, [](bool bad) { Best<TopKMode::TOPK_NSMALL>(4, {1, bad ? 64 : 32, 32}); });
    Try(TOPK_COUNTS, NARROW, [](bool bad) { Best<TopKMode::TOPK_NSMALL>(bad ? 0 : 4, {1, 32, 32}); });
    Try(TOPK_OF_REAL_VALUES, NARROW, [](bool bad) { Best<TopKMode::TOPK_NSMALL>(4, {1, 32, bad ? 3 : 4}); });
    Try(TOPK_FINISH, NARROW, [](bool bad) {
        bad ? Best<TopKMode::TOPK_NSMALL, true>(4, {1, 32, 32}) : Best<TopKMode::TOPK_NORMAL, true>(4, {1, 32, 32});
    });
    Try(TOPK_LONGEST_ROW, NARROW, [](bool bad) { Best<TopKMode::TOPK_NORMAL>(4, {1, bad ? 4128 : 4096, 32}); });
    Try(TOPK_TILING, NARROW, [](bool bad) { Best<TopKMode::TOPK_NORMAL>(4, {1, 32, 32}, bad ? 16 : 4); });
    Try(TOPK_TILING_OF_MORE, NARROW, [](bool bad) { Best<TopKMode::TOPK_NORMAL>(4, {1, 32, 32}, bad ? 6 : 4); });
    Try(MERGE_SORT_GROUPS, WIDE, [](bool bad) { Sort<float, false, MERGING>(y, x, Work(4096), bad ? 40 : 64); });
    Try(EXTRACT_REPEATS, NARROW, [](bool bad) {
        const auto pairs = Sized<float>(64 * KIB, 16 * KIB);
        Duplicate(pairs, 0.F, 16 * KIB);
        Extract(Sized<float>(128 * KIB, 8 * KIB), Sized<uint32_t>(160 * KIB, 8 * KIB), pairs, bad ? 256 : 255);
    });
}

TEST(HighLevelRules, Layouts)
{
    Try(BROADCAST_SHAPES, NARROW, [](bool bad) {
        Broadcast<float, 2, 0>(y, x, std::array{4U, 8U}.data(), std::array{bad ? 2U : 1U, 8U}.data(), Work(4096));
    });
    Try(BROADCAST_ROW, NARROW, [](bool bad) {
        Broadcast<float, 2, 0>(y, x, std::array{4U, bad ? 5U : 8U}.data(), std::array{1U, bad ? 5U : 8U}.data(),
                               Work(4096));
    });
    Try(BROADCAST_AXIS, NARROW, [](bool bad) {
        Broadcast<float, 2, 0>(y, x, std::array{8U, 8U}.data(), std::array{bad ? 8U : 1U, bad ? 1U : 8U}.data(),
                               Work(4096));
    });
    Try(BROADCAST_APART, NARROW, [](bool bad) {
        Broadcast<float, 2, 1>(bad ? x : y, x, std::array{8U, 8U}.data(), std::array{8U, 1U}.data(), Work(4096));
    });
    Try(BROADCAST_RANK, WIDE, [](bool bad) { Planned(bad ? 0 : 2, false, 4); });
    Try(BROADCAST_UNPADDED, WIDE, [](bool bad) { Planned(2, bad, 4); });
    Try(BROADCAST_TILING, WIDE, [](bool bad) { Planned(2, false, bad ? 3 : 4); });
    Try(PAD_WIDTH, WIDE,
        [](bool bad) { Pad(y, x, {1, bad ? uint16_t{2} : uint16_t{1}, 0}, Work(4096), Shaped<PadTiling>(4, 6)); });
    Try(PAD_ON_THE_RIGHT, WIDE,
        [](bool bad) { Pad(y, x, {uint16_t{bad}, 0, 0}, Work(4096), Shaped<PadTiling>(4, 8)); });
    Try(PAD_SOURCE_IS_BLOCKS, WIDE,
        [](bool bad) { Pad(y, x, {1, 1, 0}, Work(4096), Shaped<PadTiling>(bad ? 3 : 4, 6)); });
    Try(UNPAD_ROW, NARROW, [](bool bad) { UnPad(y, x, {0, 2}, Shaped<UnPadTiling>(4, bad ? 7 : 8)); });
    Try(UNPAD_MARGINS, NARROW, [](bool bad) { UnPad(y, x, {uint16_t{bad}, 2}, Shaped<UnPadTiling>(4, 8)); });
    Try(TRANSPOSE_TYPE, NARROW, [](bool bad) {
        Transposed<float>(bad ? TransposeType::TRANSPOSE_NCHW2NHWC : TransposeType::TRANSPOSE_ND2ND_ONLY, 16, 16);
    });
    Try(TRANSPOSE_SIDES, NARROW,
        [](bool bad) { Transposed<float>(TransposeType::TRANSPOSE_ND2ND_ONLY, bad ? 15 : 16, 16); });
    Try(TRANSPOSE_INTERLEAVES, WIDE,
        [](bool bad) { Transposed<int8_t>(TransposeType::TRANSPOSE_ND2NZ_WITH_INTLV, bad ? 15 : 16, 32); });
    Try(LAYOUT_APART, WIDE, [](bool bad) { Transposed<float>(TransposeType::TRANSPOSE_ND2ND_021, 4, 8, bad ? X : Y); });
    Try(CHANNELS_TYPE, NARROW, [](bool bad) {
        Transpose(y, x, Work(4096),
                  {1, 2, 1, 8, bad ? TransposeType::TRANSPOSE_ND2ND_ONLY : TransposeType::TRANSPOSE_NCHW2NHWC});
    });
    Try(CHANNELS_SIZES, NARROW, [](bool bad) {
        Transpose(At<half>(Y), At<half>(X), Work(4096),
                  {1, 1, 16, bad ? uint16_t{256} : uint16_t{255}, TransposeType::TRANSPOSE_NCHW2NHWC});
    });
    Try(CHANNELS_ARE_BLOCKS, NARROW, [](bool bad) {
        Transpose(y, x, Work(4096), {1, 2, 1, bad ? uint16_t{7} : uint16_t{8}, TransposeType::TRANSPOSE_NCHW2NHWC});
    });
    Try(CHANNELS_APART, NARROW,
        [](bool bad) { Transpose(bad ? x : y, x, Work(4096), {1, 2, 1, 8, TransposeType::TRANSPOSE_NCHW2NHWC}); });
    Try(INTERPOLATION_REPEATS, NARROW, [](bool bad) {
        BilinearInterpolation(At<half>(Y), At<half>(X), At<uint32_t>(Z), At<half>(X), 128, bad ? 0 : 1, false, 1, 128,
                              2, Work(4096));
    });
    Try(INTERPOLATION_PITCH, NARROW, [](bool bad) {
        BilinearInterpolation(At<half>(Y), At<half>(X), At<uint32_t>(Z), At<half>(X), 128, 1, false, 1, bad ? 64 : 128,
                              2, Work(4096));
    });
}

TEST(HighLevelRules, Filters)
{
    Try(MASK_COVERS_ROW, NARROW,
        [](bool bad) { Select(y, Sized<float>(X, 64), 0.F, At<uint8_t>(Z), Work(4096), {2, 32, bad ? 16U : 32U}); });
    Try(MASK_ROWS_ARE_BLOCKS, NARROW,
        [](bool bad) { Select(y, Sized<float>(X, 64), 0.F, At<uint8_t>(Z), Work(4096), {2, 32, bad ? 48U : 64U}); });
    Try(SELECT_ROW, WIDE,
        [](bool bad) { Select(y, Sized<float>(X, 64), 0.F, At<uint8_t>(Z), Work(4096), {1, bad ? 30U : 32U, 32}); });
    Try(SELECT_SIZE, NARROW,
        [](bool bad) { Select(y, Sized<float>(X, bad ? 96 : 64), 0.F, At<uint8_t>(Z), Work(4096), {2, 32, 32}); });
    Try(DROPOUT_PROBABILITY, NARROW,
        [](bool bad) { DropOut(y, x, At<uint8_t>(Z), Work(4096), bad ? 2 : 0.5, {2, 32, 32}); });
    Try(DROPOUT_EVEN_MASK, WIDE,
        [](bool bad) { DropOut(y, x, At<uint8_t>(Z), Work(4096), 0.5, {1, bad ? 15U : 16U, 32}); });
}

TEST(HighLevelRules, Quantisation)
{
    Try(QUANT_NOT_EMPTY, WIDE, [](bool bad) { Quantize<BY_GROUP>(At<int8_t>(Y), x, z, z, {1, 32, bad ? 0U : 32U}); });
    Try(QUANT_GROUP_SIZE, WIDE, [](bool bad) { Quantize<BY_GROUP>(At<int8_t>(Y), x, z, z, {1, 32, bad ? 16U : 32U}); });
    Try(QUANT_ROWS_ARE_BLOCKS, WIDE,
        [](bool bad) { Quantize<BY_GROUP>(At<int8_t>(Y), x, z, z, {2, bad ? 16U : 32U, 32}); });
    Try(QUANT_WHOLE_ROWS, NARROW, [](bool bad) {
        AscendQuant(At<int8_t>(Y), At<half>(X), Work(4096), At<half>(Z), At<half>(Z), 32, 32, bad ? 48 : 64);
    });
    Try(QUANT_OFFSET_COUNT, NARROW, [](bool bad) {
        AscendQuant(At<int8_t>(Y), At<half>(X), Work(4096), At<half>(Z), At<half>(Z), 32, bad ? 64 : 32, 64);
    });
    Try(QUANT_APART, WIDE, [](bool bad) { Quantize<BY_GROUP>(At<int8_t>(bad ? X + 32 : Y), x, z, z, {1, 32, 32}); });
    Try(QUANT_NO_OFFSET, WIDE, [](bool bad) {
        bad ? Dequantize<WITH_OFFSET>(y, At<int32_t>(X), z, z, {1, 32})
            : Dequantize<NO_OFFSET>(y, At<int32_t>(X), z, z, {1, 32});
    });
    Try(ANTIQUANT_TRANSPOSED_K, NARROW, [](bool bad) {
        AscendAntiQuant<int8_t, half, true>(At<half>(Y), Sized<int8_t>(X, 96), half(0), half(1), Work(4096),
                                            bad ? 48 : 32);
    });
    Try(DEQUANT_ROW, NARROW,
        [](bool bad) { AscendDequant(y, At<int32_t>(X), 1.F, Work(4096), {1, 64, bad ? 65U : 60U}); });
    Try(DEQUANT_COUNT, NARROW,
        [](bool bad) { AscendDequant(y, Sized<int32_t>(X, 64), Sized<float>(Z, 8), Work(4096), bad ? 72 : 64); });
    Try(Says("does not suit its policy"), WIDE, [](bool bad) {
        bad ? Quantize<BY_GROUP>(At<int8_t>(Y), x, 1.F, 1.F, {1, 32, 32})
            : Quantize<BY_GROUP>(At<int8_t>(Y), x, z, z, {1, 32, 32});
    });
}

/// What is reported when the host reads the first 64 floats of `y`.
std::string ReportOfResult(const std::function<void()>& kernel)
{
    UseChip(NARROW);
    const Gm<float> out(64, Contents::Undefined);
    const std::string report = OnVector([&] {
        Duplicate(x, 1.F, 1024);
        kernel();
        PipeBarrier<PIPE_ALL>();
        DataCopy(out.Tensor(), y, 64);
    });
    std::array<float, 64> host;
    CurrentDevice().HostCopy(host.data(), out.Address(), sizeof host, __builtin_return_address(0));
    return report + TakeReport();
}

TEST(HighLevelRules, ACallWithoutAResultIsTheOnlyFinding)
{
    EXPECT_EQ(ReportOfResult([] { Gelu(y, x, Work(768), 64); }), "");
    EXPECT_THAT(ReportOfResult([] { Gelu(y, x, Work(32), 64); }), SaysOnly("bounds", "Gelu", "is given 32"));
}

TEST(HighLevelRules, ExtractOfHalvesWritesTwiceTheIndices)
{
    const auto run = [](uint32_t indices, uint32_t room) {
        return ReportOfResult([&] {
            Duplicate(Sized<float>(X, 64), 0.F, 64);
            Duplicate(y, 1.F, 64);
            Extract(At<half>(Z), Sized<uint32_t>(indices, room), At<half>(X), 1);
        });
    };
    EXPECT_EQ(run(1024, 64), "");
    EXPECT_THAT(run(1024, 32), SaysOnly("bounds", "warning: Extract", "64 indices"));
    EXPECT_THAT(run(Y, 64), SaysOnly("uninitialized", "error: Extract"));
}

TEST(HighLevelRules, AnAscendingMergeNegatesItsSource)
{
    Ub ub(WIDE);
    ub.Put(X, Iota<float>(32));
    ub.Run([] { Sort<float, false, MERGING>(y, x, Work(256), 32); });
    EXPECT_EQ(ub.Get<float>(Y, 32), Iota<float>(32));
    EXPECT_EQ(ub.Get<float>(X, 32), Tabulate<float>(32, std::negate()));
}

}  // namespace
}  // namespace cubelab::test
