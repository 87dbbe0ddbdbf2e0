// The layout algebra: its laws on random layouts, and the patterns against their definitions.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "tests/tensor_api/matrix.h"

namespace cubelab::test {
namespace {

using namespace Te;
using AscendC::Std::Int;
using std::is_same_v;

int64_t Pick(int64_t low, int64_t high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }

auto RandomLayout()
{
    return MakeLayout(MakeShape(MakeShape(Pick(1, 4), Pick(1, 4)), Pick(1, 4), MakeShape(_2{}, Pick(1, 4))),
                      MakeStride(MakeStride(Pick(0, 50), _3{}), Pick(0, 50), MakeStride(Pick(0, 50), Pick(0, 50))));
}

RC_GTEST_PROP(Layout, IsTheSumOfItsModesWhateverTheFormOfTheCoordinate, ())
{
    const auto layout = RandomLayout();
    const auto [a, b, c, d, e] =
        std::array{Pick(0, Get<0, 0>(layout.Shape()) - 1), Pick(0, Get<0, 1>(layout.Shape()) - 1),
                   Pick(0, layout.Shape<1>() - 1), Pick(0, 1), Pick(0, Get<2, 1>(layout.Shape()) - 1)};
    const int64_t expected = a * layout.Get<1, 0, 0>() + b * 3 + c * layout.Stride<1>() + d * layout.Get<1, 2, 0>() +
                             e * layout.Get<1, 2, 1>();
    const int64_t first = a + b * Get<0, 0>(layout.Shape());
    const int64_t last = d + e * 2;
    RC_ASSERT(layout(MakeCoord(MakeCoord(a, b), c, MakeCoord(d, e))) == expected);
    RC_ASSERT(layout(MakeCoord(first, c, last)) == expected);
    RC_ASSERT(layout(first + Size<0>(layout) * (c + Size<1>(layout) * last)) == expected);
    RC_ASSERT(Get<0>(layout)(first) + (Select<1, 2>(layout)(MakeCoord(c, last))) == expected);
}

RC_GTEST_PROP(Layout, CosizeIsOnePastTheLargestOffset, ())
{
    const auto layout = RandomLayout();
    int64_t largest = 0;
    for (int64_t index = 0; index < Size(layout); ++index) {
        largest = std::max(largest, layout(index));
    }
    RC_ASSERT(Cosize(layout) == largest + 1);
}

RC_GTEST_PROP(Layout, OfAShapeAloneIsOneToOneWithoutGaps, ())
{
    const auto layout = MakeLayout(RandomLayout().Shape());
    std::set<int64_t> offsets;
    for (int64_t index = 0; index < Size(layout); ++index) {
        offsets.insert(layout(index));
    }
    RC_ASSERT(std::ssize(offsets) == Size(layout));
    RC_ASSERT(Cosize(layout) == Size(layout));
    RC_ASSERT(Capacity(layout) == Size(layout));
}

TEST(Layout, HasTheValuesOfTheReference)
{
    constexpr auto gaps = MakeLayout(MakeShape(10, 20), MakeStride(1, 100));
    static_assert(Size(gaps) == 200 && Capacity(gaps) == 2000 && Coshape(gaps) == 1910 && Cosize<1>(gaps) == 1901);
    static_assert(Rank(gaps) == 2 && Rank<0>(gaps) == 1 && gaps.depth == 1);
    constexpr auto three = MakeLayout(MakeShape(10, 20, 30), MakeStride(1, 10, 200));
    static_assert(Capacity<0, 1>(three) == 200 && Get<1>(GetStride<0, 2>(three)) == 200);
    static_assert(GetStride<0>(MakeLayout(MakeShape(8, 16, 32))) == 512);
    static_assert(Te::Layout(MakeShape(4, 2), MakeStride(4, 1))(MakeCoord(1, 1)) == 5);
    EXPECT_EQ(Crd2Idx(MakeCoord(2, 3), MakeShape(8, 16), MakeStride(16, 1)), 35);
}

TEST(Layout, StaysStaticAndNeverWraps)
{
    constexpr auto fixed = MakeFrameLayout<NZ, half>(Int<40>{}, Int<20>{});
    static_assert(is_same_v<decltype(Size(fixed)), Int<48 * 32>>);
    static_assert(is_same_v<decltype(fixed(MakeCoord(Int<17>{}, _16{}))), Int<48 * 16 + 17 * 16>>);
    static_assert(is_same_v<decltype(MakeFrameLayout<NZ>(1U, 1)), decltype(MakeFrameLayout<NZ>(1L, uint16_t{1}))>);
    EXPECT_EQ(MakeFrameLayout<ND>(100000U, 100000U)(MakeCoord(99999U, 5)), 9999900005);
    EXPECT_EQ(MakeLayout(MakeShape(100000, 100000))(MakeCoord(99999, 5)), 9999900005);
}

template <class Pattern, class T>
void CheckFrame(Storage storage, int64_t c0)
{
    const Frame frame = {storage, Pick(1, 200), Pick(1, 200), c0};
    const int64_t row = Pick(0, frame.rows - 1);
    const int64_t column = Pick(0, frame.columns - 1);
    const auto layout = FrameLayoutFormat<Pattern, LayoutTraitDefault<T>>{}(frame.rows, frame.columns);
    RC_ASSERT(layout(MakeCoord(row, column)) == frame.At(row, column));
    RC_ASSERT(Capacity(layout) == frame.Elements());
    const auto batch = MakeFrameLayout<Pattern, T>(3, frame.rows, frame.columns);
    RC_ASSERT(batch(MakeCoord(2, MakeCoord(row, column))) == 2 * frame.Elements() + frame.At(row, column));

    // A part of a part, each cut along both axes, still finds the parent's elements.
    const int64_t rowStep = storage == Storage::Zn ? c0 : 1;
    const int64_t columnStep = storage == Storage::Nz ? c0 : 1;
    const auto outer = MakeCoord(Pick(0, row / rowStep) * rowStep, Pick(0, column / columnStep) * columnStep);
    const auto inner = MakeCoord(Pick(0, (row - Get<0>(outer)) / rowStep) * rowStep,
                                 Pick(0, (column - Get<1>(outer)) / columnStep) * columnStep);
    const auto part = MakeSliceLayout(outer, layout, MakeShape(500, 500));
    const auto smaller = MakeSliceLayout(inner, part, MakeShape(500, 500));
    const auto rest = MakeCoord(row - Get<0>(outer) - Get<0>(inner), column - Get<1>(outer) - Get<1>(inner));
    RC_ASSERT(layout(outer) + part(inner) + smaller(rest) == frame.At(row, column));
    RC_ASSERT(Get<0>(rest) < GetTotalRowShape(smaller) && Get<1>(rest) < GetTotalColumnShape(smaller));
    RC_ASSERT(GetTotalRowShape(part) <= GetTotalRowShape(layout));
    static_assert(IsSatisfiedPtnFormatV<decltype(smaller), Pattern>);
}

RC_GTEST_PROP(Patterns, OfMatricesAndTheirSlicesMatchTheDefinitions, ())
{
    CheckFrame<NDLayoutPtn, half>(Storage::Nd, 1);
    CheckFrame<DNLayoutPtn, half>(Storage::Dn, 1);
    CheckFrame<ND, half>(Storage::Nd, 1);
    CheckFrame<DN, half>(Storage::Dn, 1);
    CheckFrame<NZ, float>(Storage::Nz, 8);
    CheckFrame<NZ, fp4x2_e1m2_t>(Storage::Nz, 64);
    CheckFrame<ZN, int8_t>(Storage::Zn, 32);
}

RC_GTEST_PROP(Patterns, OfScalesKeepPairsTogether, ())
{
    const int64_t lines = Pick(1, 70);
    const int64_t depth = 2 * Pick(1, 9);
    const int64_t x = Pick(0, lines - 1);
    const int64_t k = Pick(0, depth - 1);
    const int64_t byLine = x * depth + k;
    const int64_t byPair = (k / 2 * lines + x) * 2 + k % 2;
    const int64_t byFractal = ((x / 16 * depth / 2 + k / 2) * 16 + x % 16) * 2 + k % 2;
    RC_ASSERT(MakeFrameLayout<ScaleANDLayoutPtn>(lines, depth)(MakeCoord(x, k)) == byLine);
    RC_ASSERT(MakeFrameLayout<ScaleBDNLayoutPtn>(depth, lines)(MakeCoord(k, x)) == byLine);
    RC_ASSERT(MakeFrameLayout<ScaleADNLayoutPtn>(lines, depth)(MakeCoord(x, k)) == byPair);
    RC_ASSERT(MakeFrameLayout<ScaleBNDLayoutPtn>(depth, lines)(MakeCoord(k, x)) == byPair);
    RC_ASSERT((MakeFrameLayout<ZZLayoutPtn, LayoutTraitScale>(lines, depth)(MakeCoord(x, k))) == byFractal);
    RC_ASSERT(MakeFrameLayout<NNLayoutPtn>(depth, lines)(MakeCoord(k, x)) == byFractal);
}

template <class Trait>
constexpr size_t C0_OF = GetElement<AttrInfo::Shape, AttrInfo::Column, 0>(MakeFrameLayout<NZ, Trait>(1, 1));

struct OwnTrait {
    static constexpr auto C0_ELEMENT = _4{};
};

TEST(Patterns, TakeC0FromATypeANumberOrATrait)
{
    EXPECT_THAT((std::array{C0_OF<half>, C0_OF<bfloat16_t>, C0_OF<float>, C0_OF<int8_t>, C0_OF<fp8_e4m3fn_t>,
                            C0_OF<fp4x2_e2m1_t>, C0_OF<AscendC::int4b_t>, C0_OF<fp8_e8m0_t>}),
                testing::ElementsAre(16, 16, 8, 32, 32, 64, 64, 2));
    EXPECT_THAT(
        (std::array{C0_OF<LayoutTraitDefault<>>, C0_OF<LayoutTraitDefault<fp4x2_e1m2_t>>, C0_OF<_32>,
                    C0_OF<LayoutTraitFP4<>>, C0_OF<LayoutTraitScale<>>, C0_OF<LayoutTrait<half, _8>>, C0_OF<OwnTrait>}),
        testing::ElementsAre(16, 64, 32, 64, 2, 8, 4));
    static_assert(is_same_v<decltype(MakeFrameLayout<NZ, 16>(1, 1)), decltype(MakeFrameLayout<NZ, half>(1, 1))>);
}

template <class Pattern>
constexpr bool IsImplied()
{
    constexpr auto frame = MakeFrameLayout<Pattern>(40, 50);
    return IsSatisfiedPtnFormatV<decltype(MakeLayout(frame.Shape(), frame.Stride())), Pattern>;
}

TEST(Patterns, FollowFromTheStaticPartsOfALayout)
{
    EXPECT_TRUE(IsImplied<NDLayoutPtn>() && IsImplied<DNLayoutPtn>() && IsImplied<ND>() && IsImplied<DN>());
    EXPECT_TRUE(IsImplied<NZ>() && IsImplied<ZN>() && IsImplied<ZZLayoutPtn>() && IsImplied<NNLayoutPtn>());
    using Unknown = GetLayoutPattern<decltype(MakeLayout(MakeShape(16, 16), MakeStride(16, 1)))>;
    static_assert(is_same_v<Unknown, AscendC::Std::ignore_t>);
}

TEST(Tensor, SlicesAreCutOffAtTheEndAndShareTheParentsElements)
{
    std::vector<int> values(2 * 10 * 20);
    auto batch = MakeTensor(MakeMemPtr(values.data()), MakeFrameLayout<ND>(2, 10, 20));
    batch.SetL2CacheHint(Te::CacheMode::CACHE_MODE_DISABLE);
    const auto matrix = Squeeze<0>(batch.Slice(MakeCoord(1, MakeCoord(0, 0)), MakeShape(1, MakeShape(10, 20))));
    const auto part = Slice(matrix, MakeCoord(7, 4), MakeLayout(MakeShape(8, 8)));
    EXPECT_EQ(&part[MakeCoord(1, 2)], &values[200 + 8 * 20 + 6]);
    EXPECT_EQ(part.Size(), 3 * 8);
    EXPECT_EQ(matrix(7, 4).Size(), 3 * 16);
    EXPECT_EQ(matrix(12, 0).Size(), 0);
    EXPECT_EQ(part.Engine().GetCacheMode(), 4);
    static_assert(is_same_v<GetMemLocation<decltype(part)>, Location::GM>);

    constexpr auto ones = MakeLayout(MakeShape(_1{}, _4{}, _1{}), MakeStride(_4{}, _2{}, _1{}));
    static_assert(is_same_v<decltype(Squeeze<0, 1, 2>(ones)), Te::Layout<Shape<_4>, Stride<_2>>>);
    static_assert(decltype(Squeeze(ones, MakeCoord(_1{}, _, _)))::rank == 2);
}

TEST(Tensor, PointersKnowTheirMemoryAndCountNibbles)
{
    const auto l0b = MakeMemPtr((__cb__ fp4x2_e2m1_t*)uint64_t{512});
    static_assert(is_same_v<decltype(l0b)::ptrPattern, Location::L0B>);
    static_assert(is_same_v<decltype(l0b)::elementType, __cb__ fp4x2_e2m1_t>);
    EXPECT_EQ((uint64_t)(l0b + 128).Get(), 512U + 64);
    EXPECT_EQ((uint64_t)(MakeMemPtr<Location::L1, float>(64) + 2).Get(), 72U);
}

}  // namespace
}  // namespace cubelab::test
