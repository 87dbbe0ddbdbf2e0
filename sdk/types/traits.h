// The constants, type traits and integer helpers that come with kernel_operator.h.
#pragma once

#include <type_traits>

#include "sdk/types/front.h"
#include "sdk/types/tuple.h"
// After the keywords, by which it knows a kernel.
#include "sdk/types/block_sizes.h"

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

inline constexpr int32_t DEFAULT_C0_SIZE = cubelab::BLOCK_BYTES;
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
using std::decay;
using std::decay_t;
using std::declval;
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
using std::is_class;
using std::is_class_v;
using std::is_const;
using std::is_const_v;
using std::is_convertible;
using std::is_convertible_v;
using std::is_function;
using std::is_function_v;
using std::is_lvalue_reference;
using std::is_lvalue_reference_v;
using std::is_pointer;
using std::is_pointer_v;
using std::is_reference;
using std::is_reference_v;
using std::is_rvalue_reference;
using std::is_rvalue_reference_v;
using std::is_same;
using std::is_same_v;
using std::is_union;
using std::is_union_v;
using std::is_void;
using std::is_void_v;
using std::make_index_sequence;
using std::move;
using std::remove_const;
using std::remove_const_t;
using std::remove_cv;
using std::remove_cv_t;
using std::remove_extent;
using std::remove_extent_t;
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

template <class T, class U>
using IsNotSame = bool_constant<!is_same_v<T, U>>;

template <class T, T... VALUES>
using IntegerSequence = std::integer_sequence<T, VALUES...>;
template <class T, T COUNT>
using MakeIntegerSequence = std::make_integer_sequence<T, COUNT>;

template <class T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
template <class T>
struct remove_cvref : remove_cv<remove_reference_t<T>> {};

/// Unlike the standard's, this counts an Int, and the next counts half.
template <class T>
struct is_integral : std::is_integral<T> {};
template <class T, T VALUE>
struct is_integral<integral_constant<T, VALUE>> : true_type {};
template <class T>
inline constexpr bool is_integral_v = is_integral<T>::value;

template <class T>
inline constexpr bool is_floating_point_v = std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half>;
template <class T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <auto VALUE, class T, class Bare = remove_cvref_t<T>>
struct is_constant : false_type {};
template <auto VALUE, class T, class U, U OWN>
struct is_constant<VALUE, T, integral_constant<U, OWN>> : bool_constant<OWN == VALUE> {};

template <class T, class... Candidates>
inline constexpr bool is_one_of_v = (is_same_v<T, Candidates> || ...);
template <class T, class... Candidates>
struct is_one_of : bool_constant<is_one_of_v<T, Candidates...>> {};

template <class T, T VALUE, T... CANDIDATES>
inline constexpr bool is_one_of_value_v = ((VALUE == CANDIDATES) || ...);
template <class T, T VALUE, T... CANDIDATES>
struct is_one_of_value : bool_constant<is_one_of_value_v<T, VALUE, CANDIDATES...>> {};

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
constexpr auto divide(T value, U divisor)
{
    return value / divisor;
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

template <bool VALUE>
struct BoolInst : std::bool_constant<VALUE> {
    using Type = BoolInst;
};
using TrueType = BoolInst<true>;
using FalseType = BoolInst<false>;

template <class T, class U>
struct IsSameType : BoolInst<std::is_same_v<T, U>> {};

/// A list of types, for SupportType to compare several at once.
template <class... Ts>
struct Tuple {};

template <bool CONDITION, class T, class U>
struct Conditional : std::conditional<CONDITION, T, U> {};

template <class T, class... Candidates>
constexpr bool SupportType()
{
    return Std::is_one_of_v<T, Candidates...>;
}

template <auto VALUE, auto... CANDIDATES>
constexpr bool SupportEnum()
{
    return ((VALUE == CANDIDATES) || ...);
}

template <class T, int... SIZES>
constexpr bool SupportBytes()
{
    return ((sizeof(T) == SIZES) || ...);
}

template <class T>
constexpr bool IsHalfByteDataType()
{
    return cubelab::sdk::BITS_OF<T> == 4;
}

template <class T>
struct SizeOfBits : std::integral_constant<uint32_t, cubelab::sdk::BITS_OF<T>> {};

template <class T>
using PrimT = typename cubelab::sdk::Primitive<T>::Type;

constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor) { return (value + divisor - 1) / divisor; }
constexpr uint32_t AlignUp(uint32_t value, uint32_t multiple) { return DivCeil(value, multiple) * multiple; }
constexpr uint32_t ConstCeil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }
constexpr uint32_t Ceil(uint32_t value, uint32_t divisor) { return divisor == 0 ? 0 : DivCeil(value, divisor); }
constexpr int32_t CeilDivision(int32_t value, int32_t divisor)
{
    return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

}  // namespace AscendC
