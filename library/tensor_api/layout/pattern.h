// A pattern is a tag that says what kind of matrix a layout is. Copies are routed by the patterns of their operands.
#pragma once

#include "tensor_api/layout/layout.h"

namespace AscendC::Te {

struct DefaultPtn {};
// Row-major and column-major. The Ext forms have the nesting of the fractal patterns, with fractals of 1 x 1.
struct NDLayoutPtn {};
struct DNLayoutPtn {};
struct NDExtLayoutPtn {};
struct DNExtLayoutPtn {};
// Fractals. The first letter is their order, the second the order inside one: Z along rows, N down columns.
struct NZLayoutPtn {};
struct ZNLayoutPtn {};
struct ZZLayoutPtn {};
struct NNLayoutPtn {};
// MX scales in GM. Two that are neighbours along K always stay together.
struct ScaleANDLayoutPtn {};
struct ScaleADNLayoutPtn {};
struct ScaleBNDLayoutPtn {};
struct ScaleBDNLayoutPtn {};
// Images.
struct NCHWLayoutPtn {};
struct NHWCLayoutPtn {};
struct NC1HWC0LayoutPtn {};

/// The elements in a row of a fractal.
template <class T>
inline constexpr size_t C0_ELEMENT =
    Detail::IS_MX_SCALE<Std::remove_cv_t<T>> ? MX_SCALE_K0 : 8 * Detail::BLOCK_BYTES / Detail::BITS<T>;

/// All that a trait holds is C0. The tensor's element type comes from its pointer.
template <class T, class C0>
struct LayoutTrait {
    using type = T;
    static constexpr auto C0_ELEMENT = Std::Int<C0::value>{};
};

template <class T = uint16_t, size_t C0 = C0_ELEMENT<T>>
struct LayoutTraitDefault : LayoutTrait<T, Std::Int<C0>> {};
template <class T = fp8_e8m0_t>
struct LayoutTraitScale : LayoutTraitDefault<T, C0_ELEMENT<fp8_e8m0_t>> {};
template <class T = fp4x2_e2m1_t>
struct LayoutTraitFP4 : LayoutTraitDefault<T, C0_ELEMENT<fp4x2_e2m1_t>> {};

namespace Detail {

/// C0 from an element type, a Std::Int or a trait.
template <class T, class = void>
inline constexpr size_t C0_FROM = C0_ELEMENT<T>;
template <class T, T VALUE>
inline constexpr size_t C0_FROM<Std::integral_constant<T, VALUE>> = VALUE;
template <class T>
inline constexpr size_t C0_FROM<T, decltype(void(T::C0_ELEMENT))> = T::C0_ELEMENT;

template <class Pattern, size_t C0>
using InfoOf = Std::tuple<Pattern, LayoutTrait<Std::ignore_t, Std::Int<C0>>>;

template <class Pattern>
inline constexpr bool IS_IMAGE = Std::is_one_of_v<Pattern, NCHWLayoutPtn, NHWCLayoutPtn, NC1HWC0LayoutPtn>;

/// A batch of matrices has the shape (count, matrix).
template <class S>
inline constexpr bool IS_BATCH = false;
template <class Count, class... Matrix>
inline constexpr bool IS_BATCH<Shape<Count, Shape<Matrix...>>> = !IS_TUPLE<Count>;

template <class S, class D, class Info>
TE_INLINE constexpr auto MatrixOf(const Layout<S, D, Info>& layout)
{
    if constexpr (IS_BATCH<S>) {
        return Layout<ModeType<1, S>, ModeType<1, D>, Info>(GetShape<1>(layout), GetStride<1>(layout));
    } else {
        return layout;
    }
}

/// The pattern that the static parts of a shape and a stride imply, if any.
template <class S, class D>
struct ImpliedPattern {
    using type = Std::ignore_t;
};

template <class R, class C, class DR, class DC>
struct ImpliedPattern<Shape<R, C>, Stride<DR, DC>> {
    using Flat = Std::conditional_t<Std::is_same_v<DC, _1>, NDLayoutPtn,
                                    Std::conditional_t<Std::is_same_v<DR, _1>, DNLayoutPtn, Std::ignore_t>>;
    using type = Std::conditional_t<IS_TUPLE<C>, typename ImpliedPattern<C, DC>::type, Flat>;
};

template <class R0, class R1, class C0, class C1, class DR0, class DR1, class DC0, class DC1>
struct ImpliedPattern<Shape<Shape<R0, R1>, Shape<C0, C1>>, Stride<Stride<DR0, DR1>, Stride<DC0, DC1>>> {
    template <class A, class B, class X, class Y>
    static constexpr bool ARE = Std::is_same_v<A, X> && Std::is_same_v<B, Y>;

    TE_INLINE static constexpr auto Choose()
    {
        if constexpr (ARE<R0, C0, _1, _1> && Std::is_same_v<DC1, _1>) {
            return NDExtLayoutPtn{};
        } else if constexpr (ARE<R0, C0, _1, _1> && Std::is_same_v<DR1, _1>) {
            return DNExtLayoutPtn{};
        } else if constexpr (IS_STATIC<C0> && ARE<R0, DC0, _16, _1> && Std::is_same_v<DR0, C0>) {
            using Fractal = decltype(Apply<Times>(R0{}, C0{}));
            return Std::conditional_t<Std::is_same_v<DR1, Fractal>, NZLayoutPtn,
                                      Std::conditional_t<Std::is_same_v<DC1, Fractal>, ZZLayoutPtn, Std::ignore_t>>{};
        } else if constexpr (IS_STATIC<R0> && ARE<C0, DR0, _16, _1> && Std::is_same_v<DC0, R0>) {
            using Fractal = decltype(Apply<Times>(R0{}, C0{}));
            return Std::conditional_t<Std::is_same_v<DC1, Fractal>, ZNLayoutPtn,
                                      Std::conditional_t<Std::is_same_v<DR1, Fractal>, NNLayoutPtn, Std::ignore_t>>{};
        } else {
            return Std::ignore_t{};
        }
    }
    using type = decltype(Choose());
};

/// For a layout or a tensor.
template <class T>
struct PatternOf : PatternOf<typename T::layoutType> {};
template <class S, class D>
struct PatternOf<Layout<S, D, Std::ignore_t>> : ImpliedPattern<S, D> {};
template <class S, class D, class Pattern, class Trait>
struct PatternOf<Layout<S, D, Std::tuple<Pattern, Trait>>> {
    using type = Pattern;
};

}  // namespace Detail

/// Std::ignore_t for a layout that neither names nor implies a pattern.
template <class T>
using GetLayoutPattern = typename Detail::PatternOf<Std::remove_cvref_t<T>>::type;

template <class T, class Pattern>
inline constexpr bool IsSatisfiedPtnFormatV = Std::is_same_v<GetLayoutPattern<T>, Pattern>;

template <class Pattern, class Trait, class S, class D>
TE_INLINE constexpr Layout<S, D, Detail::InfoOf<Pattern, Detail::C0_FROM<Trait>>> MakePatternLayout(const S& shape,
                                                                                                    const D& stride)
{
    return {shape, stride};
}

struct AttrInfo {
    struct Shape {};
    struct Stride {};
    struct Row {};
    struct Column {};
};

/// One integer of a matrix's layout. LEVEL is 0 inside a fractal and 1 between fractals; ND and DN take none.
template <class Part, class Axis, size_t... LEVEL, class S, class D, class Info>
TE_INLINE constexpr auto GetElement(const Layout<S, D, Info>& layout)
{
    constexpr size_t PART = Std::is_same_v<Part, AttrInfo::Shape> ? 0 : 1;
    constexpr size_t AXIS = Std::is_same_v<Axis, AttrInfo::Row> ? 0 : 1;
    return Detail::MatrixOf(layout).template Get<PART, AXIS, LEVEL...>();
}

/// For fractal patterns these count whole fractals.
template <class S, class D, class Info>
TE_INLINE constexpr auto GetTotalRowShape(const Layout<S, D, Info>& layout)
{
    return Size<0>(Detail::MatrixOf(layout));
}

template <class S, class D, class Info>
TE_INLINE constexpr auto GetTotalColumnShape(const Layout<S, D, Info>& layout)
{
    return Size<1>(Detail::MatrixOf(layout));
}

}  // namespace AscendC::Te
