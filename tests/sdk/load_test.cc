#include "tests/sdk/fractal.h"
#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using enum Order;

template <class T>
T At(int row, int column)
{
    return static_cast<T>((row * 1000 + column + 1) * 2654435761U >> 9);
}

template <class T>
T Transposed(int row, int column)
{
    return At<T>(column, row);
}

/// What `load` leaves in a destination of `want`'s size equals it, and nothing behind it is touched.
template <class T, class Load>
void ExpectLoad(TPosition position, const std::vector<T>& source, std::vector<T> want, const Load& load)
{
    want.resize(want.size() + 512, 0);
    std::vector<T> got;
    ASSERT_EQ(OnCube([&] {
                  const auto to = Place(position, std::vector<T>(want.size(), 0));
                  load(to, Place(TPosition::A1, source));
                  got = Peek(to);
              }),
              "");
    EXPECT_EQ(got, want);
}

void CheckNzToZzAndZn()
{
    using T = uint16_t;
    const auto nz = Fractals<T>(RowsFirst, 48, 64, At<T>);
    ExpectLoad(TPosition::A2, nz, Fractals<T>(DepthsFirst, 48, 64, At<T>), [](auto to, auto from) {
        for (int column = 0; column < 4; ++column) {
            LoadData(to[column * 256], from, LoadData2DParams(column * 3, 3, 1, 0, 3, false, 0));
        }
    });
    ExpectLoad(TPosition::B2, nz, Fractals<T>(RowsFirst, 64, 48, Transposed<T>), [](auto to, auto from) {
        for (int row = 0; row < 3; ++row) {
            LoadData(to[row * 1024], from, LoadData2DParams(row, 4, 3, 0, 0, true, 0));
        }
    });
    const auto reversed = [](int row, int column) { return At<T>((2 - row / 16) * 16 + row % 16, column); };
    ExpectLoad(TPosition::A2, nz, Fractals<T>(RowsFirst, 48, 16, reversed),
               [](auto to, auto from) { LoadData(to, from, LoadData2DParams(2, 3, 1, 0, 0, false, 1)); });
}

TEST(LoadData, TurnsNzIntoZzAndZn)
{
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        CheckNzToZzAndZn();
    }
}

template <class T>
void CheckV2()
{
    constexpr int C0 = 32 / sizeof(T);
    const auto nz = Fractals<T>(RowsFirst, 128, 160, At<T>);
    const auto part = [](int row, int column) { return At<T>(row + 32, column + 64); };
    const auto turned = [&](int row, int column) { return part(column, row); };
    ExpectLoad(TPosition::A2, nz, Fractals<T>(RowsFirst, 64, 96, part), [](auto to, auto from) {
        LoadData(to, from, LoadData2DParamsV2(2, 64 / C0, 4, 96 / C0, 8, 4, false, 0));
    });
    ExpectLoad(TPosition::B2, nz, Fractals<T>(RowsFirst, 96, 64, turned), [](auto to, auto from) {
        LoadData(to, from, LoadData2DParamsV2(2, 64 / C0, 4, 96 / C0, 8, 6, true, 0));
    });
}

TEST(LoadData, V2MovesAndTransposesAPartOfAMatrix)
{
    UseChip("950PR");
    CheckV2<uint8_t>();
    CheckV2<uint16_t>();
    CheckV2<uint32_t>();
}

TEST(LoadDataWithTranspose, TurnsSquaresOfNeighbouringFractals)
{
    UseChip("910B3");
    const auto bytes = Fractals<uint8_t>(RowsFirst, 64, 96, At<uint8_t>);
    const auto turnedBytes = Fractals<uint8_t>(RowsFirst, 96, 64, Transposed<uint8_t>);
    ExpectLoad(TPosition::B2, bytes, turnedBytes, [](auto to, auto from) {
        for (int row = 0; row < 2; ++row) {
            LoadDataWithTranspose(to[row * 6 * 512], from, LoadData2dTransposeParams(row, 3, 2, 1, 0));
        }
    });
    ExpectLoad(TPosition::B2, Fractals<uint32_t>(DepthsFirst, 32, 48, At<uint32_t>),
               Fractals<uint32_t>(RowsFirst, 48, 32, Transposed<uint32_t>), [](auto to, auto from) {
                   for (int row = 0; row < 2; ++row) {
                       LoadDataWithTranspose(to[row * 6 * 128], from, LoadData2dTransposeParams(row * 3, 3, 1, 0, 2));
                   }
               });
    UseChip("950PR");
    ExpectLoad(TPosition::B2, bytes, turnedBytes, [](auto to, auto from) {
        for (int row = 0; row < 2; ++row) {
            LoadDataWithTranspose(to[row * 6 * 512], from, LoadData2dTransposeParamsV2(row * 2, 3, 4, 1, 0, 0));
        }
    });
}

template <class T>
LoadData3DParamsV2<T> MatrixPart(int pitch, int channels, int firstRow, int rows, int firstColumn, int columns)
{
    const uint8_t none[4] = {};
    return {none, 1, pitch, channels, columns, rows, firstColumn, firstRow, 1, 1, 1, 1, 1, 1, false, false, 0};
}

template <class T>
void CheckMatrixAsImage(Order orderOfA, int columns)
{
    const auto nz = Fractals<T>(RowsFirst, 96, 128, At<T>);
    const auto part = [](int row, int column) { return At<T>(row + 16, column + 32); };
    const auto turned = [&](int row, int column) { return part(column, row); };
    auto params = MatrixPart<T>(96, 128, 16, 64, 32, columns);
    const auto load = [&](auto to, auto from) { LoadData(to, from, params); };
    ExpectLoad(TPosition::A2, nz, Fractals<T>(orderOfA, 64, columns, part), load);
    ExpectLoad(TPosition::B2, nz, Fractals<T>(RowsFirst, columns, 64, turned), load);
    params.enTranspose = true;
    ExpectLoad(TPosition::A2, nz, Fractals<T>(orderOfA, columns, 64, turned), load);
}

TEST(LoadData3D, MovesAndTransposesAMatrix)
{
    for (const auto& [chip, order] : {std::pair("910B3", DepthsFirst), std::pair("950PR", RowsFirst)}) {
        UseChip(chip);
        CheckMatrixAsImage<uint16_t>(order, 48);
        CheckMatrixAsImage<uint32_t>(order, 48);
        CheckMatrixAsImage<uint32_t>(order, 40);
    }
    CheckMatrixAsImage<uint8_t>(RowsFirst, 96);
}

template <bool>
void LoadWithLocalConfig(const LocalTensor<uint16_t>& to, const LocalTensor<uint16_t>& from)
{
    static constexpr IsResetLoad3dConfig CONFIG = {true, true};
    LoadData<uint16_t, CONFIG>(to, from, MatrixPart<uint16_t>(32, 32, 0, 32, 0, 32));
}

TEST(LoadData3D, ReadsAConfigThatIsLocalToATemplate)
{
    UseChip("910B3");
    ExpectLoad(TPosition::A2, Fractals<uint16_t>(RowsFirst, 32, 32, At<uint16_t>),
               Fractals<uint16_t>(DepthsFirst, 32, 32, At<uint16_t>), LoadWithLocalConfig<true>);
}

TEST(LoadData3D, UnrollsAConvolution)
{
    UseChip("910B3");
    using T = uint16_t;
    std::mt19937 random(3);
    const auto pick = [&](int low, int high) { return static_cast<uint8_t>(Between(random, low, high)); };
    for (int round = 0; round < 20; ++round) {
        const uint8_t pads[4] = {pick(0, 2), pick(0, 2), pick(0, 2), pick(0, 2)};
        LoadData3DParamsV2<T> p(pads, pick(5, 8), pick(5, 8), 16 * pick(1, 2) + 4 * pick(0, 2), 0, 0, 0, 0, pick(1, 2),
                                pick(1, 2), pick(1, 3), pick(1, 3), pick(1, 2), pick(1, 2), false, false, 999);
        const int outW = (p.l1W + pads[0] + pads[1] - (p.filterW - 1) * p.dilationFilterW - 1) / p.strideW + 1;
        const int outH = (p.l1H + pads[2] + pads[3] - (p.filterH - 1) * p.dilationFilterH - 1) / p.strideH + 1;
        std::vector<T> image;
        std::vector<std::vector<T>> unrolled(outH * outW);
        for (int first = 0; first < p.channelSize; first += 16) {
            const int channels = std::min(16, p.channelSize - first);
            for (int index = 0; index < p.l1H * p.l1W * channels; ++index) {
                image.push_back(At<T>(index / channels, first + index % channels));
            }
            for (int row = 0; row < outH * outW; ++row) {
                for (int index = 0; index < p.filterH * p.filterW * channels; ++index) {
                    const int y = row / outW * p.strideH + index / channels / p.filterW * p.dilationFilterH - pads[2];
                    const int x = row % outW * p.strideW + index / channels % p.filterW * p.dilationFilterW - pads[0];
                    const bool inside = y >= 0 && y < p.l1H && x >= 0 && x < p.l1W;
                    unrolled[row].push_back(inside ? At<T>(y * p.l1W + x, first + index % channels) : 999);
                }
            }
        }
        p.mExtension = std::min(outH * outW, 64);
        p.kExtension = unrolled[0].size();
        const auto element = [&](int row, int column) { return unrolled[row][column]; };
        ExpectLoad(TPosition::A2, image, Fractals<T>(DepthsFirst, p.mExtension, p.kExtension, element, 999),
                   [&](auto to, auto from) { LoadData(to, from, p); });
    }
}

TEST(LoadData3D, FollowsItsRegisters)
{
    using T = uint16_t;
    const auto nz = Fractals<T>(RowsFirst, 64, 32, At<T>);
    const auto skipping = [](int row, int column) { return At<T>(row / 16 * 48 + row % 16, column); };
    UseChip("910B3");
    ExpectLoad(TPosition::A2, nz, Fractals<T>(DepthsFirst, 32, 32, skipping), [](auto to, auto from) {
        SetLoadDataRepeat({3, 2, 0});
        LoadData(to, from, MatrixPart<T>(64, 32, 0, 16, 0, 32));
    });
    const auto wrapping = [](int row, int column) { return At<T>(row % 32, column % 16); };
    ExpectLoad(TPosition::A2, nz, Fractals<T>(DepthsFirst, 64, 32, wrapping), [](auto to, auto from) {
        const uint8_t none[4] = {};
        SetFmatrix(64, 1, none, FmatrixMode::FMATRIX_LEFT);
        SetLoadDataBoundary(1024);
        LoadData(to, from, LoadData3DParamsV2Pro(32, false, false, false, false, false, 64 << 16 | 32, 0x010101010101));
    });
    UseChip("950PR");
    const auto topRows = [](int row, int column) { return row < 16 ? At<T>(row, column) : T{0}; };
    ExpectLoad(TPosition::A2, nz, Fractals<T>(RowsFirst, 48, 32, topRows), [](auto to, auto from) {
        SetLoadDataRepeatWithStride({0, 1, 0, 3});
        LoadDataWithStride(to, from, MatrixPart<T>(64, 32, 0, 16, 0, 32));
    });
}

TEST(LoadData, RefusesWhatTheChipLacks)
{
    const LocalTensor<int8_t> l1(TPosition::A1, 0, 4096);
    const LocalTensor<int8_t> l0(TPosition::A2, 0, 4096);
    UseChip("910B3");
    EXPECT_THAT(OnCube([&] { LoadData(l0, l1, LoadData2DParamsV2()); }), Says("LoadData2DParamsV2", "--chip dav-3510"));
    EXPECT_THAT(OnCube([&] { LoadData(l0, l1, LoadData2DParams(0, 1, 0, 0, 0, true, 0)); }),
                Says("use LoadDataWithTranspose"));
    EXPECT_THAT(OnCube([&] { LoadData(l1, l0, LoadData2DParams()); }), Says("a source in L0A; it must be in GM or L1"));
    UseChip("950PR");
    EXPECT_THAT(OnCube([&] { LoadDataWithTranspose(l0, l1, LoadData2dTransposeParams()); }), Says("a path to L0A"));
    EXPECT_THAT(OnCube([&] { LoadData(l0, l1, LoadData2DParamsV2(0, 0, 3, 1, 4, 2, true, 0)); }),
                Says("mStep is a multiple of 2"));
}

}  // namespace
}  // namespace cubelab::test
