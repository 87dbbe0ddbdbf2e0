// Copies from L0C, whose sums are put there directly.
#include "tests/tensor_api/matrix.h"

namespace cubelab::test {
namespace {

using AscendC::TPosition;
using Output = Route;

constexpr int M = 22;
constexpr int N = 50;
constexpr Frame SUMS = {Storage::Nz, M, N, 16};

int SumAt(int row, int column) { return (row * 7 + column * 3) % 41 - 20; }

template <class T>
auto PlaceSums(int count = 1)
{
    std::vector<T> sums(count * SUMS.Elements());
    for (int index = 0; index < count * M * N; ++index) {
        const int row = index / N;
        sums[row / M * SUMS.Elements() + SUMS.At(row % M, index % N)] = SumAt(row, index % N);
    }
    Place(TPosition::CO1, sums);
    return InL0C<T>(M, N);
}

/// Has `write` fill a part of a larger matrix. A plain one must be untouched elsewhere.
template <class T, class Pattern, size_t C0 = 16, class Write, class Expected>
void Check(const Write& write, const Expected& expected, int64_t columns = 128)
{
    const Frame frame = {STORAGE_OF<Pattern>, 60, columns, C0};
    const Part part = {16, 32, M, N};
    const Gm<T> result(std::vector<T>(frame.Elements(), T(99)));
    ASSERT_EQ(OnCube([&] { write(Cut(InGm<Pattern, AscendC::Std::Int<C0>>(result, 60, columns), part)); }), "");
    for (int row = -16; row < 44; ++row) {
        for (int column = -32; column < 96; ++column) {
            const auto got = static_cast<float>(result[frame.At(part.row + row, part.column + column)]);
            if (0 <= row && row < M && 0 <= column && column < N) {
                ASSERT_EQ(got, expected(row, column)) << "at " << row << ", " << column;
            } else if (frame.storage != Storage::Nz || row < 0 || row >= 32 || column < 0 || column >= 64) {
                ASSERT_EQ(got, 99) << "at " << row << ", " << column;
            }
        }
    }
}

TEST_F(Output, WritesEachPatternAndNarrowsFloats)
{
    const auto write = [](const auto& dst) { Move<Te::CopyL0C2GM>(dst, PlaceSums<float>()); };
    Check<float, ND>(write, SumAt);
    Check<half, ND>(write, SumAt, 70001);
    Check<bfloat16_t, NZ>(write, SumAt);
    Check<float, NZ>(write, SumAt);
    Check<float, NZ, 8>(write, SumAt);
#if __NPU_ARCH__ == 3510
    Check<half, DN>(write, SumAt);
#endif
}

struct WithRelu {
    using TraitType = Te::CopyL0C2GMTrait;
    static constexpr TraitType value = {Te::RoundMode::DEFAULT, true, false};
};

uint64_t SignedScale(float factor) { return std::bit_cast<uint32_t>(factor) | uint64_t{1} << 46; }

TEST_F(Output, ScalesAndRectifies)
{
    Check<int32_t, ND>(
        [](const auto& dst) { Te::Copy(Te::MakeCopy(Te::CopyL0C2GM{}, WithRelu{}), dst, PlaceSums<int32_t>()); },
        [](int row, int column) { return std::max(SumAt(row, column), 0); });
    Check<int8_t, NZ, 32>([](const auto& dst) { Move<Te::CopyL0C2GM>(dst, PlaceSums<float>(), SignedScale(2)); },
                          [](int row, int column) { return 2 * SumAt(row, column); });
    Check<half, ND>(
        [](const auto& dst) {
            std::vector<uint64_t> scales(64);
            for (int column = 0; column < N; ++column) {
                scales[column] = std::bit_cast<uint32_t>(0.5F * (column + 1));
            }
            Place(TPosition::A1, scales, 64);
            Move<Te::CopyL0C2GM>(dst, PlaceSums<int32_t>(), OnChip<Location::L1, ND, uint64_t>(64, 1, N));
        },
        [](int row, int column) { return 0.5F * (column + 1) * SumAt(row, column); });
}

TEST_F(Output, WritesABatch)
{
    const Gm<float> result(3 * M * N);
    EXPECT_EQ(OnCube([&] {
                  PlaceSums<float>(3);
                  Move<Te::CopyL0C2GM>(InGm<Te::NDLayoutPtn>(result, 3, M, N), InL0C(3, M, N));
              }),
              "");
    for (int index = 0; index < 3 * M * N; ++index) {
        ASSERT_EQ(result[index], SumAt(index / N, index % N));
    }
}

TEST_F(Output, ReturnsToL1)
{
    std::vector<half> l1;
    EXPECT_EQ(OnCube([&] {
                  Move<Te::CopyL0C2L1>(OnChip<Location::L1, NZ, half>(0, 48, N), PlaceSums<float>());
                  l1 = PeekAt<half>(TPosition::A1, 48 * 64);
              }),
              "");
    for (int index = 0; index < M * N; ++index) {
        ASSERT_EQ(float(l1[Frame(Storage::Nz, 48, N, 16).At(index / N, index % N)]), SumAt(index / N, index % N));
    }
}

#if __NPU_ARCH__ == 3510
struct SplitRows {
    using TraitType = Te::CopyL0C2UBTrait;
    static constexpr TraitType value = {Te::RoundMode::DEFAULT, false, false, Te::DUAL_DST_SPLIT_M};
};

TEST_F(Output, GoesToOneUbOrToBoth)
{
    const Gm<float> whole(M * N);
    const Gm<float> halves(M * N);
    const auto kernel = [&] {
        const auto forOne = OnChip<Location::UB, ND, float>(0, M, 56);
        const auto forBoth = OnChip<Location::UB, ND, float>(8192, M, 56);
        if ASCEND_IS_AIC {
            const auto sums = PlaceSums<float>();
            Te::Copy(Te::MakeCopy(Te::CopyL0C2UB{}).with(Te::FixpipeParams(0, true)), forOne, sums);
            Te::Copy(Te::MakeCopy(Te::CopyL0C2UB{}, SplitRows{}), forBoth, sums);
            AscendC::CrossCoreSetFlag<2, PIPE_FIX>(0);
            return;
        }
        AscendC::CrossCoreWaitFlag<2, PIPE_MTE3>(0);
        Move<Te::CopyUB2GM>(Cut(InGm<ND>(halves, M, N), {AscendC::GetSubBlockIdx() * M / 2, 0, M / 2, N}), forBoth);
        if (AscendC::GetSubBlockIdx() == 1) {
            Move<Te::CopyUB2GM>(InGm<ND>(whole, M, N), forOne);
        }
    };
    EXPECT_EQ(Launch(MIXED, 1, kernel), "");
    for (int index = 0; index < M * N; ++index) {
        ASSERT_EQ(whole[index], SumAt(index / N, index % N));
        ASSERT_EQ(halves[index], whole[index]);
    }
}
#endif

}  // namespace
}  // namespace cubelab::test
