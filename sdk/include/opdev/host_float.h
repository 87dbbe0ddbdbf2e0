// What op::fp16_t and op::bfloat16 share. They differ in the name of the member that holds the bits.
#pragma once

#include <type_traits>

#include "model/numeric/float16.h"

namespace cubelab::sdk {

/// `Derived` converts to and from float. As with half, two values of one type give that type, and others give float.
template <class Derived>
struct HostFloat {
    template <class T>
    using IfSame = std::enable_if_t<std::is_same_v<T, Derived>, Derived>;

    // clang-format off
    template <class T> friend constexpr IfSame<T> operator+(T a, T b) { return a += b; }
    template <class T> friend constexpr IfSame<T> operator-(T a, T b) { return a -= b; }
    template <class T> friend constexpr IfSame<T> operator*(T a, T b) { return a *= b; }
    template <class T> friend constexpr IfSame<T> operator/(T a, T b) { return a /= b; }
    // clang-format on

    friend constexpr Derived operator-(Derived a) { return -static_cast<float>(a); }
    friend constexpr Derived& operator+=(Derived& a, float b) { return a = static_cast<float>(a) + b; }
    friend constexpr Derived& operator-=(Derived& a, float b) { return a = static_cast<float>(a) - b; }
    friend constexpr Derived& operator*=(Derived& a, float b) { return a = static_cast<float>(a) * b; }
    friend constexpr Derived& operator/=(Derived& a, float b) { return a = static_cast<float>(a) / b; }

private:
    friend Derived;
    HostFloat() = default;
};

}  // namespace cubelab::sdk
