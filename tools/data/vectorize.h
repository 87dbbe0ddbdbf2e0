// Compiles a loop once for each width of vector, and runs the widest that the host has. target_clones would do that,
// but clang 19 leaves out the inline functions that only a clone calls.
#pragma once

#include <cstdint>

#define CUBELAB_INLINE __attribute__((always_inline))

namespace cubelab::data {

enum class Vectors : uint8_t { Portable, Avx2, Avx512, Avx512Dot };

/// The host has these, and those before them.
inline Vectors WidestVectors()
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
        const bool dot = __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bf16");
        return dot ? Vectors::Avx512Dot : Vectors::Avx512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return Vectors::Avx2;
    }
#endif
    return Vectors::Portable;
}

#if defined(__x86_64__)
template <class Loop>
[[gnu::target("arch=x86-64-v3")]] auto WithAvx2(const Loop& loop)
{
    return loop();
}

template <class Loop>
[[gnu::target("arch=x86-64-v4"), clang::min_vector_width(512)]] auto WithAvx512(const Loop& loop)
{
    return loop();
}
#endif

/// `loop` is a lambda that is marked CUBELAB_INLINE.
template <class Loop>
auto Vectorized(const Loop& loop)
{
#if defined(__x86_64__)
    if (const Vectors widest = WidestVectors(); widest != Vectors::Portable) {
        return widest == Vectors::Avx2 ? WithAvx2(loop) : WithAvx512(loop);
    }
#endif
    return loop();
}

}  // namespace cubelab::data
