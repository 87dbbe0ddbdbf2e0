// The rarer forms of loads, Mmad and Fixpipe: sparse, bit mode, pictures, and older parameters.
#include "tests/sdk/fractal.h"
#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

TEST(Sparse, MultipliesTheElementsThatTheIndexPicks)
{
    // The reference's table: two indices, and the two of four depths that they pick.
    constexpr int PICKS[8][4] = {{2, 2, 2, 3}, {1, 2, 1, 3}, {0, 2, 0, 3}, {1, 1, 1, 2},
                                 {0, 1, 0, 2}, {0, 0, 0, 1}, {2, 0, 2, 2}, {1, 0, 1, 1}};
    UseChip("910B3");
    std::mt19937 random(1);
    for (int round = 0; round < 12; ++round) {
        const int m = Between(random, 2, 40), n = Between(random, 1, 40), k = 4 * Between(random, 1, 40);
        const auto a = RandomValues<int8_t>(random, m * k, 127);
        const auto b = RandomValues<int8_t>(random, n * k / 2, 127);
        std::vector<const int*> picks(n * k / 4);
        std::ranges::generate(picks, [&] { return PICKS[random() % (round % 2 == 0 ? 6 : 8)]; });
        const auto nibble = [&](int column, int group) {
            const int* pick = PICKS[5];
            pick = group < k / 4 ? picks[column * k / 4 + group] : pick;
            return pick[0] | pick[1] << 2;
        };
        auto values = Fractals<int8_t>(Order::RowsFirst, n, k / 2, [&](int j, int d) { return b[j * k / 2 + d]; }, 99);
        auto index = Fractals<uint8_t>(
            Order::RowsFirst, n, DivideUp(k, 8),
            [&](int j, int byte) { return nibble(j, 2 * byte) | nibble(j, 2 * byte + 1) << 4; }, 0, 8);
        LoadData2DParams load;
        load.repeatTimes = values.size() / 512;
        load.startIndex = 1;
        values.insert(values.begin(), 512, 0);
        index.insert(index.begin(), 128, 0);
        std::vector<int32_t> got;
        ASSERT_EQ(OnCube([&] {
                      const LocalTensor<int32_t> c(TPosition::CO1, 0, RoundUp(m, 16) * RoundUp(n, 16));
                      const LocalTensor<int8_t> b2(TPosition::B2, 1024, values.size());
                      const auto a2 = Place(
                          TPosition::A2,
                          Fractals<int8_t>(Order::DepthsFirst, m, k, [&](int i, int d) { return a[i * k + d]; }, 99));
                      LoadDataWithSparse(b2, Place(TPosition::B1, values), Place(TPosition::B1, index, 65536), load);
                      for (const bool begins : {true, false}) {
                          PipeBarrier<PIPE_ALL>();
                          MmadWithSparse(c, a2, b2, {m, n, k, 0, false, begins});
                      }
                      got = Peek(c);
                  }),
                  "");
        for (int at = 0; at < m * n; ++at) {
            const int i = at / n, j = at % n;
            int32_t sum = 0;
            for (int d = 0; d < k / 2; ++d) {
                sum += b[j * k / 2 + d] * a[i * k + d / 2 * 4 + picks[j * k / 4 + d / 2][2 + d % 2]];
            }
            ASSERT_EQ(got[(j / 16 * RoundUp(m, 16) + i) * 16 + j % 16], 2 * sum) << m << " x " << n << " x " << k;
        }
    }
}

TEST(CubeCalls, ThoseOfOtherChipsAreNamed)
{
    const LocalTensor<int8_t> l1(TPosition::A1, 0, 512), l0(TPosition::B2, 0, 512);
    UseChip("950PR");
    EXPECT_THAT(OnCube([&] { LoadDataWithSparse(l0, l1, l1.ReinterpretCast<uint8_t>(), {}); }),
                Says("LoadDataWithSparse", "dav-2201 has it"));
    EXPECT_THAT(OnCube([&] { LoadData(l0, l1, LoadData3DParamsV1<int8_t>()); }),
                Says("LoadData3DParamsV1", "neither architecture"));
    EXPECT_THAT(OnCube([&] { SetFixPipeClipRelu(0); }), Says("SetFixPipeClipRelu", "neither architecture"));
}

TEST(BitMode, WordsHaveTheDocumentedLayout)
{
    Load2DBitModeParam load(LoadData2DParamsV2(1, 2, 3, 4, 5, 6, false, 0));
    EXPECT_EQ(load.GetConfig0(), 0x04'03'0002'0001U);
    load.SetConfig1(0x0009'0008);
    EXPECT_EQ(std::pair(load.GetSrcStride(), load.GetDstStride()), std::pair(8, 9));

    const uint8_t pads[] = {1, 2, 3, 4};
    const LoadData3DParamsV2<half> image(pads, 5, 6, 7, 8, 9, 10, 11, 1, 2, 3, 4, 5, 6, true, false, 0);
    EXPECT_EQ(Load3DBitModeParam(image).GetConfig0(), 0x000b'000a'0009'0008U);
    EXPECT_EQ(Load3DBitModeParam(image).GetConfig1(), 0x0007'4'06'05'04'03'081U);
    EXPECT_EQ(Load3DBitModeParam().GetConfig1(), 0U);
    EXPECT_EQ(SetFMatrixBitModeParams(image).GetConfig0(), 0x04030201'0006'0005U);

    EXPECT_EQ(MmadBitModeParams().GetConfig0(), 0U);
    MmadBitModeParams sizes(MmadParams(1, 2, 3, 3, false, true));
    EXPECT_EQ(sizes.GetConfig0(), 1ULL << 63 | 3ULL << 55 | 0x002'003'001);
    sizes.SetConfig0(1ULL << 62 | 0x010'020'030);
    EXPECT_EQ(std::tuple(sizes.GetM(), sizes.GetK(), sizes.GetN(), sizes.GetCmatrixSource(), sizes.GetCmatrixInitVal()),
              std::tuple(48, 32, 16, true, false));
}

TEST(BitMode, UnrollsAnImageWithTheRegistersFeatureMap)
{
    UseChip("950PR");
    const std::vector<uint16_t> pixels = Distinct<uint16_t>(4 * 4 * 16);
    const uint8_t pads[] = {1, 0, 0, 0};
    std::vector<uint16_t> got;
    ASSERT_EQ(OnCube([&] {
                  SetFMatrixBitModeParams map;
                  map.SetL1H(4);
                  map.SetL1W(4);
                  map.SetPadList(pads);
                  SetFmatrix(map, FmatrixMode::FMATRIX_LEFT);
                  SetLoadDataPaddingValue<uint16_t>(77);
                  Load3DBitModeParam load;
                  load.SetConfig0(0x0010'0020);
                  load.SetConfig1(0x0010'0'01'01'01'02'041);
                  const LocalTensor<uint16_t> l0(TPosition::A2, 0, 512);
                  LoadDataImpl<TPosition::A2, TPosition::A1>(l0, Place(TPosition::A1, pixels), load);
                  got = Peek(l0);
              }),
              "");
    EXPECT_EQ(got, Fractals<uint16_t>(Order::RowsFirst, 16, 32, [&](int pixel, int column) {
                  return column >= 16     ? pixels[pixel * 16 + column - 16]
                         : pixel % 4 == 0 ? 77
                                          : pixels[(pixel - 1) * 16 + column];
              }));
}

TEST(Fixpipe, OlderParametersCountBurstsAndGaps)
{
    UseChip("910B3");
    constexpr int ROWS = 20, COLUMNS = 27;
    std::mt19937 random(1);
    const std::vector<float> sums = RandomValues<float>(random, 2 * 48 * 16, 99);
    for (const bool toNd : {false, true}) {
        const Gm<half> out(std::vector<half>(800));
        FixpipeParams<float> params(2, 2 * ROWS, 1, toNd ? 30 : 3);
        params.quantParams = {F322F16};
        params.nz2ndParams = {toNd, 1, 0, 0, COLUMNS};
        ASSERT_EQ(OnCube([&] { Fixpipe(out.Tensor(), Place(TPosition::CO1, sums), params); }), "");
        for (int at = 0; at < ROWS * COLUMNS; ++at) {
            const int i = at / COLUMNS, j = at % COLUMNS;
            ASSERT_EQ(static_cast<float>(out[toNd ? i * 30 + j : (j / 16 * (ROWS + 3) + i) * 16 + j % 16]),
                      sums[(j / 16 * 48 + i) * 16 + j % 16]);
        }
    }
}

template <class T, class Describe>
std::vector<T> Loaded(TPosition position, size_t count, const LoadImageToLocalParams& params, const Describe& describe)
{
    std::vector<T> got;
    EXPECT_EQ(Launch(position == TPosition::A1 ? CUBE : VECTOR, 1,
                     [&] {
                         const LocalTensor<T> picture(position, 0, count);
                         describe();
                         LoadImageToLocal(picture, params);
                         got = Peek(picture);
                     }),
              "");
    return got;
}

TEST(Picture, IsCroppedSwappedCentredAndPadded)
{
    // For each padding mode, the column or row that each place of a line of 2 + 4 + 2 repeats.
    constexpr int REPEATS[4][8] = {
        {-1, -1, 0, 1, 2, 3, -1, -1}, {0, 0, 0, 1, 2, 3, 3, 3}, {0, 1, 0, 1, 2, 3, 2, 3}, {1, 0, 0, 1, 2, 3, 3, 2}};
    UseChip("910B3");
    const Gm<uint8_t> in(Distinct<uint8_t>(5 * 8 * 4));
    for (uint32_t mode = 0; mode < 4; ++mode) {
        const int border = mode == 0 ? 0 : 2;
        AippParams<int8_t> params;
        params.paddingParams = {mode, 10, 11, 12, 13};
        params.swapParams = {true, false, true};
        params.dtcParams = {100, 0, 200};
        params.cPaddingParams = {1, -5};
        std::vector<int8_t> want;
        for (int at = (2 - border) * 32; at < (6 + border) * 32; ++at) {
            const int y = REPEATS[mode][at / 32], x = REPEATS[mode][at / 4 % 8], channel = at % 4;
            const int centred =
                x < 0 ? 0 : in[((y + 1) * 8 + x + 2) * 4 + 3 - channel] - std::array{100, 0, 200, 0}[channel];
            want.push_back(x < 0 ? 10 + channel : channel == 3 ? -5 : std::clamp(centred, -128, 127));
        }
        EXPECT_EQ(Loaded<int8_t>(TPosition::A1, want.size(), {4, 4, 2, 1, 8, border, border, 2, 2},
                                 [&] { SetAippFunctions(in.Tensor(), AippInputFormat::XRGB8888_U8, params); }),
                  want)
            << mode;
    }
}

TEST(Picture, YuvBecomesNormalisedRgb)
{
    UseChip("950PR");
    const Gm<uint8_t> luma(Distinct<uint8_t>(4 * 6));
    const Gm<uint8_t> chroma(std::vector<uint8_t>{90, 240, 128, 128, 54, 34, 200, 100, 16, 146, 140, 120});
    AippParams<half> params;
    params.cscParams = {true, 298, 0, 409, 298, -100, -208, 298, 516, 0, 16, 128, 128};
    params.dtcParams = {1, 1, 1, 2, 2, 2, 0.5, 0.5, 0.5};
    const auto got = Loaded<half>(TPosition::VECIN, 24 * 16, {6, 4, 0, 0, 6, 0, 0, 0, 0}, [&] {
        SetAippFunctions(luma.Tensor(), chroma.Tensor(), AippInputFormat::YUV420SP_U8, params);
    });
    for (int at = 0; at < std::ssize(got); ++at) {
        const int pixel = at / 16, pair = pixel / 12 * 6 + pixel % 6 / 2 * 2;
        const double y = luma[pixel] - 16, u = chroma[pair] - 128, v = chroma[pair + 1] - 128;
        const double rgb[] = {298 * y + 409 * v, 298 * y - 100 * u - 208 * v, 298 * y + 516 * u};
        const double want = at % 16 < 3 ? (std::clamp(std::round(rgb[at % 16] / 256), 0.0, 255.0) - 3) / 2 : 0;
        ASSERT_EQ(static_cast<float>(got[at]), want) << at;
    }
    EXPECT_THAT(OnCube([&] { LoadImageToLocal(LocalTensor<half>(TPosition::A1, 0, 16), {}); }),
                Says("SetAippFunctions comes first"));
}

}  // namespace
}  // namespace cubelab::test
