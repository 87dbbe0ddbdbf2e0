// What the scalar unit computes by itself: bit counts and conversions.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/scalar_cache.h"
#include "sdk/types/vector_params.h"

namespace AscendC {

CUBELAB_API int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }

/// The sign bit does not count. -1 for a value whose bits are all alike.
CUBELAB_API int64_t CountBitsCntSameAsSignBit(int64_t value)
{
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <int BIT>
CUBELAB_API int64_t GetBitCount(uint64_t value)
{
    static_assert(BIT == 0 || BIT == 1, "the bit to count is 0 or 1");
    return __builtin_popcountll(BIT == 0 ? ~value : value);
}

/// The position of the lowest such bit, or -1.
template <int BIT>
CUBELAB_API int64_t GetSFFValue(uint64_t value)
{
    static_assert(BIT == 0 || BIT == 1, "the bit to find is 0 or 1");
    return __builtin_ffsll(static_cast<int64_t>(BIT == 0 ? ~value : value)) - 1;
}

template <class T>
CUBELAB_API float ToFloat(const T& value)
{
    return static_cast<float>(value);
}

CUBELAB_API bfloat16_t ToBfloat16(float value) { return value; }
CUBELAB_API bfloat16_t Cast(float value) { return value; }
/// The card does not convert an integer.
template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
bfloat16_t Cast(T value) = delete;

template <class T, class U = float, std::enable_if_t<std::is_class_v<T> && !std::is_same_v<T, half>, int> = 0>
CUBELAB_API U Cast(T value)
{
    return ToFloat(value);
}

template <class T, class U, RoundMode MODE>
CUBELAB_API U Cast(T value)
{
    using R = RoundMode;
    static_assert(
        std::is_same_v<T, float> &&
            (std::is_same_v<U, half> ? MODE == R::CAST_ODD
                                     : std::is_same_v<U, int32_t> && MODE >= R::CAST_RINT && MODE <= R::CAST_ROUND),
        "a scalar goes from float to half by CAST_ODD, or to int32_t by CAST_RINT, FLOOR, CEIL or ROUND");
    if constexpr (MODE == R::CAST_ODD) {
        const half nearest = value;
        const float error = __builtin_fabsf(nearest) - __builtin_fabsf(value);
        const int step = nearest.bits % 2 != 0 ? 0 : error > 0 ? -1 : error < 0 ? 1 : 0;
        return half::FromBits(nearest.bits + step);
    } else {
        const double whole = MODE == R::CAST_RINT    ? __builtin_rintf(value)
                             : MODE == R::CAST_FLOOR ? __builtin_floorf(value)
                             : MODE == R::CAST_CEIL  ? __builtin_ceilf(value)
                                                     : __builtin_roundf(value);
        return __builtin_isnan(whole) ? 0 : Std::min(Std::max(whole, INT32_MIN), INT32_MAX);
    }
}

/// For a division by multiplying: n / divisor is (n + the high half of n * magic) >> shift.
template <class T>
CUBELAB_API void GetUintDivMagicAndShift(T& magic, T& shift, T divisor)
{
    static_assert(SupportType<T, uint32_t, uint64_t>(), "the divisor is a uint32_t or a uint64_t");
    shift = 64 - CountLeadingZero(divisor - 1);
    magic = (((__uint128_t{1} << shift) - divisor) << 8 * sizeof(T)) / divisor + 1;
}

/// The value of type U that has these bits.
template <class T, class U>
constexpr U GetScalarBitcodeValue(T value)
{
    if constexpr (sizeof(T) == sizeof(U)) {
        return __builtin_bit_cast(U, value);
    } else {
        U other = {};
        __builtin_memcpy(&other, &value, Std::min(sizeof value, sizeof other));
        return other;
    }
}

union NotNumUnion {
    float f;
    uint32_t i;
};

// The older names.
// clang-format off
CUBELAB_API int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
template <int BIT> CUBELAB_API int64_t ScalarGetCountOfValue(uint64_t value) { return GetBitCount<BIT>(value); }
template <int BIT> CUBELAB_API int64_t ScalarGetSFFValue(uint64_t value) { return GetSFFValue<BIT>(value); }
template <class T, class U, RoundMode MODE> CUBELAB_API U ScalarCast(T value) { return Cast<T, U, MODE>(value); }
// clang-format on

template <class T>
CUBELAB_API T ReadGmByPassDCache(const T* address)
{
    static_assert(std::is_integral_v<T>, "ReadGmByPassDCache takes an integer of 8 to 64 bits");
    return cubelab::sdk::LoadPastCache("ReadGmByPassDCache", address, 0);
}

template <class T>
CUBELAB_API void WriteGmByPassDCache(T* address, T value)
{
    static_assert(std::is_integral_v<T>, "WriteGmByPassDCache takes an integer of 8 to 64 bits");
    cubelab::sdk::StorePastCache("WriteGmByPassDCache", address, 0, value);
}

/// The offset counts bytes.
template <class T>
CUBELAB_API void DataCachePreload(const GlobalTensor<uint64_t>& src, T offset)
{
    cubelab::sdk::PreloadLine("DataCachePreload", src.Operand().address + offset);
}

}  // namespace AscendC
