// Copies into L1, the tables and UB, checked byte for byte where they land.
#include "tests/tensor_api/matrix.h"

namespace cubelab::test {
namespace {

using AscendC::TPosition;
using Input = Route;

/// Expects the part of `values` to be the matrix that `got` holds.
template <class T>
void ExpectPart(const T* got, const Frame& gotFrame, const Gm<T>& values, const Frame& frame, const Part& part,
                int64_t first = 0)
{
    for (int64_t row = 0; row < part.rows; ++row) {
        for (int64_t column = 0; column < part.columns; ++column) {
            ASSERT_EQ(got[gotFrame.At(row, column)], values[first + frame.At(part.row + row, part.column + column)])
                << "at " << row << ", " << column << " of " << part.rows << " x " << part.columns;
        }
    }
}

/// Only the part is given values, so a huge matrix costs no memory.
template <class Pattern, class Staged>
void CheckFarCorner(int64_t rows, int64_t columns)
{
    const Frame frame = {STORAGE_OF<Pattern>, rows, columns, 32};
    const Part part = {rows / 32 * 32 - 32, columns / 32 * 32 - 32, 32 + rows % 32, 32 + columns % 32};
    const Frame staged = {STORAGE_OF<Staged>, 64, 64, 32};
    const Gm<int8_t> values(frame.Elements());
    for (int64_t index = 0; index < part.rows * part.columns; ++index) {
        values[frame.At(part.row + index / part.columns, part.column + index % part.columns)] = index % 251;
    }
    std::vector<int8_t> l1;
    ASSERT_EQ(OnCube([&] {
                  Move<Te::CopyGM2L1>(OnChip<Location::L1, Staged, int8_t>(0, 64, 64),
                                      Cut(InGm<Pattern>(values, rows, columns), part));
                  l1 = PeekAt<int8_t>(TPosition::A1, 64 * 64);
              }),
              "");
    ExpectPart(l1.data(), staged, values, frame, part);
}

TEST_F(Input, TakesPitchesAbove16BitsAndOffsetsAbove32)
{
    CheckFarCorner<ND, NZ>(62001, 70003);
    CheckFarCorner<DN, ZN>(65536, 45);
    CheckFarCorner<NZ, NZ>(70003, 45);
    CheckFarCorner<ZN, ZN>(45, 70003);
    CheckFarCorner<ND, ND>(45, 32 * 70000);
    CheckFarCorner<ND, ND>(45, 70003);
}

template <class Pattern, class Staged>
void CheckBatch(int64_t count, const Frame& frame, const Part& part, const Frame& staged)
{
    const Gm<int16_t> values(Distinct<int16_t>((count + 1) * frame.Elements()));
    std::vector<int16_t> l1;
    ASSERT_EQ(OnCube([&] {
                  Move<Te::CopyGM2L1>(OnChip<Location::L1, Staged, int16_t>(0, count, staged.rows, staged.columns),
                                      InGm<Pattern>(values, count + 1, frame.rows, frame.columns)
                                          .Slice(MakeCoord(1, MakeCoord(part.row, part.column)),
                                                 MakeShape(count, MakeShape(part.rows, part.columns))));
                  l1 = PeekAt<int16_t>(TPosition::A1, count * staged.Elements());
              }),
              "");
    for (int64_t index = 0; index < count; ++index) {
        ExpectPart(&l1[index * staged.Elements()], staged, values, frame, part, (index + 1) * frame.Elements());
    }
}

TEST_F(Input, TakesBatches)
{
    CheckBatch<ND, NZ>(3, {Storage::Nd, 40, 50}, {3, 5, 20, 33}, {Storage::Nz, 20, 33, 16});
    CheckBatch<ND, NZ>(2, {Storage::Nd, 300, 300}, {3, 5, 20, 33}, {Storage::Nz, 20, 33, 16});
    CheckBatch<NZ, NZ>(3, {Storage::Nz, 40, 50, 16}, {16, 16, 20, 33}, {Storage::Nz, 20, 33, 16});
#if __NPU_ARCH__ == 3510
    CheckBatch<ND, ZN>(3, {Storage::Nd, 40, 50}, {3, 5, 20, 33}, {Storage::Zn, 20, 33, 16});
#endif
}

TEST_F(Input, KeepsPlainLinesOfAnyLength)
{
    CheckBatch<ND, ND>(1, {Storage::Nd, 1, 70001}, {0, 0, 1, 70001}, {Storage::Nd, 1, 70001});
    CheckBatch<ND, ND>(3, {Storage::Nd, 7, 5}, {0, 0, 7, 5}, {Storage::Nd, 16, 5});
    for (int round = 0; round < 50; ++round) {
        const Frame frame = {Storage::Nd, Between(1, 4), Between(1, 4) * Between(15, 16)};
        const int first = Between(0, 1) * Between(0, 14);
        CheckBatch<ND, ND>(Between(1, 3), frame, {0, first, frame.rows, frame.columns - first},
                           {Storage::Nd, frame.rows, RoundUp(frame.columns, 16)});
    }
}

TEST_F(Input, NamesATileThatStartsInsideAFractal)
{
    const Gm<int8_t> values(64 * 96);
    EXPECT_THAT(OnCube([&] { Cut(InGm<NZ>(values, 64, 96), {0, 48, 64, 48}); }), Says("multiple of C0"));
    EXPECT_THAT(OnCube([&] { Cut(InGm<ZN>(values, 96, 64), {48, 0, 48, 64}); }), Says("multiple of C0"));
    EXPECT_EQ(OnCube([&] { Cut(InGm<NZ>(values, 64, 96), {5, 32, 16, 32}); }), "");
}

TEST_F(Input, NamesLinesThatL1CannotHold)
{
    const Gm<half> values(4 * 40);
    EXPECT_THAT(OnCube([&] { Move<Te::CopyGM2L1>(OnChip<Location::L1, ND, half>(0, 4, 20), InGm<ND>(values, 4, 40)); }),
                Says("round the L1 tensor's inner extent up"));
}

TEST_F(Input, FillsTheFixpipeBuffer)
{
    const Gm<uint64_t> values(Distinct<uint64_t>(19));
    EXPECT_EQ(OnCube([&] {
                  const auto l1 = OnChip<Location::L1, ND, uint64_t>(0, 1, 19);
                  Move<Te::CopyGM2L1>(l1, InGm<ND>(values, 1, 19));
                  Move<Te::CopyL12FB>(OnChip<Location::FIXBUF, ND, uint64_t>(128, 1, 19), l1);
                  EXPECT_EQ(PeekAt<uint64_t>(TPosition::C2PIPE2GM, 19, 128), values.Values());
              }),
              "");
}

template <class Pattern>
void CheckThroughUb(const Frame& frame, const Part& part, const Frame& inUb)
{
    const Gm<int32_t> values(Distinct<int32_t>(frame.Elements()));
    const Frame resultFrame = {frame.storage, part.rows, part.columns, frame.c0};
    const Gm<int32_t> result(resultFrame.Elements());
    ASSERT_EQ(OnVector([&] {
                  const auto first = OnChip<Location::UB, Pattern, int32_t>(0, inUb.rows, inUb.columns);
                  const auto second = OnChip<Location::UB, Pattern, int32_t>(32768, inUb.rows + 16, inUb.columns + 16);
                  Move<Te::CopyGM2UB>(first, Cut(InGm<Pattern>(values, frame.rows, frame.columns), part));
                  EXPECT_EQ(first[MakeCoord(2, 9)], values[frame.At(part.row + 2, part.column + 9)]);
                  Move<Te::CopyUB2UB>(second, first);
                  Move<Te::CopyUB2GM>(InGm<Pattern>(result, part.rows, part.columns), second);
              }),
              "");
    ExpectPart(&result[0], resultFrame, values, frame, part);
}

TEST_F(Input, GoesThroughUb)
{
    CheckThroughUb<ND>({Storage::Nd, 40, 51}, {3, 5, 20, 33}, {Storage::Nd, 20, 40});
    CheckThroughUb<DN>({Storage::Dn, 41, 50}, {3, 5, 21, 33}, {Storage::Dn, 24, 33});
    CheckThroughUb<NZ>({Storage::Nz, 60, 50, 8}, {16, 8, 20, 33}, {Storage::Nz, 20, 33});
}

#if __NPU_ARCH__ == 3510
TEST_F(Input, GoesFromUbToL1AndBack)
{
    const Gm<int16_t> values(Distinct<int16_t>(32 * 48));
    const Gm<int16_t> result(32 * 48);
    EXPECT_EQ(Launch({1, 1}, 1,
                     [&] {
                         const auto ub = OnChip<Location::UB, NZ, int16_t>(0, 32, 48);
                         const auto l1 = OnChip<Location::L1, NZ, int16_t>(0, 64, 48);
                         const auto back = OnChip<Location::UB, NZ, int16_t>(8192, 48, 48);
                         if ASCEND_IS_AIV {
                             Move<Te::CopyGM2UB>(ub, InGm<NZ>(values, 32, 48));
                             Move<Te::CopyUB2L1>(l1, ub);
                             AscendC::CrossCoreSetFlag<4, PIPE_MTE3>(0);
                             AscendC::CrossCoreWaitFlag<4, PIPE_MTE3>(1);
                             Move<Te::CopyUB2GM>(InGm<NZ>(result, 32, 48), back);
                         } else {
                             AscendC::CrossCoreWaitFlag<4, PIPE_MTE1>(0);
                             Move<Te::CopyL12UB>(back, Cut(l1, {0, 0, 32, 48}));
                             AscendC::CrossCoreSetFlag<4, PIPE_MTE1>(1);
                         }
                     }),
              "");
    EXPECT_EQ(result.Values(), values.Values());
}
#endif

}  // namespace
}  // namespace cubelab::test
