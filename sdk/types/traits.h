// The constants, type traits and integer helpers that come with kernel_operator.h.
#pragma once

#include <type_traits>

#include "sdk/types/front.h"
#include "sdk/types/tuple.h"

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

namespace AscendC {

using int4b_t = cubelab::sdk::Int4;
using fp8_e8m0_t = ::fp8_e8m0_t;
using mx_fp8_e4m3_t = cubelab::sdk::MxEncoded<cubelab::DType::Fp8E4M3>;
using mx_fp8_e5m2_t = cubelab::sdk::MxEncoded<cubelab::DType::Fp8E5M2>;

inline constexpr uint16_t ONE_BLK_SIZE = cubelab::BLOCK_BYTES;
inline constexpr int32_t DEFAULT_C0_SIZE = cubelab::BLOCK_BYTES;
inline constexpr int32_t BLOCK_CUBE = cubelab::FRACTAL_ROWS;
inline constexpr int32_t CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;
inline constexpr int32_t BYTE_PER_FRACTAL = cubelab::FRACTAL_BYTES;
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr uint8_t PAD_SIZE = 4;

namespace Std {
using std::add_const;
using std::add_const_t;
using std::add_cv;
using std::add_cv_t;
using std::add_lvalue_reference;
using std::add_lvalue_reference_t;
using std::add_pointer;
using std::add_pointer_t;
using std::add_rvalue_reference;
using std::add_rvalue_reference_t;
using std::add_volatile;
using std::add_volatile_t;
using std::bool_constant;
using std::conditional;
using std::conditional_t;
using std::enable_if;
using std::enable_if_t;
using std::false_type;
using std::forward;
using std::index_sequence;
using std::integral_constant;
using std::is_array;
using std::is_array_v;
using std::is_base_of;
using std::is_base_of_v;
using std::is_const;
using std::is_const_v;
using std::is_convertible;
using std::is_convertible_v;
using std::is_integral;
using std::is_integral_v;
using std::is_pointer;
using std::is_pointer_v;
using std::is_reference;
using std::is_reference_v;
using std::is_same;
using std::is_same_v;
using std::is_void;
using std::is_void_v;
using std::make_index_sequence;
using std::remove_const;
using std::remove_const_t;
using std::remove_cv;
using std::remove_cv_t;
using std::remove_pointer;
using std::remove_pointer_t;
using std::remove_reference;
using std::remove_reference_t;
using std::remove_volatile;
using std::remove_volatile_t;
using std::true_type;

template <size_t VALUE>
using Int = integral_constant<size_t, VALUE>;

template <class T, class U>
using IsSame = is_same<T, U>;

template <class T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;

template <class T, class... Candidates>
inline constexpr bool is_one_of_v = (is_same_v<T, Candidates> || ...);

template <class T, class U>
constexpr auto min(T a, U b)
{
    return a < b ? a : b;
}

template <class T, class U>
constexpr auto max(T a, U b)
{
    return a > b ? a : b;
}

template <class T>
T sqrt(T value)
{
    static_assert(is_one_of_v<T, float, int64_t>, "sqrt takes float or int64_t");
    return is_same_v<T, float> ? __builtin_sqrtf(value) : __builtin_sqrtl(value);
}

template <class T>
constexpr T abs(T value)
{
    static_assert(is_one_of_v<T, int8_t, int16_t, int32_t, int64_t, float>, "abs takes a signed integer or float");
    return value <= 0 ? 0 - value : value;
}

template <class T, class U>
constexpr auto ceil_division(T value, U divisor)
{
    return (value + divisor - 1) / divisor;
}

template <class T, class U>
constexpr auto ceil_align(T value, U multiple)
{
    return ceil_division(value, multiple) * multiple;
}
}  // namespace Std

template <class T, class U>
struct IsSameType : std::is_same<T, U> {};

template <bool CONDITION, class T, class U>
struct Conditional : std::conditional<CONDITION, T, U> {};

template <class T, class... Candidates>
constexpr bool SupportType()
{
    return Std::is_one_of_v<T, Candidates...>;
}

template <class T>
struct SizeOfBits : std::integral_constant<uint32_t, cubelab::sdk::BITS_OF<T>> {};

template <class T>
using PrimT = T;

constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor) { return (value + divisor - 1) / divisor; }
constexpr uint32_t AlignUp(uint32_t value, uint32_t multiple) { return DivCeil(value, multiple) * multiple; }
constexpr uint32_t Ceil(uint32_t value, uint32_t divisor) { return divisor == 0 ? 0 : DivCeil(value, divisor); }
constexpr int32_t CeilDivision(int32_t value, int32_t divisor)
{
    return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

}  // namespace AscendC
