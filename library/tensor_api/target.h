// The architecture that is being compiled for, and the sizes that both architectures share.
#pragma once

#include "kernel_operator.h"

/// All of the library is inlined: layouts then stay in registers, and a report can name the caller's line.
#define TE_INLINE __aicore__ inline __attribute__((always_inline))

/// A compile error in the branch that is taken for T. The condition is a name, so that no long type is printed.
#define TE_REFUSE(T, advice)                                    \
    constexpr bool SUPPORTED = ::AscendC::Te::Detail::NEVER<T>; \
    static_assert(SUPPORTED, advice)

namespace AscendC::Te {

struct ArchVersion {
    static constexpr uint32_t V2201 = 2201;
    static constexpr uint32_t V3510 = 3510;
};

struct GetArchVersion {
    /// 0 on the host, which parses kernels but runs none.
    TE_INLINE constexpr uint32_t operator()() const
    {
#ifdef __NPU_ARCH__
        return __NPU_ARCH__;
#else
        return 0;
#endif
    }
};

inline constexpr uint32_t CURRENT_ARCH_VERSION = GetArchVersion{}();
inline constexpr size_t FRACTAL_FIXED = 16;
inline constexpr size_t MX_SCALE_K0 = 2;

/// The bytes in a row of a fractal, or its nibbles for the 4-bit floats.
template <class T = void>
inline constexpr size_t C0_SIZE = Std::is_one_of_v<T, fp4x2_e2m1_t, fp4x2_e1m2_t> ? 64 : 32;

namespace Detail {

inline constexpr bool ON_2201 = CURRENT_ARCH_VERSION == ArchVersion::V2201;
inline constexpr int64_t BLOCK_BYTES = 32;
inline constexpr int64_t FRACTAL_LINES = 16;
inline constexpr int64_t FRACTAL_BYTES = FRACTAL_LINES * BLOCK_BYTES;
inline constexpr int64_t MAX_16_BITS = 65535;
inline constexpr int64_t MAX_REPEATS = 4095;

template <class...>
inline constexpr bool NEVER = false;

template <class T>
inline constexpr int64_t BITS = 8 * sizeof(T);
template <class T>
inline constexpr int64_t BITS<const T> = BITS<T>;
template <>
inline constexpr int64_t BITS<int4b_t> = 4;
template <>
inline constexpr int64_t BITS<fp4x2_e2m1_t> = 4;
template <>
inline constexpr int64_t BITS<fp4x2_e1m2_t> = 4;

/// Half a byte counts as a whole one.
template <class T>
TE_INLINE constexpr int64_t BytesOf(int64_t elements)
{
    return BITS<T> == 4 ? (elements + 1) / 2 : elements * static_cast<int64_t>(sizeof(T));
}

}  // namespace Detail
}  // namespace AscendC::Te
