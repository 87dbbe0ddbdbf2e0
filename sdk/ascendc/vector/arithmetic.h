// The calls of model/isa/vector_table.h on memory. Each has two forms: on the first `count` elements, and in repeats.
#pragma once

#include "sdk/ascendc/vector/arguments.h"
#include "sdk/types/precision.h"

// clang-format off
#define CUBELAB_BODY(Name, ...)                                                                                        \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        constexpr auto ROW = cubelab::isa::VectorRow::Name;                                                            \
        __VA_ARGS__;                                                                                                   \
    }
#define CUBELAB_REPEATS cubelab::sdk::vector::Mask mask, int64_t repeats
// The trailing template arguments choose among the card's approximations.
#define CUBELAB_CHOSEN {ROW, (vec::KeepsSubnormals(CONFIG.algo) || ...)}

#define CUBELAB_UNARY(Name)                                                                                            \
    CUBELAB_ADDRESSABLE(Name)                                                                                          \
    template <class T, const auto&... CONFIG, class = std::void_t<decltype(CONFIG.algo)...>>                           \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count)                         \
    CUBELAB_BODY(Name, vec::Map(CUBELAB_CHOSEN, vec::Count(count), vec::Packed(dst), {vec::Packed(src)}))              \
    template <class T, bool SETS_MASK = true, const auto&... CONFIG>                                                   \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, CUBELAB_REPEATS,                       \
                          const UnaryRepeatParams& params)                                                             \
    CUBELAB_BODY(Name, vec::Map(CUBELAB_CHOSEN, {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),       \
                                {vec::Strided(src, vec::Src(params))}))

#define CUBELAB_BINARY_OF(Name, U, ...)                                                                                \
    CUBELAB_ADDRESSABLE(Name)                                                                                          \
    template <__VA_ARGS__, const auto&... CONFIG>                                                                      \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, int32_t count)  \
    CUBELAB_BODY(Name, vec::Map(CUBELAB_CHOSEN, vec::Count(count), vec::Packed(dst),                                   \
                                {vec::Packed(a), vec::Packed(b)}))                                                     \
    template <__VA_ARGS__, bool SETS_MASK = true, const auto&... CONFIG>                                               \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b,                 \
                          CUBELAB_REPEATS, const BinaryRepeatParams& params)                                           \
    CUBELAB_BODY(Name, vec::Map(CUBELAB_CHOSEN, {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),       \
                                {vec::Strided(a, vec::Src0(params)), vec::Strided(b, vec::Src1(params))}))
#define CUBELAB_BINARY(Name) CUBELAB_BINARY_OF(Name, T, class T)
#define CUBELAB_MIXED(Name) CUBELAB_BINARY_OF(Name, U, class T, class U)
#define CUBELAB_TO_FLOAT CUBELAB_MIXED

// A program may also name the scalar's type, before it says whether the call sets the mask.
#define CUBELAB_WITH_SCALAR_TYPE(Name)                                                                                 \
    template <class T, class, bool SETS_MASK = true, class S>                                                          \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& a, const S& b, int32_t count)               \
    { Name<T, SETS_MASK>(dst, a, b, count); }                                                                          \
    template <class T, class, bool SETS_MASK = true, class S, class... Rounds>                                         \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& a, const S& b, CUBELAB_REPEATS,             \
                          const UnaryRepeatParams& params, Rounds... rounds)                                           \
    { Name<T, SETS_MASK>(dst, a, b, mask, repeats, params, rounds...); }

#define CUBELAB_SCALAR(Name)                                                                                           \
    CUBELAB_ADDRESSABLE(Name)                                                                                          \
    template <class = BinaryDefaultType, bool SETS_MASK = true, const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG,    \
              class T, class A, class B>                                                                               \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const A& a, const B& b, int32_t count)                            \
    CUBELAB_BODY(Name, vec::MapWithScalar<T, CONFIG.scalarTensorIndex>(ROW, vec::Count(count, SETS_MASK),              \
                                                                       vec::Packed(dst), a, b))                        \
    template <class = BinaryDefaultType, bool SETS_MASK = true, const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG,    \
              class T, class A, class B>                                                                               \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const A& a, const B& b, CUBELAB_REPEATS,                          \
                          const UnaryRepeatParams& params)                                                             \
    CUBELAB_BODY(Name, vec::MapWithScalar<T, CONFIG.scalarTensorIndex>(                                                \
                           ROW, {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)), a, b,                 \
                           vec::Src(params)))                                                                          \
    CUBELAB_WITH_SCALAR_TYPE(Name)

#define CUBELAB_TO_HALF(Name)                                                                                          \
    template <class = BinaryDefaultType, class = BinaryDefaultType,                                                    \
              const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG, class A, class B>                                    \
    CUBELAB_API void Name(const LocalTensor<half>& dst, const A& a, const B& b, int64_t count)                         \
    CUBELAB_BODY(Name, vec::MapWithScalar<float, CONFIG.scalarTensorIndex>(ROW, vec::Count(count), vec::Packed(dst),   \
                                                                           a, b))

#define CUBELAB_SCALED(Name)                                                                                           \
    CUBELAB_ADDRESSABLE(Name)                                                                                          \
    template <class T, class U, class S>                                                                               \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const S& scalar, int32_t count)        \
    CUBELAB_BODY(Name, vec::Map({ROW}, vec::Count(count), vec::Packed(dst),                                            \
                                {vec::Packed(src), vec::ScalarFor<U>(scalar)}))                                        \
    template <class T, class U, bool SETS_MASK = true, class S>                                                        \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const S& scalar, CUBELAB_REPEATS,      \
                          const UnaryRepeatParams& params)                                                             \
    CUBELAB_BODY(Name, vec::Map({ROW}, {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),                \
                                {vec::Strided(src, vec::Src(params)), vec::ScalarFor<U>(scalar)}))

#define CUBELAB_SHIFT_OF(Name, rounds, ...)                                                                            \
    template <class T, bool SETS_MASK = true, class By>                                                                \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const By& by, int32_t count)           \
    CUBELAB_BODY(Name, vec::Map({ROW}, vec::Count(count, SETS_MASK), vec::Packed(dst),                                 \
                                {vec::Packed(src), vec::Side<T, false>(by, vec::Argument::Kind::Packed, {})}))         \
    template <class T, bool SETS_MASK = true>                                                                          \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t by, CUBELAB_REPEATS,           \
                          __VA_ARGS__)                                                                                 \
    CUBELAB_BODY(Name, vec::Map({ROW, false, rounds}, {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)), \
                                {vec::Strided(src, vec::Src(params)), vec::ScalarFor<T>(by)}))                         \
    CUBELAB_WITH_SCALAR_TYPE(Name)
#define CUBELAB_SHIFT(Name) CUBELAB_SHIFT_OF(Name, false, const UnaryRepeatParams& params)
#define CUBELAB_ROUNDING_SHIFT(Name)                                                                                   \
    CUBELAB_SHIFT_OF(Name, rounds && std::is_signed_v<T>, const UnaryRepeatParams& params, bool rounds = false)

namespace AscendC {

#define CUBELAB_ROW(Name, op, shape, rate, narrow, wide, ...)                                                          \
    CUBELAB_IF_ANY_HERE(narrow, wide, CUBELAB_##shape)(Name)
#if CUBELAB_3510
#define CUBELAB_IF_ANY_HERE(narrow, wide, forms) CUBELAB_IF_ANY(wide, forms, CUBELAB_NOTHING)
#else
#define CUBELAB_IF_ANY_HERE(narrow, wide, forms) CUBELAB_IF_ANY(narrow, forms, CUBELAB_NOTHING)
#endif
#include "model/isa/vector_table.h"
// clang-format on

#if CUBELAB_3510
inline constexpr ExpConfig DEFAULT_EXP_CONFIG = {};
inline constexpr LnConfig DEFAULT_LN_CONFIG = {};
inline constexpr ReciprocalConfig DEFAULT_RECIPROCAL_CONFIG = {};
inline constexpr SqrtConfig DEFAULT_SQRT_CONFIG = {};
inline constexpr RsqrtConfig DEFAULT_RSQRT_CONFIG = {};
inline constexpr DivConfig DEFAULT_DIV_CONFIG = {};

template <class T>
CUBELAB_API void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& a,
                      const LocalTensor<T>& b, int64_t count)
{
    cubelab::sdk::vector::MultiplyLong(low.Operand(), high.Operand(), a.Operand(), b.Operand(), count);
}
#endif

}  // namespace AscendC

#undef CUBELAB_BODY
#undef CUBELAB_REPEATS
#undef CUBELAB_CHOSEN
#undef CUBELAB_UNARY
#undef CUBELAB_BINARY_OF
#undef CUBELAB_BINARY
#undef CUBELAB_MIXED
#undef CUBELAB_TO_FLOAT
#undef CUBELAB_WITH_SCALAR_TYPE
#undef CUBELAB_SCALAR
#undef CUBELAB_TO_HALF
#undef CUBELAB_SCALED
#undef CUBELAB_SHIFT_OF
#undef CUBELAB_SHIFT
#undef CUBELAB_ROUNDING_SHIFT
#undef CUBELAB_IF_ANY_HERE
