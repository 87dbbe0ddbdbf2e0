// Shapes, strides and coordinates: nested tuples of integers, each known at compile time (Std::Int) or at run time.
//
// The arithmetic here is static when its operands are, and otherwise int64_t whatever their types. So no offset wraps
// at 32 bits, and layouts made from different kinds of integer share one type.
#pragma once

#include "tensor_api/target.h"

namespace AscendC::Te {

using _0 = Std::Int<0>;
using _1 = Std::Int<1>;
using _2 = Std::Int<2>;
using _3 = Std::Int<3>;
using _4 = Std::Int<4>;
using _5 = Std::Int<5>;
using _6 = Std::Int<6>;
using _7 = Std::Int<7>;
using _8 = Std::Int<8>;
using _16 = Std::Int<16>;
using _32 = Std::Int<32>;
using _64 = Std::Int<64>;
using _128 = Std::Int<128>;
using _256 = Std::Int<256>;
using _512 = Std::Int<512>;
using _1024 = Std::Int<1024>;
using _2048 = Std::Int<2048>;
using _4096 = Std::Int<4096>;

using AscendC::Coord;
using AscendC::MakeCoord;
using AscendC::MakeShape;
using AscendC::MakeStride;
using AscendC::Shape;
using AscendC::Stride;

template <class... Ts>
TE_INLINE constexpr Std::tuple<Ts...> MakeTile(const Ts&... extents)
{
    return {extents...};
}

namespace Detail {

template <class T>
inline constexpr bool IS_STATIC = false;
template <class T, T VALUE>
inline constexpr bool IS_STATIC<Std::integral_constant<T, VALUE>> = true;

template <class T>
inline constexpr bool IS_TUPLE = false;
template <class... Ts>
inline constexpr bool IS_TUPLE<Std::tuple<Ts...>> = true;

template <class T>
inline constexpr size_t RANK = 1;
template <class... Ts>
inline constexpr size_t RANK<Std::tuple<Ts...>> = sizeof...(Ts);

template <class T>
using Modes = Std::make_index_sequence<RANK<T>>;

template <size_t INDEX, class T>
using ModeType = typename Std::tuple_element<INDEX, T>::type;

TE_INLINE constexpr int64_t Least(int64_t a, int64_t b) { return b < a ? b : a; }
TE_INLINE constexpr int64_t Greatest(int64_t a, int64_t b) { return a < b ? b : a; }
TE_INLINE constexpr int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }
TE_INLINE constexpr int64_t RoundUp(int64_t a, int64_t b) { return DivideUp(a, b) * b; }
TE_INLINE constexpr int64_t Plus(int64_t a, int64_t b) { return a + b; }
TE_INLINE constexpr int64_t Times(int64_t a, int64_t b) { return a * b; }
TE_INLINE constexpr int64_t Quotient(int64_t a, int64_t b) { return a / b; }
TE_INLINE constexpr int64_t Remainder(int64_t a, int64_t b) { return a % b; }
TE_INLINE constexpr int64_t Excess(int64_t a, int64_t b) { return Greatest(a - b, 0); }

template <int64_t (*OPERATION)(int64_t, int64_t), class A, class B>
TE_INLINE constexpr auto Apply(A a, B b)
{
    if constexpr (IS_STATIC<A> && IS_STATIC<B>) {
        return Std::Int<OPERATION(A::value, B::value)>{};
    } else {
        return OPERATION(static_cast<int64_t>(a), static_cast<int64_t>(b));
    }
}

template <class T>
using Widened = Std::conditional_t<IS_STATIC<T>, T, int64_t>;

template <int64_t (*OPERATION)(int64_t, int64_t), class First, class... Rest>
TE_INLINE constexpr auto Fold(First first, Rest... rest)
{
    if constexpr (sizeof...(Rest) == 0) {
        return static_cast<Widened<First>>(first);
    } else {
        return Apply<OPERATION>(first, Fold<OPERATION>(rest...));
    }
}

template <class T>
inline constexpr size_t DEPTH = 0;
template <class... Ts>
inline constexpr size_t DEPTH<Std::tuple<Ts...>> = 1 + Fold<Greatest>(DEPTH<Ts>...);

/// The product of all the integers.
template <class T, size_t... I>
TE_INLINE constexpr auto Product(const T& shape, Std::index_sequence<I...> /*modes*/ = {})
{
    if constexpr (!IS_TUPLE<T>) {
        return static_cast<Widened<T>>(shape);
    } else if constexpr (sizeof...(I) == 0) {
        return Product(shape, Modes<T>{});
    } else {
        return Fold<Times>(Product(Std::get<I>(shape))...);
    }
}

/// Follows a path of indices into a nested tuple.
template <class T>
TE_INLINE constexpr T& Descend(T& value)
{
    return value;  // NOLINT(bugprone-return-const-ref-from-parameter): as std::get does
}

template <size_t FIRST, size_t... REST, class T>
TE_INLINE constexpr auto& Descend(T& tuple)
{
    constexpr bool IS_MODE = FIRST < RANK<Std::remove_cv_t<T>>;
    static_assert(IS_MODE, "the index names no mode of this shape");
    return Descend<REST...>(Std::get<(IS_MODE ? FIRST : 0)>(tuple));
}

/// The named modes of the top level: all for no index, the mode itself for one, a tuple for more.
template <size_t... I, class T>
TE_INLINE constexpr decltype(auto) Pick(T& tuple)
{
    if constexpr (sizeof...(I) <= 1) {
        return Descend<I...>(tuple);
    } else {
        return MakeShape(Std::get<I>(tuple)...);
    }
}

}  // namespace Detail

template <class T>
inline constexpr size_t NestingDepthV = Detail::DEPTH<T>;

/// Get<1, 0>(t) is element 0 of element 1.
template <size_t... I, class... Ts>
TE_INLINE constexpr auto Get(const Std::tuple<Ts...>& tuple)
{
    return Detail::Descend<I...>(tuple);
}

}  // namespace AscendC::Te
