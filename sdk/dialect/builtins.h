// The constants and functions that the vendor's compiler knows without an include.
#pragma once

#include <cstdint>
#include <type_traits>

#include "sdk/kernel/builtin_types.h"

// The compiler's own names for the 8-bit and 4-bit floats.
using __fp8e4m3 = fp8_e4m3fn_t;
using __fp8e5m2 = fp8_e5m2_t;
using __fp8e8m0 = fp8_e8m0_t;
using __hif8 = hifloat8_t;
using __fp4e2m1x2 = fp4x2_e2m1_t;
using __fp4e1m2x2 = fp4x2_e1m2_t;

// The driver takes these sizes from the chip table. They leave out what the system reserves.
inline constexpr uint64_t ASC_UB_SIZE = CUBELAB_UB_BYTES;
inline constexpr uint64_t ASC_L1_SIZE = CUBELAB_L1_BYTES;
inline constexpr uint64_t ASC_L0A_SIZE = CUBELAB_L0A_BYTES;
inline constexpr uint64_t ASC_L0B_SIZE = CUBELAB_L0B_BYTES;
inline constexpr uint64_t ASC_L0C_SIZE = CUBELAB_L0C_BYTES;
inline constexpr uint64_t ASC_BT_SIZE = CUBELAB_BT_BYTES;

namespace AscendC {
inline constexpr uint32_t TOTAL_UB_SIZE = ASC_UB_SIZE;
inline constexpr uint32_t TOTAL_L1_SIZE = ASC_L1_SIZE;
inline constexpr uint32_t TOTAL_L0A_SIZE = ASC_L0A_SIZE;
inline constexpr uint32_t TOTAL_L0B_SIZE = ASC_L0B_SIZE;
inline constexpr uint32_t TOTAL_L0C_SIZE = ASC_L0C_SIZE;

constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
constexpr uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }
}  // namespace AscendC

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

// Being variadic, these yield to every other min and max: the standard library's, and a program's own.

template <class T, class... U, std::enable_if_t<sizeof...(U) == 1, int> = 0>
constexpr std::common_type_t<T, U...> min(const T& a, const U&... b)
{
    return ((b < a ? b : a), ...);
}

template <class T, class... U, std::enable_if_t<sizeof...(U) == 1, int> = 0>
constexpr std::common_type_t<T, U...> max(const T& a, const U&... b)
{
    return ((a < b ? b : a), ...);
}
