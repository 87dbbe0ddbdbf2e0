// Elements in raw memory, which need not be aligned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "model/isa/transfer.h"

namespace cubelab {

template <class T>
T LoadElement(const std::byte* at)
{
    T value;
    std::memcpy(&value, at, sizeof value);
    return value;
}

template <class T>
void StoreElement(std::byte* at, T value)
{
    std::memcpy(at, &value, sizeof value);
}

inline void FillPattern(std::byte* to, int64_t bytes, isa::Pattern pattern)
{
    constexpr int64_t STEP = sizeof pattern;
    for (; bytes >= STEP; bytes -= STEP, to += STEP) {
        StoreElement(to, pattern);
    }
    std::memcpy(to, &pattern, bytes);
}

}  // namespace cubelab
