// The architecture that is being compiled for, and the sizes that both architectures share.
#pragma once

#include "kernel_operator.h"

/// For code that names what dav-2201's headers lack. Other code asks Detail::ON_2201.
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2201
#define TE_ON_2201 1
#else
#define TE_ON_2201 0
#endif

/// All of the library is inlined: layouts then stay in registers, and a report can name the caller's line.
#define TE_INLINE __aicore__ inline __attribute__((always_inline))

/// A compile error in the branch that is taken for T. The condition is a name, so that no long type is printed.
#define TE_REFUSE(T, advice)                                    \
    constexpr bool SUPPORTED = ::AscendC::Te::Detail::NEVER<T>; \
    static_assert(SUPPORTED, advice)

/// Warns, on the model only, unless a documented rule is kept.
#ifdef TE_REPORT_UNLESS
#define TE_EXPECT TE_REPORT_UNLESS
#else
#define TE_EXPECT(isKept, rule) void()
#endif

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

namespace Detail {

inline constexpr bool ON_2201 = TE_ON_2201;
inline constexpr int64_t BLOCK_BYTES = 32;
inline constexpr int64_t FRACTAL_LINES = 16;
inline constexpr int64_t FRACTAL_BYTES = FRACTAL_LINES * BLOCK_BYTES;
inline constexpr int64_t MAX_16_BITS = 65535;
inline constexpr int64_t MAX_REPEATS = 4095;

template <class...>
inline constexpr bool NEVER = false;

// On dav-2201 the names of the 8-bit and 4-bit floats stand for uint8_t.
template <class T>
inline constexpr bool IS_FP8 = !ON_2201 && Std::is_one_of_v<T, fp8_e4m3fn_t, fp8_e5m2_t>;
template <class T>
inline constexpr bool IS_FP4 = !ON_2201 && Std::is_one_of_v<T, fp4x2_e2m1_t, fp4x2_e1m2_t>;
template <class T>
inline constexpr bool IS_MX_SCALE = !ON_2201 && Std::is_same_v<T, fp8_e8m0_t>;
#if TE_ON_2201
template <class T>
inline constexpr bool IS_HIFLOAT8 = false;
#else
template <class T>
inline constexpr bool IS_HIFLOAT8 = Std::is_same_v<T, hifloat8_t>;
#endif

template <class T>
inline constexpr int64_t BITS = IS_FP4<T> || Std::is_same_v<T, int4b_t> ? 4 : 8 * sizeof(T);
template <class T>
inline constexpr int64_t BITS<const T> = BITS<T>;

/// Half a byte counts as a whole one.
template <class T>
TE_INLINE constexpr int64_t BytesOf(int64_t elements)
{
    return BITS<T> == 4 ? (elements + 1) / 2 : elements * static_cast<int64_t>(sizeof(T));
}

}  // namespace Detail

/// The bytes in a row of a fractal, or its nibbles for the 4-bit floats.
template <class T = void>
inline constexpr size_t C0_SIZE = Detail::IS_FP4<T> ? 64 : 32;

}  // namespace AscendC::Te
