// The constants and functions that the vendor's compiler knows without an include.
#pragma once

#include <cstdint>

#include "sdk/dialect/scalar_functions.h"
#include "sdk/types/builtin_types.h"

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2201
#include "sdk/dialect/half_operators.h"
#endif

using float16_t = half;
using float32_t = float;

enum unit_flag_t { UFMode0, UFMode2 = 2, UFMode3 };

#if CUBELAB_3510_OR_HOST
// The compiler's own names for the 8-bit and 4-bit floats.
using __fp8e4m3 = fp8_e4m3fn_t;
using __fp8e5m2 = fp8_e5m2_t;
using __fp8e8m0 = fp8_e8m0_t;
using __hif8 = hifloat8_t;
using __fp4e2m1x2 = fp4x2_e2m1_t;
using __fp4e1m2x2 = fp4x2_e1m2_t;
#endif

// The driver takes these sizes from the chip table. They leave out what the system reserves, and are 0 on the host.
#ifdef __NPU_ARCH__
#define CUBELAB_ON_CORES(bytes) (bytes)
#else
#define CUBELAB_ON_CORES(bytes) 0
#endif
inline constexpr uint64_t ASC_UB_SIZE =
    CUBELAB_ON_CORES(CUBELAB_UB_BYTES - CUBELAB_RESERVED_BYTES + CUBELAB_RELEASED_BYTES);
inline constexpr uint64_t ASC_L1_SIZE = CUBELAB_ON_CORES(CUBELAB_L1_BYTES - CUBELAB_RESERVED_BYTES);
inline constexpr uint64_t ASC_L0A_SIZE = CUBELAB_ON_CORES(CUBELAB_L0A_BYTES);
inline constexpr uint64_t ASC_L0B_SIZE = CUBELAB_ON_CORES(CUBELAB_L0B_BYTES);
inline constexpr uint64_t ASC_L0C_SIZE = CUBELAB_ON_CORES(CUBELAB_L0C_BYTES);
inline constexpr uint64_t ASC_BT_SIZE = CUBELAB_ON_CORES(CUBELAB_BT_BYTES);
#undef CUBELAB_ON_CORES

/// A constant of type T from its bytes.
template <class T>
constexpr T convert_from_bytes(const uint8_t* bytes)
{
    struct {
        uint8_t at[sizeof(T)];
    } copy = {};
    for (uint64_t index = 0; index < sizeof(T); ++index) {
        copy.at[index] = bytes[index];
    }
    return __builtin_bit_cast(T, copy);
}
