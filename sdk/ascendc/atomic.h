// Atomic operations of the scalar unit on a word of GM. Each returns the value that it found.
#pragma once

#include "sdk/lower/scalar_access.h"

namespace cubelab::sdk {

template <ScalarAtomic OP, class T>
CUBELAB_API T Atomically(const char* api, T* address, T value, T expected = {})
{
    static_assert((std::is_unsigned_v<T> && sizeof(T) >= 4) ||
                      (OP < ScalarAtomic::Exchange && AscendC::SupportType<T, int32_t, int64_t, float>()),
                  "an atomic operation takes uint32_t or uint64_t; AtomicAdd, AtomicMax and AtomicMin also take "
                  "int32_t, int64_t and float");
    const Operand at = {reinterpret_cast<int64_t>(address), 0, 0, Space::GM, DTYPE_OF<T>};
    const uint64_t old = UpdateAtomically(api, OP, at, PatternOf(value), PatternOf(expected));
    __builtin_memcpy(&value, &old, sizeof value);
    return value;
}

}  // namespace cubelab::sdk

namespace AscendC {

template <class T>
CUBELAB_API T AtomicAdd(T* address, T value)
{
    return cubelab::sdk::Atomically<cubelab::sdk::ScalarAtomic::Add>("AtomicAdd", address, value);
}

template <class T>
CUBELAB_API T AtomicMax(T* address, T value)
{
    return cubelab::sdk::Atomically<cubelab::sdk::ScalarAtomic::Max>("AtomicMax", address, value);
}

template <class T>
CUBELAB_API T AtomicMin(T* address, T value)
{
    return cubelab::sdk::Atomically<cubelab::sdk::ScalarAtomic::Min>("AtomicMin", address, value);
}

template <class T>
CUBELAB_API T AtomicExch(T* address, T value)
{
    return cubelab::sdk::Atomically<cubelab::sdk::ScalarAtomic::Exchange>("AtomicExch", address, value);
}

template <class T>
CUBELAB_API T AtomicCas(T* address, T expected, T value)
{
    return cubelab::sdk::Atomically<cubelab::sdk::ScalarAtomic::CompareAndSwap>("AtomicCas", address, value, expected);
}

}  // namespace AscendC
