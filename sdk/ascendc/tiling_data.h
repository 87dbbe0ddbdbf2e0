// How the kernel of a registered operator reads its tiling data and its tiling key.
#pragma once

#include "sdk/types/front.h"

namespace cubelab::sdk {

/// The key of every later launch. It is 0 at first.
void SetTilingKey(uint64_t key);
uint64_t TilingKey();

/// Stops a launch with this key that has other cores than `type` names.
CUBELAB_LOWERING void RequireTypeForKey(uint64_t key, KernelMetaType type);

template <class... Keys>
constexpr bool IsAmong(uint64_t key, Keys... keys)
{
    return ((key == static_cast<uint64_t>(keys)) || ...);
}

template <class T>
CUBELAB_API void CopyTiling(T& to, const void* from)
{
    __builtin_memcpy(static_cast<void*>(&to), from, sizeof to);
}

/// The documents give COPY_TILING_WITH_STRUCT both a struct and a pointer to one.
template <class T>
CUBELAB_API const void* AddressOfTiling(const T& tiling)
{
    if constexpr (std::is_pointer_v<T>) {
        return tiling;
    } else {
        return &tiling;
    }
}

}  // namespace cubelab::sdk

/// Kernels take one array of their tiling data with this.
CUBELAB_API void copy_data_align64(uint8_t* to, const uint8_t* from, uint64_t bytes)
{
    __builtin_memcpy(to, from, bytes);
}

// -DTILING_KEY_VAR=KEY fixes the key when the kernel is compiled.
#ifdef TILING_KEY_VAR
#define KERNEL_TASK_TYPE(key, type)                          \
    do {                                                     \
        if constexpr (TILING_KEY_IS(key)) {                  \
            ::cubelab::dialect::DeclareType<(type), true>(); \
        }                                                    \
    } while (false)
#else
#define TILING_KEY_VAR (::cubelab::sdk::TilingKey())
#define KERNEL_TASK_TYPE(key, type) ::cubelab::sdk::RequireTypeForKey(key, type)
#endif
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(...) (::cubelab::sdk::IsAmong(TILING_KEY_VAR, __VA_ARGS__))
// The vendor's build only notes that the operator asks for it.
#define ENABLE_DETERMINISTIC()

// The alias is named so that the error for a missing registration says what is missing.
#define REGISTER_TILING_DEFAULT(...) using TypeFromREGISTER_TILING_DEFAULT [[maybe_unused]] = __VA_ARGS__
// These size the host's buffer on the card. Here the caller of the kernel allocates it.
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) static_assert(sizeof(__VA_ARGS__) != 0)
#define REGISTER_NONE_TILING static_assert(true)

#define GET_TILING_DATA(name, from) GET_TILING_DATA_WITH_STRUCT(TypeFromREGISTER_TILING_DEFAULT, name, from)
#define GET_TILING_DATA_WITH_STRUCT(Type, name, from) \
    Type name;                                        \
    ::cubelab::sdk::CopyTiling(name, from)
#define GET_TILING_DATA_MEMBER(Type, member, name, from) \
    GET_TILING_DATA_WITH_STRUCT(decltype(Type::member), name, &reinterpret_cast<const Type*>(from)->member)

#define __tiling_data_ptr__ __gm__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Type, name, from) Type* name = reinterpret_cast<Type*>(from)
#define COPY_TILING_WITH_STRUCT(Type, from, name)                                  \
    Type name##Copy;                                                               \
    ::cubelab::sdk::CopyTiling(name##Copy, ::cubelab::sdk::AddressOfTiling(from)); \
    Type* name = &name##Copy
#define COPY_TILING_WITH_ARRAY(Element, count, from, name) \
    Element name##Copy[count];                             \
    ::cubelab::sdk::CopyTiling(name##Copy, from);          \
    Element(*name)[count] = &name##Copy
