// Layouts of parts. A part keeps its parent's strides and pattern, so it can be cut along any axes, in any order.
#pragma once

#include "tensor_api/layout/pattern.h"

namespace AscendC::Te {

/// In the pattern of a Squeeze, a mode to keep.
struct KeepMark {};
inline constexpr KeepMark _ = {};

namespace Detail {

/// Asks for all that lies after a coordinate.
struct ToTheEnd {};

template <size_t MODE, class Wanted>
TE_INLINE constexpr auto WantedOf(const Wanted& wanted)
{
    if constexpr (Std::is_same_v<Wanted, ToTheEnd>) {
        return wanted;
    } else {
        return Std::get<MODE>(wanted);
    }
}

/// The shape of the part at `coord`, cut off at the parent's end. A mode (inside, between) keeps whole fractals.
template <class S, class C, class Wanted, size_t... I>
TE_INLINE constexpr auto PartShape(const S& shape, const C& coord, const Wanted& wanted,
                                   Std::index_sequence<I...> /*modes*/ = {})
{
    if constexpr (IS_TUPLE<C> && sizeof...(I) == 0) {
        static_assert(RANK<C> == RANK<S> && (RANK<Wanted> == RANK<S> || Std::is_same_v<Wanted, ToTheEnd>),
                      "Slice takes (row, column), or (batch, (row, column)) for a batch, as coordinate and as shape");
        return PartShape(shape, coord, wanted, Modes<S>{});
    } else if constexpr (IS_TUPLE<C>) {
        return MakeShape(PartShape(Std::get<I>(shape), Std::get<I>(coord), WantedOf<I>(wanted))...);
    } else if constexpr (Std::is_same_v<Wanted, ToTheEnd>) {
        return PartShape(shape, coord, Product(shape));
    } else {
        const auto extent = Apply<Least>(Product(wanted), Apply<Excess>(Product(shape), coord));
        if constexpr (IS_TUPLE<S>) {
            static_assert(RANK<S> == 2, "to slice this mode, nest the coordinate as the shape is nested");
            return MakeShape(Std::get<0>(shape), Apply<DivideUp>(extent, Product(Std::get<0>(shape))));
        } else {
            return extent;
        }
    }
}

/// Whether strides can describe a part that starts here. They cannot when it starts inside a fractal, unless the
/// next fractal along that axis follows without a jump.
template <class S, class D, class C, size_t... I>
TE_INLINE constexpr bool CanStartAt(const S& shape, const D& stride, const C& coord,
                                    Std::index_sequence<I...> /*modes*/ = {})
{
    if constexpr (IS_TUPLE<C> && sizeof...(I) == 0) {
        return CanStartAt(shape, stride, coord, Modes<S>{});
    } else if constexpr (IS_TUPLE<C>) {
        return (CanStartAt(Std::get<I>(shape), Std::get<I>(stride), Std::get<I>(coord)) && ...);
    } else if constexpr (DEPTH<S> == 1) {
        const int64_t inside = Std::get<0>(shape);
        return Remainder(coord, inside) == 0 || static_cast<int64_t>(coord) >= static_cast<int64_t>(Product(shape)) ||
               Times(inside, Std::get<0>(stride)) == static_cast<int64_t>(Std::get<1>(stride));
    } else {
        return true;
    }
}

template <class C, size_t... I>
TE_INLINE constexpr bool HasNegative(const C& coord, Std::index_sequence<I...> /*modes*/ = {})
{
    if constexpr (IS_TUPLE<C> && sizeof...(I) == 0) {
        return HasNegative(coord, Modes<C>{});
    } else if constexpr (IS_TUPLE<C>) {
        return (HasNegative(Std::get<I>(coord)) || ...);
    } else {
        return static_cast<int64_t>(coord) < 0;
    }
}

template <class... As, class... Bs, size_t... I, size_t... J>
TE_INLINE constexpr Std::tuple<As..., Bs...> Join(const Std::tuple<As...>& a, const Std::tuple<Bs...>& b,
                                                  Std::index_sequence<I...> /*ofA*/, Std::index_sequence<J...> /*ofB*/)
{
    return {Std::get<I>(a)..., Std::get<J>(b)...};
}

/// `value`, which is nested as the shape S is, without the modes that Marks marks with _1.
template <class S, class Marks, size_t FIRST = 0, class T>
TE_INLINE constexpr auto Unmarked(const T& value)
{
    if constexpr (!IS_TUPLE<Marks>) {
        return value;
    } else if constexpr (FIRST == RANK<S>) {
        return Std::tuple<>{};
    } else {
        using Extent = ModeType<FIRST, S>;
        using Mark = ModeType<FIRST, Marks>;
        const auto rest = Unmarked<S, Marks, FIRST + 1>(value);
        if constexpr (Std::is_same_v<Mark, _1> &&
                      (Std::is_same_v<Extent, _1> || (Std::is_integral_v<Extent> && !IS_STATIC<Extent>))) {
            return rest;
        } else {
            return Join(MakeShape(Unmarked<Extent, Mark>(Std::get<FIRST>(value))), rest, Std::index_sequence<0>{},
                        Modes<Std::remove_cv_t<decltype(rest)>>{});
        }
    }
}

/// ((m, n)) becomes (m, n).
template <class T>
TE_INLINE constexpr auto Unwrapped(const T& tuple)
{
    if constexpr (RANK<T> == 1 && DEPTH<T> > 1) {
        return Std::get<0>(tuple);
    } else {
        return tuple;
    }
}

template <size_t MODE, size_t... MARKED>
using MarkOf = Std::conditional_t<((MODE == MARKED) || ...), _1, KeepMark>;

template <size_t... MARKED, size_t... I>
TE_INLINE constexpr Std::tuple<MarkOf<I, MARKED...>...> MarksAt(Std::index_sequence<I...> /*modes*/)
{
    return {};
}

}  // namespace Detail

/// part(c) + layout(coord) == layout(coord + c). `wanted` is a shape, or a layout whose shape is taken.
template <class C, class S, class D, class Info, class Wanted>
TE_INLINE constexpr auto MakeSliceLayout(const C& coord, const Layout<S, D, Info>& layout, const Wanted& wanted)
{
    if constexpr (IsLayoutV<Wanted>) {
        return MakeSliceLayout(coord, layout, wanted.Shape());
    } else {
        TE_EXPECT(!Detail::HasNegative(coord), NotNegative);
        auto shape = Detail::PartShape(layout.Shape(), coord, wanted);
        return Layout<decltype(shape), D, Info>(shape, layout.Stride());
    }
}

/// Drops the modes of extent 1 that `marks` marks with _1. A run-time extent is taken to be 1.
template <size_t... NONE, class S, class D, class Info, class Marks>
TE_INLINE constexpr auto Squeeze(const Layout<S, D, Info>& layout, const Marks& /*marks*/)
{
    auto shape = Detail::Unwrapped(Detail::Unmarked<S, Marks>(layout.Shape()));
    auto stride = Detail::Unwrapped(Detail::Unmarked<S, Marks>(layout.Stride()));
    TE_EXPECT(static_cast<int64_t>(Detail::Product(shape)) == static_cast<int64_t>(Detail::Product(layout.Shape())),
              SqueezesOnes);
    return Layout<decltype(shape), decltype(stride), Info>(shape, stride);
}

template <size_t... MODES, class S, class D, class Info>
TE_INLINE constexpr auto Squeeze(const Layout<S, D, Info>& layout)
{
    static_assert(sizeof...(MODES) > 0 && ((MODES < Detail::RANK<S>) && ...), "name modes of the shape: Squeeze<0>(x)");
    return Squeeze(layout, Detail::MarksAt<MODES...>(Detail::Modes<S>{}));
}

}  // namespace AscendC::Te
