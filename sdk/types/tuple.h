// Std::tuple. It is flat and has few overloads, because layouts nest it deeply and std::tuple would be slow to compile.
#pragma once

#include <type_traits>
#include <utility>

#include "sdk/types/front.h"

namespace cubelab::sdk {

template <size_t INDEX, class T>
struct TupleItem {
    T value;
};

template <class Indices, class... Ts>
struct TupleItems;

template <size_t... INDICES, class... Ts>
struct TupleItems<std::index_sequence<INDICES...>, Ts...> : TupleItem<INDICES, Ts>... {
    template <class... Us>
    CUBELAB_API constexpr void Assign(const TupleItems<std::index_sequence<INDICES...>, Us...>& other)
    {
        ((TupleItem<INDICES, Ts>::value = static_cast<const TupleItem<INDICES, Us>&>(other).value), ...);
    }
};

template <size_t INDEX, class T>
std::enable_if<true, T> TypeOfItem(const TupleItem<INDEX, T>*);

}  // namespace cubelab::sdk

namespace AscendC::Std {

template <class... Ts>
class tuple : public cubelab::sdk::TupleItems<std::index_sequence_for<Ts...>, Ts...> {
    using Items = cubelab::sdk::TupleItems<std::index_sequence_for<Ts...>, Ts...>;

public:
    CUBELAB_API constexpr tuple() : Items{} {}
    CUBELAB_API constexpr tuple(const Ts&... values) : Items{{values}...} {}

    template <class... Us, std::enable_if_t<sizeof...(Us) == sizeof...(Ts), int> = 0>
    CUBELAB_API constexpr tuple(const tuple<Us...>& other) : Items{}
    {
        this->Assign(other);
    }

    template <class... Us>
    CUBELAB_API constexpr tuple& operator=(const tuple<Us...>& other)
    {
        this->Assign(other);
        return *this;
    }
};

template <>
class tuple<> {};

template <size_t INDEX, class T>
CUBELAB_API constexpr T& get(cubelab::sdk::TupleItem<INDEX, T>& item)
{
    return item.value;
}

template <size_t INDEX, class T>
CUBELAB_API constexpr const T& get(const cubelab::sdk::TupleItem<INDEX, T>& item)
{
    return item.value;
}

template <class... Ts>
CUBELAB_API constexpr tuple<std::decay_t<Ts>...> make_tuple(Ts&&... values)
{
    return {values...};
}

template <class... Ts>
CUBELAB_API constexpr tuple<Ts&...> tie(Ts&... values)
{
    return {values...};
}

template <class... Ts>
CUBELAB_API constexpr tuple<Ts...> forward_as_tuple(Ts&&... values)
{
    return {values...};
}

template <class T>
inline constexpr bool is_tuple_v = false;
template <class... Ts>
inline constexpr bool is_tuple_v<tuple<Ts...>> = true;
template <class T>
inline constexpr bool is_tuple_v<const T> = is_tuple_v<T>;

template <class T>
struct is_tuple : std::bool_constant<is_tuple_v<T>> {};

template <class T>
struct tuple_size;
template <class... Ts>
struct tuple_size<tuple<Ts...>> : std::integral_constant<size_t, sizeof...(Ts)> {};
template <class T>
struct tuple_size<const T> : tuple_size<T> {};

template <class T>
inline constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t INDEX, class T>
struct tuple_element : decltype(cubelab::sdk::TypeOfItem<INDEX>(static_cast<T*>(nullptr))) {};

struct ignore_t {
    template <class T>
    constexpr const ignore_t& operator=(const T& /*value*/) const
    {
        return *this;
    }
};
inline constexpr ignore_t ignore = {};

}  // namespace AscendC::Std

namespace AscendC {

template <class... Ts>
using Shape = Std::tuple<Ts...>;
template <class... Ts>
using Stride = Std::tuple<Ts...>;
template <class... Ts>
using Coord = Std::tuple<Ts...>;

template <class... Ts>
CUBELAB_API constexpr Shape<Ts...> MakeShape(const Ts&... extents)
{
    return {extents...};
}

template <class... Ts>
CUBELAB_API constexpr Stride<Ts...> MakeStride(const Ts&... steps)
{
    return {steps...};
}

template <class... Ts>
CUBELAB_API constexpr Coord<Ts...> MakeCoord(const Ts&... positions)
{
    return {positions...};
}

}  // namespace AscendC
