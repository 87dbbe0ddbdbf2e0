// The scalar functions that the vendor's compiler knows without an include. Being variadic templates, they yield to
// every other function of their name: the standard library's, and a program's own.
#pragma once

#include <cstdint>
#include <type_traits>

template <class T, class... U, std::enable_if_t<sizeof...(U) == 1, int> = 0>
constexpr std::common_type_t<T, U...> min(const T& a, const U&... b)
{
    return ((b < a ? b : a), ...);
}

template <class T, class... U, std::enable_if_t<sizeof...(U) == 1, int> = 0>
constexpr std::common_type_t<T, U...> max(const T& a, const U&... b)
{
    return ((a < b ? b : a), ...);
}

// Including <algorithm> for these two would slow every build.
namespace std {

template <class T, class... None, enable_if_t<sizeof...(None) == 0, int> = 0>
constexpr const T& min(const T& a, const T& b, const None&...)
{
    return b < a ? b : a;
}

template <class T, class... None, enable_if_t<sizeof...(None) == 0, int> = 0>
constexpr const T& max(const T& a, const T& b, const None&...)
{
    return a < b ? b : a;
}

}  // namespace std

#if defined(__DAV_CUBE__) || defined(__DAV_VEC__)
/// Of a float, or of an integer rounded down.
template <class T, class... None, std::enable_if_t<std::is_arithmetic_v<T> && sizeof...(None) == 0, int> = 0>
T sqrt(T value, const None&...)
{
    if constexpr (std::is_same_v<T, float>) {
        return __builtin_sqrtf(value);
    } else {
        return __builtin_sqrtl(value);
    }
}

template <class T, class... None, std::enable_if_t<std::is_arithmetic_v<T> && sizeof...(None) == 0, int> = 0>
constexpr T abs(T value, const None&...)
{
    return value <= 0 ? 0 - value : value;
}
#else
// Host code gets the C library's. The host pass needs them for the kernels' constexpr functions.
extern "C" double sqrt(double) noexcept;
extern "C" int abs(int) noexcept;
#endif
