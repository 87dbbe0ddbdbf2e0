// The compiler's built-in functions on bits and on single numbers.
#pragma once

#include "sdk/lower/scalar_cache.h"

/// The number of such bits.
int64_t bcnt0(uint64_t bits), bcnt1(uint64_t bits);
/// The position of the lowest such bit, or -1.
int64_t sff0(uint64_t bits), sff1(uint64_t bits);
int64_t clz(uint64_t bits);
/// The leading bits that are like the sign, which does not count. -1 when all are.
int64_t sflbits(int64_t bits);
uint64_t sbitset0(uint64_t bits, int64_t position), sbitset1(uint64_t bits, int64_t position);

// To nearest even, to nearest with ties away from zero, down, up, and to odd.
int64_t conv_f322s32r(float value), conv_f322s32a(float value), conv_f322s32f(float value), conv_f322s32c(float value);
half conv_f322f16o(float value);

CUBELAB_API int64_t get_repeat_ceiling(int64_t count, int64_t perRepeat) { return (count + perRepeat - 1) / perRepeat; }

// These pass the data cache by. The offset counts bytes (assumed).

template <class T>
CUBELAB_API T ld_dev(const T* address, int64_t offset)
{
    return cubelab::sdk::LoadPastCache("ld_dev", address, offset);
}

template <class T, class Value>
CUBELAB_API void st_dev(Value value, T* address, int64_t offset)
{
    cubelab::sdk::StorePastCache("st_dev", address, offset, value);
}
