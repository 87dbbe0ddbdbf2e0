// Compiles a loop once for each width of vector, and runs that of the current path. target_clones would do that,
// but clang 19 leaves out the inline functions that only a clone calls.
#pragma once

#include "model/simd/paths.h"

#define CUBELAB_INLINE __attribute__((always_inline))

namespace cubelab::simd {

#if defined(__x86_64__)
template <class Loop>
[[gnu::target("avx2,fma,f16c,bmi,bmi2,lzcnt")]] auto WithAvx2(const Loop& loop)
{
    return loop();
}

template <class Loop>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,lzcnt"), clang::min_vector_width(512)]] auto WithAvx512(
    const Loop& loop)
{
    return loop();
}
#endif

/// `loop` is a lambda that is marked CUBELAB_INLINE.
template <class Loop>
auto Vectorized(const Loop& loop)
{
#if defined(__x86_64__)
    if (const Width width = CurrentWidth(); width != Width::Portable) {
        return width == Width::Avx2 ? WithAvx2(loop) : WithAvx512(loop);
    }
#endif
    return loop();
}

}  // namespace cubelab::simd
