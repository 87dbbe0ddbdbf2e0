// The C API's atomic operations of the scalar unit on GM, which dav-3510 has. Each returns what GM held.
#pragma once

#include "sdk/cce/arguments.h"

#if CUBELAB_MAY_BE_CORE && CUBELAB_3510
namespace cubelab::cce::c_api {

enum class Update : uint8_t { Add, Subtract, Max, Min, Exchange, CompareAndSwap, And, Or, Xor, Increment, Decrement };

CUBELAB_LOWERING uint64_t UpdateInGm(const char* api, Update update, InGm at, Number value, Number expected);

template <class T>
CUBELAB_API T Updating(const char* api, Update update, T* at, Number value, Number expected = 0)
{
    static_assert(std::is_arithmetic_v<T> && sizeof(T) >= 4 && !std::is_same_v<T, double>,
                  "atomic operations are on float, and on integers of 32 and 64 bits");
    const uint64_t bits = UpdateInGm(api, update, at, value, expected);
    T old;
    __builtin_memcpy(&old, &bits, sizeof old);
    return old;
}

}  // namespace cubelab::cce::c_api

#define CUBELAB_UPDATE(name, UPDATE)                                                                      \
    template <class T>                                                                                    \
    CUBELAB_API T name(T* address, cubelab::cce::Number value)                                            \
    {                                                                                                     \
        return cubelab::cce::c_api::Updating(#name, cubelab::cce::c_api::Update::UPDATE, address, value); \
    }
CUBELAB_UPDATE(asc_atomic_add, Add)
CUBELAB_UPDATE(asc_atomic_sub, Subtract)
CUBELAB_UPDATE(asc_atomic_max, Max)
CUBELAB_UPDATE(asc_atomic_min, Min)
CUBELAB_UPDATE(asc_atomic_exch, Exchange)
CUBELAB_UPDATE(asc_atomic_and, And)
CUBELAB_UPDATE(asc_atomic_or, Or)
CUBELAB_UPDATE(asc_atomic_xor, Xor)
CUBELAB_UPDATE(asc_atomic_inc, Increment)
CUBELAB_UPDATE(asc_atomic_dec, Decrement)
#undef CUBELAB_UPDATE

template <class T>
CUBELAB_API T asc_atomic_cas(T* address, cubelab::cce::Number expected, cubelab::cce::Number value)
{
    return cubelab::cce::c_api::Updating("asc_atomic_cas", cubelab::cce::c_api::Update::CompareAndSwap, address, value,
                                         expected);
}
#endif
