// Calling a kernel for a host that learns its parameters only at run time.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

namespace cubelab::dialect {

template <class T>
constexpr int64_t KindOfParameter()
{
    if constexpr (std::is_enum_v<T>) {
        return KindOfParameter<std::underlying_type_t<T>>();
    } else if constexpr (std::is_integral_v<T>) {
        return std::is_same_v<T, bool> ? 'b' : std::is_signed_v<T> ? 'i' : 'u';
    } else {
        return std::is_pointer_v<T> ? 'p' : std::is_floating_point_v<T> || std::is_same_v<T, half> ? 'f' : 'V';
    }
}

/// For each parameter, its kind in the low byte and its size above that. A 0 ends the list.
template <class... Parameters>
const int64_t* DescribeParameters(void (*)(Parameters...))
{
    static constexpr int64_t CODES[] = {(KindOfParameter<std::decay_t<Parameters>>() | sizeof(Parameters) << 8)..., 0};
    return CODES;
}

template <class T>
struct AlignedCopy {
    explicit AlignedCopy(const char* from) { __builtin_memcpy(bytes, from, sizeof(T)); }
    T& Value() { return *reinterpret_cast<T*>(bytes); }

    alignas(T) char bytes[sizeof(T)];
};

template <class... Parameters, size_t... I>
void CallWithBytes(void (*kernel)(Parameters...), const char* const* arguments, std::index_sequence<I...>)
{
    kernel(AlignedCopy<std::decay_t<Parameters>>(arguments[I]).Value()...);
}

template <class... Parameters>
void CallWithBytes(void (*kernel)(Parameters...), const char* const* arguments)
{
    CallWithBytes(kernel, arguments, std::index_sequence_for<Parameters...>());
}

}  // namespace cubelab::dialect
