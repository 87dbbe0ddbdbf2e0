// Calling a kernel for a host that learns its parameters only at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "sdk/dialect/parameter_type.h"
#include "sdk/types/builtin_types.h"

namespace cubelab::dialect {

template <class T>
inline constexpr bool IS_FORMAT = sdk::IS_MX<T>;
template <DType TYPE>
inline constexpr bool IS_FORMAT<sdk::Encoded<TYPE>> = true;

/// The element type of a number, or -1 for anything else.
template <class T>
constexpr int TypeOfNumber()
{
    if constexpr (std::is_enum_v<T>) {
        return TypeOfNumber<std::underlying_type_t<T>>();
    } else if constexpr (std::is_integral_v<T>) {
        return sizeof(T) <= sizeof(int64_t) ? static_cast<int>(sdk::DTYPE_OF<T>) : -1;
    } else if constexpr (IS_FORMAT<T> || std::is_same_v<T, float> || std::is_same_v<T, double> ||
                         std::is_same_v<T, Fp16> || std::is_same_v<T, Bf16> || std::is_same_v<T, sdk::Int4>) {
        return static_cast<int>(sdk::DTYPE_OF<T>);
    } else {
        return -1;
    }
}

template <class T>
constexpr ParameterType TypeOfParameter()
{
    using Kind = ParameterType::Kind;
    if constexpr (std::is_pointer_v<T>) {
        using Element = std::remove_cv_t<std::remove_all_extents_t<std::remove_pointer_t<T>>>;
        // GM_ADDR is uint8_t*, so that says as little as void* does.
        constexpr bool IS_RAW =
            std::is_same_v<Element, uint8_t> || std::is_same_v<Element, char> || std::is_same_v<Element, std::byte>;
        return {std::is_same_v<Element, bool> ? Kind::BoolPointer : Kind::Pointer,
                IS_RAW ? -1 : TypeOfNumber<Element>(), sizeof(T)};
    } else {
        // Two 4-bit elements in a byte are not one number.
        constexpr int TYPE = TypeOfNumber<T>();
        constexpr bool IS_NUMBER = TYPE >= 0 && !(IS_FORMAT<T> && Bits(static_cast<DType>(TYPE)) == 4);
        return {std::is_same_v<T, bool> ? Kind::Bool : IS_NUMBER ? Kind::Number : Kind::Bytes, TYPE, sizeof(T)};
    }
}

/// A size of 0 ends the list.
template <class... Parameters>
const ParameterType* DescribeParameters(void (*)(Parameters...))
{
    static constexpr ParameterType TYPES[] = {TypeOfParameter<std::decay_t<Parameters>>()..., {}};
    return TYPES;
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
