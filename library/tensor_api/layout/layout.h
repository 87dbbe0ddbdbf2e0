// A layout is a function from coordinates to offsets, given by a shape and a stride of the same nesting.
#pragma once

#include "tensor_api/layout/int_tuple.h"

namespace AscendC::Te {
namespace Detail {

/// An integer that stands for a nested mode is split with the first sub-mode fastest. The last one takes what is left.
template <size_t FIRST = 0, class C, class S, class D>
TE_INLINE constexpr auto Offset(const C& coord, const S& shape, const D& stride)
{
    if constexpr (!IS_TUPLE<S>) {
        static_assert(!IS_TUPLE<C>, "the coordinate is nested more deeply than the shape");
        return Apply<Times>(coord, stride);
    } else if constexpr (FIRST == RANK<S>) {
        return _0{};
    } else if constexpr (IS_TUPLE<C>) {
        constexpr bool RANKS_AGREE = RANK<C> == RANK<S>;
        static_assert(RANKS_AGREE, "the coordinate needs one entry for each mode of the shape");
        return Apply<Plus>(Offset(Std::get<FIRST>(coord), Std::get<FIRST>(shape), Std::get<FIRST>(stride)),
                           Offset<FIRST + 1>(coord, shape, stride));
    } else if constexpr (FIRST + 1 == RANK<S>) {
        return Offset(coord, Std::get<FIRST>(shape), Std::get<FIRST>(stride));
    } else {
        const auto size = Product(Std::get<FIRST>(shape));
        return Apply<Plus>(Offset(Apply<Remainder>(coord, size), Std::get<FIRST>(shape), Std::get<FIRST>(stride)),
                           Offset<FIRST + 1>(Apply<Quotient>(coord, size), shape, stride));
    }
}

/// Combines `LEAF(extent, step)` over all the integers of a shape and its stride.
template <int64_t (*COMBINE)(int64_t, int64_t), int64_t (*LEAF)(int64_t, int64_t), class S, class D, size_t... I>
TE_INLINE constexpr auto Reduce(const S& shape, const D& stride, Std::index_sequence<I...> /*modes*/ = {})
{
    if constexpr (!IS_TUPLE<S>) {
        return Apply<LEAF>(shape, stride);
    } else if constexpr (sizeof...(I) == 0) {
        return Reduce<COMBINE, LEAF>(shape, stride, Modes<S>{});
    } else {
        return Fold<COMBINE>(Reduce<COMBINE, LEAF>(Std::get<I>(shape), Std::get<I>(stride))...);
    }
}

TE_INLINE constexpr int64_t LastOffset(int64_t extent, int64_t step) { return Excess(extent, 1) * step; }

template <size_t MODE, class S, size_t... I>
TE_INLINE constexpr auto ProductAfter(const S& shape, Std::index_sequence<I...> /*later*/)
{
    return Fold<Times>(_1{}, Product(Std::get<MODE + 1 + I>(shape))...);
}

/// Strides that leave no gaps, with the last integer of the shape fastest.
template <class S, class Step, size_t... I>
TE_INLINE constexpr auto RowMajor(const S& shape, Step step, Std::index_sequence<I...> /*modes*/ = {})
{
    if constexpr (!IS_TUPLE<S>) {
        return step;
    } else if constexpr (sizeof...(I) == 0) {
        return RowMajor(shape, step, Modes<S>{});
    } else {
        return MakeStride(
            RowMajor(Std::get<I>(shape),
                     Apply<Times>(step, ProductAfter<I>(shape, Std::make_index_sequence<RANK<S> - 1 - I>{})))...);
    }
}

}  // namespace Detail

/// `Info` is Std::tuple<Pattern, Trait> for a layout that names its pattern.
template <class ShapeType, class StrideType, class Info = Std::ignore_t>
struct Layout {
    static_assert(Detail::RANK<ShapeType> == Detail::RANK<StrideType>, "a layout needs one stride for each extent");

    static constexpr size_t depth = Detail::DEPTH<ShapeType>;
    static constexpr Std::Int<Detail::RANK<ShapeType>> rank = {};  // a number, and in asc::te a function

    TE_INLINE constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : parts_(shape, stride) {}

    TE_INLINE constexpr const Layout& layout() const { return *this; }

    template <size_t... I>
    TE_INLINE constexpr decltype(auto) Shape() const
    {
        return Detail::Pick<I...>(Std::get<0>(parts_));
    }

    template <size_t... I>
    TE_INLINE constexpr decltype(auto) Stride() const
    {
        return Detail::Pick<I...>(Std::get<1>(parts_));
    }

    /// Get<0, ...> descends into the shape, and Get<1, ...> into the stride.
    template <size_t... I>
    TE_INLINE constexpr decltype(auto) Get() const
    {
        return Detail::Descend<I...>(parts_);
    }

    template <class CoordType>
    TE_INLINE constexpr auto operator()(const CoordType& coord) const
    {
        return Detail::Offset(coord, Shape(), Stride());
    }

    template <size_t... I>
    TE_INLINE constexpr auto Rank() const
    {
        return Std::Int<Detail::RANK<Std::remove_cvref_t<decltype(Shape<I...>())>>>{};
    }

    /// The number of coordinates.
    template <size_t... I>
    TE_INLINE constexpr auto Size() const
    {
        return Detail::Product(Shape<I...>());
    }

    /// The elements to allocate, gaps included: the largest extent times its step.
    template <size_t... I>
    TE_INLINE constexpr auto Capacity() const
    {
        return Detail::Reduce<Detail::Greatest, Detail::Times>(Shape<I...>(), Stride<I...>());
    }

    // clang-format off
    // NOLINTBEGIN(readability-identifier-naming): the spelling of asc::te
    static constexpr size_t rank_size = rank;
    template <size_t... I> TE_INLINE constexpr decltype(auto) shape() const { return Shape<I...>(); }
    template <size_t... I> TE_INLINE constexpr decltype(auto) stride() const { return Stride<I...>(); }
    template <size_t... I> TE_INLINE constexpr decltype(auto) get() const { return Get<I...>(); }
    template <size_t... I> TE_INLINE constexpr auto size() const { return Size<I...>(); }
    template <size_t... I> TE_INLINE constexpr auto capacity() const { return Capacity<I...>(); }
    // NOLINTEND(readability-identifier-naming)
    // clang-format on

private:
    Std::tuple<ShapeType, StrideType> parts_;
};

template <class T>
inline constexpr bool IsLayoutV = false;
template <class S, class D, class Info>
inline constexpr bool IsLayoutV<Layout<S, D, Info>> = true;
template <class T>
inline constexpr bool IsLayoutV<const T> = IsLayoutV<T>;

template <class S, class D>
TE_INLINE constexpr Layout<S, D> MakeLayout(const S& shape, const D& stride)
{
    return {shape, stride};
}

/// Row-major, without gaps.
template <class S>
TE_INLINE constexpr auto MakeLayout(const S& shape)
{
    return MakeLayout(shape, Detail::RowMajor(shape, _1{}));
}

template <class C, class S, class D>
TE_INLINE constexpr auto Crd2Idx(const C& coord, const S& shape, const D& stride)
{
    return Detail::Offset(coord, shape, stride);
}

template <class C, class S, class D, class Info>
TE_INLINE constexpr auto Crd2Idx(const C& coord, const Layout<S, D, Info>& layout)
{
    return layout(coord);
}

template <size_t... I, class S, class D, class Info>
TE_INLINE constexpr auto GetShape(const Layout<S, D, Info>& layout)
{
    return layout.template Shape<I...>();
}

template <size_t... I, class S, class D, class Info>
TE_INLINE constexpr auto GetStride(const Layout<S, D, Info>& layout)
{
    return layout.template Stride<I...>();
}

/// The layout of one nested mode, found by a path of indices.
template <size_t... I, class S, class D, class Info>
TE_INLINE constexpr auto Get(const Layout<S, D, Info>& layout)
{
    return MakeLayout(layout.template Get<0, I...>(), layout.template Get<1, I...>());
}

/// The layout of some modes of the top level.
template <size_t... I, class S, class D, class Info>
TE_INLINE constexpr auto Select(const Layout<S, D, Info>& layout)
{
    return MakeLayout(MakeShape(layout.template Shape<I>()...), MakeStride(layout.template Stride<I>()...));
}

template <size_t... I, class S, class D, class Info>
TE_INLINE constexpr auto Rank(const Layout<S, D, Info>& layout)
{
    return layout.template Rank<I...>();
}

template <size_t... I, class S, class D, class Info>
TE_INLINE constexpr auto Size(const Layout<S, D, Info>& layout)
{
    return layout.template Size<I...>();
}

template <size_t... I, class S, class D, class Info>
TE_INLINE constexpr auto Capacity(const Layout<S, D, Info>& layout)
{
    return layout.template Capacity<I...>();
}

/// One more than the largest offset.
template <size_t... I, class S, class D, class Info>
TE_INLINE constexpr auto Cosize(const Layout<S, D, Info>& layout)
{
    return Detail::Apply<Detail::Plus>(
        Detail::Reduce<Detail::Plus, Detail::LastOffset>(GetShape<I...>(layout), GetStride<I...>(layout)), _1{});
}

template <size_t... I, class S, class D, class Info>
TE_INLINE constexpr auto Coshape(const Layout<S, D, Info>& layout)
{
    return Cosize<I...>(layout);
}

}  // namespace AscendC::Te
