#include <bit>
#include <cmath>

#include "tests/sdk/fractal.h"
#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

constexpr uint64_t SIGNED = uint64_t{1} << 46;
constexpr FixpipeConfig NZ_TO_UB = {CO2Layout::NZ, true};
constexpr FixpipeConfig ND_TO_UB = {CO2Layout::ROW_MAJOR, true};

uint64_t Scale(float scale, int offset = 0) { return std::bit_cast<uint32_t>(scale) | uint64_t(offset & 0x1ff) << 37; }

int At(int row, int column) { return (row * 7 + column * 3) % 101 - 50; }

/// Fills L0C with At, 48 rows to a column of fractals.
template <class T = float>
LocalTensor<T> Sums()
{
    return Place(TPosition::CO1, Fractals<T>(Order::RowsFirst, 48, 320, At, 0, 16));
}

/// The elements of `rows` x `columns` of At are where `place` says, and everything else is still zero.
template <class T>
void ExpectPlaced(const std::vector<T>& got, int rows, int columns, const std::function<int(int, int)>& place,
                  const std::function<int(int, int)>& element = At)
{
    std::vector<T> want(got.size(), 0);
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            want[place(row, column)] = element(row, column);
        }
    }
    EXPECT_EQ(got, want);
}

template <class Out, class Sum>
void CheckNd(QuantMode_t mode)
{
    std::mt19937 random(5);
    for (int round = 0; round < 8; ++round) {
        const int m = Between(random, 1, 48);
        const int n = Between(random, 1, 320);
        const int pitch = n + Between(random, 0, 9);
        const bool relu = round % 2 == 1;
        const Gm<Out> out(m * pitch);
        const FixpipeParamsV220 params(n, m, 48, pitch, relu, mode, Scale(1) | SIGNED, 1, 0, 0, 0);
        ASSERT_EQ(OnCube([&] { Fixpipe(out.Tensor(), Sums<Sum>(), params); }), "");
        ExpectPlaced(
            out.Values(), m, n, [&](int i, int j) { return i * pitch + j; },
            [&](int i, int j) { return relu ? std::max(0, At(i, j)) : At(i, j); });
    }
}

TEST(Fixpipe, WritesNdOfAnyWidthInEveryMode)
{
    UseChip("950PR");
    CheckNd<float, float>(NoQuant);
    CheckNd<int32_t, int32_t>(NoQuant);
    CheckNd<half, float>(F322F16);
    CheckNd<bfloat16_t, float>(F322BF16);
    CheckNd<half, int32_t>(DEQF16);
    CheckNd<int8_t, int32_t>(REQ8);
    CheckNd<int8_t, float>(QF322B8_PRE);
    CheckNd<bfloat16_t, int32_t>(QS322BF16_PRE);
    CheckNd<float, float>(QF322F32_PRE);
}

TEST(Fixpipe, NzStrideCountsBlocksOrElementsByTheStruct)
{
    UseChip("950PR");
    const auto place = [](int i, int j) { return (j / 16 * 40 + i) * 16 + j % 16; };
    const Gm<half> inBlocks(3 * 40 * 16);
    const Gm<half> inElements(3 * 40 * 16);
    FixpipeParamsArch3510<CO2Layout::NZ> params(48, 24, 48, 40 * 16);
    params.quantPre = F322F16;
    ASSERT_EQ(OnCube([&] {
                  Fixpipe<half, float, CFG_NZ>(inBlocks.Tensor(), Sums(),
                                               FixpipeParamsV220(48, 24, 48, 40, false, F322F16));
                  Fixpipe<half, float, CFG_NZ>(inElements.Tensor(), Sums(), params);
              }),
              "");
    ExpectPlaced(inBlocks.Values(), 24, 48, place);
    ExpectPlaced(inElements.Values(), 24, 48, place);
}

TEST(Fixpipe, MergesByteFractalsAndSplitsFloatOnes)
{
    UseChip("910B3");
    const Gm<int8_t> merged(2 * 32 * 32);
    const Gm<float> split(3 * 32 * 8);
    ASSERT_EQ(OnCube([&] {
                  Fixpipe<int8_t, float, CFG_NZ>(
                      merged.Tensor(), Sums(),
                      FixpipeParamsV220(48, 32, 48, 32, false, QF322B8_PRE, Scale(1) | SIGNED));
                  Fixpipe<float, float, CFG_NZ>(split.Tensor(), Sums(),
                                                FixpipeParamsV220(24, 32, 48, 32, false, NoQuant, 0, 1, 0, 0, 0, true));
              }),
              "");
    ExpectPlaced(merged.Values(), 32, 48, [](int i, int j) { return j < 32 ? i * 32 + j : 1024 + i * 16 + j - 32; });
    ExpectPlaced(split.Values(), 32, 24, [](int i, int j) { return (j / 8 * 32 + i) * 8 + j % 8; });
}

TEST(Fixpipe, WritesSeveralMatricesAndColumnMajor)
{
    UseChip("950PR");
    const Gm<float> matrices(1000);
    const Gm<float> columns(20 * 33);
    FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> toDn(20, 30, 48, 33);
    toDn.params = {1, 0, 0, 1};
    ASSERT_EQ(OnCube([&] {
                  Fixpipe(matrices.Tensor(), Sums(),
                          FixpipeParamsV220(32, 10, 48, 32, false, NoQuant, 0, 2, 96, 500, 0));
                  Fixpipe<float, float, CFG_COLUMN_MAJOR>(columns.Tensor(), Sums(), toDn);
              }),
              "");
    ExpectPlaced(matrices.Values(), 10, 64, [](int i, int j) { return j / 32 * 500 + i * 32 + j % 32; });
    ExpectPlaced(columns.Values(), 30, 20, [](int i, int j) { return j * 33 + i; });

    // The stride between the matrices counts rows on dav-3510, and fractals on dav-2201.
    UseChip("910B3");
    const Gm<float> same(1000);
    ASSERT_EQ(OnCube([&] {
                  Fixpipe(same.Tensor(), Sums(), FixpipeParamsV220(32, 10, 48, 32, false, NoQuant, 0, 2, 6, 500, 0));
              }),
              "");
    EXPECT_EQ(same.Values(), matrices.Values());
}

TEST(Fixpipe, WritesNzToL1WhateverTheFormatOn2201)
{
    UseChip("910B3");
    std::vector<half> got;
    ASSERT_EQ(OnCube([&] {
                  const auto l1 = Place(TPosition::A1, std::vector<half>(32 * 32, 0));
                  Fixpipe(l1, Sums(), FixpipeParamsV220(32, 32, 48, 32, false, F322F16));
                  got = Peek(l1);
              }),
              "");
    ExpectPlaced(got, 32, 32, [](int i, int j) { return (j / 16 * 32 + i) * 16 + j % 16; });
}

template <const FixpipeConfig& CONFIG>
std::array<std::vector<float>, 2> ToUb(const FixpipeParamsArch3510<CONFIG.format>& params)
{
    std::array<std::vector<float>, 2> got;
    EXPECT_EQ(Launch(MIXED, 1,
                     [&] {
                         const LocalTensor<float> ub(TPosition::VECIN, 0, 2048);
                         if ASCEND_IS_AIV {
                             Place(TPosition::VECIN, std::vector<float>(2048, 0));
                         }
                         SyncAll<false>();
                         if ASCEND_IS_AIC {
                             Fixpipe<float, float, CONFIG>(ub, Sums(), params);
                             CrossCoreSetFlag<2, PIPE_FIX>(0);
                         } else {
                             CrossCoreWaitFlag(0);
                             got[GetSubBlockIdx()] = Peek(ub);
                         }
                     }),
              "");
    return got;
}

TEST(Fixpipe, ReachesEitherUbOrBoth)
{
    UseChip("950PR");
    const auto nd = [](int i, int j) { return i * 64 + j; };
    FixpipeParamsArch3510<> params(64, 20, 48, 64);
    params.subBlockId = true;
    auto got = ToUb<ND_TO_UB>(params);
    ExpectPlaced(got[0], 0, 0, nd);
    ExpectPlaced(got[1], 20, 64, nd);

    params.dualDstCtl = 1;
    got = ToUb<ND_TO_UB>(params);
    ExpectPlaced(got[0], 10, 64, nd);
    ExpectPlaced(got[1], 10, 64, nd, [](int i, int j) { return At(i + 10, j); });

    const auto nz = [](int i, int j) { return (j / 16 * 20 + i) * 16 + j % 16; };
    FixpipeParamsArch3510<CO2Layout::NZ> byColumns(64, 20, 48, 20 * 16);
    byColumns.dualDstCtl = 2;
    got = ToUb<NZ_TO_UB>(byColumns);
    ExpectPlaced(got[0], 20, 32, nz);
    ExpectPlaced(got[1], 20, 32, nz, [](int i, int j) { return At(i, j + 32); });
}

TEST(Fixpipe, ToUbTakesATensorWithNoPlaceForTheStartOfUb)
{
    UseChip("950PR");
    std::vector<float> got;
    const auto kernel = [&] {
        if ASCEND_IS_AIC {
            Fixpipe<float, float, ND_TO_UB>(LocalTensor<float>(), Sums(), FixpipeParamsArch3510<>(64, 20, 48, 64));
            CrossCoreSetFlag<2, PIPE_FIX>(0);
        } else if (CrossCoreWaitFlag(0); GetSubBlockIdx() == 0) {
            got = Peek(LocalTensor<float>(TPosition::VECIN, 0, 20 * 64));
        }
    };
    EXPECT_THAT(Launch(MIXED, 1, kernel), Says("error: Fixpipe", "taken to be at UB 0x0"));
    ExpectPlaced(got, 20, 64, [](int i, int j) { return i * 64 + j; });
}

/// Converts one row.
template <class Out, class Sum>
std::vector<Out> Convert(const std::vector<Sum>& sums, QuantMode_t mode, uint64_t parameter, bool saturate = false)
{
    const Gm<Out> out(sums.size());
    EXPECT_EQ(OnCube([&] {
                  SetSaturationFlag<SaturationMode::FLOAT>(saturate);
                  Fixpipe(out.Tensor(), Place(TPosition::CO1, sums),
                          FixpipeParamsV220(sums.size(), 1, 16, 16, false, mode, parameter));
              }),
              "");
    return out.Values();
}

TEST(Fixpipe, QuantisesAsDocumented)
{
    UseChip("910B3");
    const std::vector<int32_t> sums = {1, 3, 5, -5, 600, -600, 300};
    // Ties go to even; 9 bits saturate before the offset is added, and 8 after.
    EXPECT_THAT(Convert<int8_t>(sums, REQ8, Scale(0.5F) | SIGNED), ElementsAre(0, 2, 2, -2, 127, -128, 127));
    EXPECT_THAT(Convert<int8_t>(sums, REQ8, Scale(0.5F, -200) | SIGNED),
                ElementsAre(-128, -128, -128, -128, 55, -128, -50));
    EXPECT_THAT(Convert<uint8_t>(sums, REQ8, Scale(0.5F, 10)), ElementsAre(10, 12, 12, 8, 255, 0, 160));
    // A scale keeps 10 bits of its mantissa.
    EXPECT_THAT(Convert<half>(std::vector<int32_t>{1024}, DEQF16, Scale(1 + std::ldexp(7.0F, -12))), ElementsAre(1025));
    const uint64_t shiftByThree = uint64_t{0x12} << 32;
    EXPECT_THAT(Convert<half>(std::vector<int32_t>{87, -9, 1 << 20}, DEQF16, Scale(1) | shiftByThree),
                ElementsAre(10, -2, 32768));
    UseChip("950PR");
    EXPECT_THAT(Convert<half>(std::vector<int32_t>{87}, DEQF16, Scale(1) | shiftByThree), ElementsAre(87));
}

TEST(Fixpipe, OverflowsUnlessSaturationIsOn)
{
    EXPECT_THAT(Convert<half>(std::vector<float>{1e6F, -1e6F, 2049}, F322F16, 0),
                ElementsAre(INFINITY, -INFINITY, 2048));
    EXPECT_THAT(Convert<half>(std::vector<float>{1e6F, -INFINITY, NAN}, F322F16, 0, true),
                ElementsAre(65504, -65504, 0));
}

void CheckScalePerColumn()
{
    std::vector<uint64_t> scales;
    for (int column = 0; column < 304; ++column) {
        scales.push_back(Scale(column % 5));
    }
    const Gm<half> direct(20 * 304);
    const Gm<half> byRegisters(20 * 304);
    ASSERT_EQ(OnCube([&] {
                  const auto l1 = Place(TPosition::C1, scales);
                  Fixpipe(direct.Tensor(), Sums<int32_t>(), l1, FixpipeParamsV220(304, 20, 48, 304, false, VDEQF16));
                  const LocalTensor<uint64_t> table(TPosition::C2PIPE2GM, 128, 304);
                  DataCopy(table, l1, DataCopyParams(1, 304 * 8 / 128, 0, 0));
                  PipeBarrier<PIPE_FIX>();
                  SetFixPipeConfig(table);
                  SetFixpipeNz2ndFlag(1, 0, 0);
                  DataCopy(byRegisters.Tensor(), Sums<int32_t>(),
                           DataCopyCO12DstParams(304, 20, 304, 48, VDEQF16, 0, false, true));
              }),
              "");
    for (const auto* out : {&direct, &byRegisters}) {
        ExpectPlaced(
            out->Values(), 20, 304, [](int i, int j) { return i * 304 + j; },
            [](int i, int j) { return At(i, j) * (j % 5); });
    }
}

TEST(Fixpipe, TakesAScaleForEachColumn)
{
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        CheckScalePerColumn();
    }
}

TEST(Fixpipe, MayOverwriteItsScalesInL1)
{
    std::vector<half> got;
    ASSERT_EQ(OnCube([&] {
                  const auto scales = Place(TPosition::C1, std::vector<uint64_t>(16, Scale(2)));
                  const LocalTensor<half> l1(TPosition::A1, 0, 256);
                  Fixpipe<half, int32_t, CFG_NZ>(l1, Sums<int32_t>(), scales,
                                                 FixpipeParamsV220(16, 16, 48, 16, false, VDEQF16));
                  got = Peek(l1);
              }),
              "");
    ExpectPlaced(got, 16, 16, [](int i, int j) { return i * 16 + j; }, [](int i, int j) { return 2 * At(i, j); });
}

TEST(Fixpipe, AddsAtomically)
{
    const Gm<float> out(30 * 300);
    ASSERT_EQ(Launch(CUBE, 7,
                     [&] {
                         SetAtomicAdd<float>();
                         Fixpipe(out.Tensor(), Sums(), FixpipeParamsV220(300, 30, 48, 300, false));
                         DisableDmaAtomic();
                     }),
              "");
    ExpectPlaced(
        out.Values(), 30, 300, [](int i, int j) { return i * 300 + j; }, [](int i, int j) { return 7 * At(i, j); });
}

TEST(Fixpipe, RefusesWhatItCannotDo)
{
    UseChip("910B3");
    const Gm<half> out(256);
    const auto with = [&](QuantMode_t mode) {
        return OnCube([&] { Fixpipe(out.Tensor(), Sums(), FixpipeParamsV220(16, 16, 16, 16, false, mode)); });
    };
    EXPECT_THAT(with(NoQuant), Says("cannot turn float into half", "QuantMode_t::F322F16"));
    EXPECT_THAT(with(QF322F16_PRE), Says("QF322F16_PRE", "--chip dav-3510"));
    EXPECT_THAT(OnCube([] { Fixpipe(LocalTensor<float>(TPosition::VECIN, 0, 256), Sums(), FixpipeParamsV220()); }),
                Says("a path from L0C to UB"));
    EXPECT_THAT(OnCube([] { Fixpipe(LocalTensor<float>(TPosition::A1, 0, 256), Sums(), FixpipeParamsV220()); }),
                Says("32-bit output to L1"));
}

}  // namespace
}  // namespace cubelab::test
