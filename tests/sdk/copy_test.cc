#include <numeric>

#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

constexpr uint16_t UNTOUCHED = 0xdead;

TEST(DataCopy, RoundsACountDownToBlocks)
{
    const Gm<uint16_t> in(Distinct<uint16_t>(64));
    auto out = std::make_optional<Gm<uint16_t>>(std::vector<uint16_t>(64, UNTOUCHED));
    ASSERT_EQ(OnVector([&] {
                  const LocalTensor<uint16_t> ub(TPosition::VECIN, 0, 64);
                  DataCopy(ub, in.Tensor(), 64);
                  PipeBarrier<PIPE_ALL>();
                  DataCopy(out->Tensor(), ub, 47);
              }),
              "");
    std::vector<uint16_t> want = in.Values();
    std::fill(want.begin() + 32, want.end(), UNTOUCHED);
    EXPECT_EQ(out->Values(), want);
    out.reset();  // an output is judged when it is freed
    EXPECT_THAT(TakeReport(), Says("copies 32 of its 47 values"));
}

TEST(DataCopy, GapsRunFromEndToStart)
{
    std::mt19937 random(1);
    const Gm<uint16_t> in(Distinct<uint16_t>(2048));
    for (int round = 0; round < 30; ++round) {
        const DataCopyParams params(Between(random, 0, 6), Between(random, 0, 5), Between(random, 0, 4),
                                    Between(random, 0, 4));
        std::vector<uint16_t> want(2048, UNTOUCHED);
        std::vector<uint16_t> got;
        ASSERT_EQ(OnCube([&] {
                      const auto l1 = Place(TPosition::A1, want);
                      DataCopy(l1, in.Tensor(), params);
                      got = Peek(l1);
                  }),
                  "");
        for (int run = 0; run < params.blockCount; ++run) {
            std::copy_n(&in[run * (params.blockLen + params.srcGap) * 16], params.blockLen * 16,
                        &want[run * (params.blockLen + params.dstGap) * 16]);
        }
        ASSERT_EQ(got, want);
    }
}

template <class T>
void CheckToNz(bool columnMajor)
{
    constexpr int C0 = 32 / sizeof(T);
    std::mt19937 random(2);
    const Gm<T> in(Distinct<T>(20000));
    for (int round = 0; round < 20; ++round) {
        const int matrices = Between(random, 1, 2);
        const int rows = Between(random, 1, 40);
        const int columns = Between(random, 1, 70);
        const int pitch = (columnMajor ? rows : columns) + Between(random, 0, 5);
        const int rowStride = Between(random, 1, 2);
        const int height = rows * rowStride + Between(random, 0, 3);
        const int toMatrix = height * RoundUp(columns, C0);
        std::vector<T> want(2 * toMatrix + 64, 77);
        std::vector<T> got;
        ASSERT_EQ(OnCube([&] {
                      const auto l1 = Place(TPosition::B1, want);
                      if (columnMajor) {
                          DataCopy(l1, in.Tensor(),
                                   Dn2NzParams(matrices, rows, columns, 5001, pitch, height, rowStride, toMatrix));
                      } else {
                          DataCopy(l1, in.Tensor(),
                                   Nd2NzParams(matrices, rows, columns, 5001, pitch, height, rowStride, toMatrix));
                      }
                      got = Peek(l1);
                  }),
                  "");
        for (int matrix = 0; matrix < matrices; ++matrix) {
            for (int i = 0; i < rows; ++i) {
                for (int j = 0; j < RoundUp(columns, C0); ++j) {
                    want[matrix * toMatrix + (j / C0 * height + i * rowStride) * C0 + j % C0] =
                        j < columns ? in[matrix * 5001 + (columnMajor ? j * pitch + i : i * pitch + j)] : 0;
                }
            }
        }
        ASSERT_EQ(got, want) << rows << " x " << columns;
    }
}

TEST(DataCopy, ConvertsToNzAndZeroesRowTails)
{
    UseChip("950PR");
    for (bool columnMajor : {false, true}) {
        CheckToNz<uint8_t>(columnMajor);
        CheckToNz<uint16_t>(columnMajor);
        CheckToNz<uint32_t>(columnMajor);
    }
}

TEST(DataCopy, ConvertsNzInUbToNd)
{
    const std::vector<uint16_t> nz = Distinct<uint16_t>(2 * 20 * 16);
    const Gm<uint16_t> out(3 * 40);
    ASSERT_EQ(OnVector([&] {
                  DataCopy(out.Tensor(), Place(TPosition::VECOUT, nz), Nz2NdParamsFull(1, 3, 32, 1, 20, 40, 1));
              }),
              "");
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 40; ++j) {
            ASSERT_EQ(out[i * 40 + j], j < 32 ? nz[(j / 16 * 20 + i) * 16 + j % 16] : 0);
        }
    }
}

TEST(DataCopy, TheBiasUnitDependsOnTheArchitecture)
{
    for (const auto& [chip, count] : {std::pair("910B3", 64), std::pair("950PR", 32)}) {
        UseChip(chip);
        std::vector<float> got;
        ASSERT_EQ(OnCube([&] {
                      const auto table = Place(TPosition::C2, std::vector<float>(128, 0));
                      DataCopy(table, Place(TPosition::C1, std::vector<half>(128, 1.5)), DataCopyParams(1, 2, 0, 0));
                      got = Peek(table);
                  }),
                  "");
        std::vector<float> want(128, 0);
        std::fill_n(want.begin(), count, 1.5F);
        EXPECT_EQ(got, want) << chip;
    }
}

std::vector<int32_t> PadIn(const DataCopyPadExtParams<int32_t>& pad)
{
    const Gm<int32_t> in({1, 2, 3, 4, 5, 6, 7, 8});
    std::vector<int32_t> got;
    EXPECT_EQ(OnVector([&] {
                  const auto ub = Place(TPosition::VECIN, std::vector<int32_t>(16, 0));
                  DataCopyPad(ub, in.Tensor(), DataCopyExtParams(2, 12, 4, 0, 0), pad);
                  got = Peek(ub);
              }),
              "");
    return got;
}

TEST(DataCopyPad, PadsEachRunToWholeBlocks)
{
    EXPECT_THAT(PadIn({true, 1, 2, -9}), ElementsAre(-9, 1, 2, 3, -9, -9, -9, -9, -9, 5, 6, 7, -9, -9, -9, -9));
    EXPECT_THAT(PadIn({false, 0, 0, 0}), ElementsAre(1, 2, 3, 1, 1, 1, 1, 1, 5, 6, 7, 5, 5, 5, 5, 5));
}

TEST(DataCopyPad, WritesExactlyItsBytes)
{
    const Gm<int16_t> out(std::vector<int16_t>(7, -1));
    std::vector<int16_t> ub(48);
    std::iota(ub.begin(), ub.end(), 0);
    ASSERT_EQ(
        OnVector([&] { DataCopyPad(out.Tensor(), Place(TPosition::VECOUT, ub), DataCopyExtParams(2, 6, 1, 2, 0)); }),
        "");
    EXPECT_THAT(out.Values(), ElementsAre(0, 1, 2, -1, 32, 33, 34));
}

TEST(DataCopyPad, CompactModePacksTheRuns)
{
    UseChip("950PR");
    const Gm<int32_t> in({1, 2, 3, 4, 5, 6, 7, 8});
    std::vector<int32_t> got;
    ASSERT_EQ(OnCube([&] {
                  const auto l1 = Place(TPosition::A1, std::vector<int32_t>(9, 0));
                  DataCopyPad<int32_t, PaddingMode::Compact>(l1, in.Tensor(), DataCopyExtParams(2, 12, 4, 0, 0),
                                                             {true, 0, 0, -9});
                  got = Peek(l1);
              }),
              "");
    EXPECT_THAT(got, ElementsAre(1, 2, 3, 5, 6, 7, -9, -9, 0));
}

TEST(Atomics, CombineTheWritesOfAllCores)
{
    const Gm<int32_t> sum(8);
    const Gm<half> largest(16);
    const Gm<float> smallest(std::vector<float>(8, 100));
    ASSERT_EQ(
        Launch(VECTOR, 100,
               [&] {
                   const int block = GetBlockIdx();
                   SetAtomicAdd<int32_t>();
                   DataCopy(sum.Tensor(), Place(TPosition::VECOUT, std::vector<int32_t>(8, block)), 8);
                   SetAtomicMax<half>();
                   DataCopy(largest.Tensor(), Place(TPosition::VECOUT, std::vector<half>(16, block % 61), 32), 16);
                   SetAtomicMin<float>();
                   DataCopy(smallest.Tensor(), Place(TPosition::VECOUT, std::vector<float>(8, 5 - block % 9), 64), 8);
                   SetAtomicNone();
               }),
        "");
    EXPECT_THAT(sum.Values(), testing::Each(4950));
    EXPECT_THAT(largest.Values(), testing::Each(60));
    EXPECT_THAT(smallest.Values(), testing::Each(-3));
}

TEST(Fill, CountsBlocksInL1AndFractalsInL0)
{
    UseChip("910B3");
    for (const auto& [position, unit] : {std::pair(TPosition::A1, 16), std::pair(TPosition::B2, 256)}) {
        std::vector<uint16_t> want(8 * unit, UNTOUCHED);
        std::vector<uint16_t> got;
        ASSERT_EQ(OnCube([&] {
                      const auto tensor = Place(position, want);
                      Fill(tensor, InitConstValueParams<uint16_t>(2, 2, 3, 0x1234));
                      got = Peek(tensor);
                  }),
                  "");
        std::fill_n(&want[0], 2 * unit, 0x1234);
        std::fill_n(&want[5 * unit], 2 * unit, 0x1234);
        EXPECT_EQ(got, want);
    }
}

TEST(DataCopy, ReportsAFieldThatWrapsOnceAndGoesOnAsTheCardWould)
{
    UseChip("910B3");
    const Gm<uint16_t> in(Distinct<uint16_t>(70000));
    const Gm<uint16_t> out(3 * 32);
    const auto kernel = [&] {
        const LocalTensor<uint16_t> l1(TPosition::A1, 0, 32);
        DataCopy(l1, in.Tensor(), Nd2NzParams(1, 2, 16, 0, 65536 + 128, 2, 1, 0));
        DataCopy(out.Tensor()[32 * GetBlockIdx()], l1, 32);
    };
    const std::string report = Launch(CUBE, 3, kernel);
    EXPECT_THAT(report, Says("srcDValue = 65664", "16 bits", "wraps to 128", "[limit]"));
    EXPECT_EQ(report.find("wraps"), report.rfind("wraps"));
    EXPECT_EQ(out[16], in[128]);
}

TEST(DataCopy, NamesThePathThatAChipLacks)
{
    const Gm<half> data(256);
    const LocalTensor<half> l1(TPosition::A1, 0, 256);
    UseChip("950PR");
    EXPECT_THAT(OnCube([&] { DataCopy(data.Tensor(), l1, 256); }),
                Says("a path from L1 to GM", "950PR_9589", "--chip dav-2201"));
    EXPECT_THAT(OnCube([&] { Fill(LocalTensor<half>(TPosition::A2, 0, 256), {1, 1, 0, 0}); }), Says("a fill of L0A"));
    UseChip("910B3");
    EXPECT_THAT(OnCube([&] { DataCopy(l1, data.Tensor(), Dn2NzParams()); }), Says("DN2NZ", "--chip dav-3510"));
    EXPECT_THAT(Launch(MIXED, 1, [&] { DataCopy(l1, LocalTensor<half>(TPosition::VECOUT, 0, 256), 256); }),
                Says("a path from UB to L1"));
    EXPECT_THAT(OnVector([&] { DataCopy(l1, data.Tensor(), 256); }), Says("work for a cube core", "__cube__"));
    EXPECT_THAT(OnCube([&] { DataCopy(LocalTensor<half>(), data.Tensor(), 256); }), Says("in no on-chip buffer"));
}

TEST(Tensor, IndexesElementsOfAnyWidth)
{
    const Gm<uint8_t> packed(4);
    std::vector<int> got;
    ASSERT_EQ(OnVector([&] {
                  const auto nibbles = packed.Tensor().ReinterpretCast<int4b_t>();
                  nibbles.SetValue(2, -3);
                  nibbles[2].SetValue(1, 7);
                  LocalMemAllocator<> ub;
                  ub.Alloc<half, 3>();
                  const LocalTensor<float> floats = ub.Alloc<float>(24);
                  floats[16][-8].SetValue(1, 42);
                  got = {nibbles.GetValue(2), static_cast<int>(nibbles.GetSize()),
                         static_cast<int>(floats[8].GetSize()), static_cast<int>(ub.GetCurAddr()),
                         // The same element, through a pointer and through a small address.
                         static_cast<int>(LocalTensor<float>(TPosition::VECIN, floats.GetPhyAddr(9), 1).GetValue(0)),
                         static_cast<int>(LocalTensor<float>(TPosition::VECIN, 32 + 9 * 4, 1)(0))};
              }),
              "");
    EXPECT_THAT(packed.Values(), ElementsAre(0, 0x7d, 0, 0));
    EXPECT_THAT(got, ElementsAre(-3, 8, 16, 128, 42, 42));
}

}  // namespace
}  // namespace cubelab::test
