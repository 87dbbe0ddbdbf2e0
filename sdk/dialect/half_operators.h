// Without these, a half in a comparison or beside another type would become a float unseen, and the driver could not
// tell that from a cast. They compute the same.
#pragma once

#include <type_traits>

#include "model/numeric/float16.h"

namespace cubelab {

template <int E, class T>
using BesideHalf = std::enable_if_t<E == 5 && std::is_arithmetic_v<T>, int>;

#define CUBELAB_MIXED_OPERATOR(op)                  \
    template <int E, class T, BesideHalf<E, T> = 0> \
    constexpr auto operator op(Float16<E> a, T b)   \
    {                                               \
        return static_cast<float>(a) op b;          \
    }                                               \
    template <int E, class T, BesideHalf<E, T> = 0> \
    constexpr auto operator op(T a, Float16<E> b)   \
    {                                               \
        return a op static_cast<float>(b);          \
    }
#define CUBELAB_COMPARISON(op)                                 \
    CUBELAB_MIXED_OPERATOR(op)                                 \
    template <int E, BesideHalf<E, float> = 0>                 \
    constexpr bool operator op(Float16<E> a, Float16<E> b)     \
    {                                                          \
        return static_cast<float>(a) op static_cast<float>(b); \
    }
CUBELAB_MIXED_OPERATOR(+)
CUBELAB_MIXED_OPERATOR(-)
CUBELAB_MIXED_OPERATOR(*)
CUBELAB_MIXED_OPERATOR(/)
CUBELAB_COMPARISON(==)
CUBELAB_COMPARISON(!=)
CUBELAB_COMPARISON(<)
CUBELAB_COMPARISON(<=)
CUBELAB_COMPARISON(>)
CUBELAB_COMPARISON(>=)
#undef CUBELAB_COMPARISON
#undef CUBELAB_MIXED_OPERATOR

}  // namespace cubelab
