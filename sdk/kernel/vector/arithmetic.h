// Arithmetic, lane by lane. A line gives an operation its two forms: on the first `count` elements, and in repeats.
#pragma once

#include "sdk/kernel/vector/operands.h"

namespace cubelab::sdk::vector {

namespace reg {
}

/// One of the two sources of an operation with a scalar. The scalar may come first, and may be a tensor's element.
template <class T, bool IS_SCALAR, class Source>
CUBELAB_API Argument Side(const Source& scalar, Argument::Kind /*kind*/, const Strides& /*strides*/)
{
    return Scalar(static_cast<T>(scalar));
}

template <class T, bool IS_SCALAR, class U>
CUBELAB_API Argument Side(const AscendC::LocalTensor<U>& tensor, Argument::Kind kind, const Strides& strides)
{
    return {tensor.Operand(), IS_SCALAR ? Argument::Kind::FirstElement : kind, strides};
}

template <class T>
inline constexpr bool IS_TENSOR = false;
template <class T>
inline constexpr bool IS_TENSOR<AscendC::LocalTensor<T>> = true;

/// `T` is the scalar's type, and `INDEX` says which of two tensors holds it.
template <class T, int INDEX, class A, class B>
CUBELAB_API void MapWithScalar(const Function& function, const Extent& extent, const Argument& to, const A& a,
                               const B& b, const Strides& strides = {})
{
    constexpr bool BOTH = IS_TENSOR<A> && IS_TENSOR<B>;
    Map(function, extent, to,
        {Side < T, BOTH && INDEX == 0 > (a, to.kind, strides), Side < T, BOTH && INDEX != 0 > (b, to.kind, strides)});
}

template <class... Config>
CUBELAB_API Function With(const Function& function, const Config&... config)
{
    return function.KeepingSubnormals((KeepsSubnormals(config.algo) || ...));
}

}  // namespace cubelab::sdk::vector

// Using-declarations hide a program's own global names, where a using-directive would be ambiguous with them.
// clang-format off
#define CUBELAB_FUNCTION(Name, op, ...)                                                                                \
    namespace vec = cubelab::sdk::vector;                                                                              \
    namespace reg = vec::reg;                                                                                          \
    namespace types = vec::types;                                                                                      \
    using vec::Function, vec::Types, vec::IS_TENSOR, types::D, types::FLOAT, types::ANY_FLOAT, types::INT16,           \
        types::INT32, types::INT64, types::INTEGER, types::NUMBER, types::BASIC, types::SIGNED, types::REAL,           \
        types::SUMS, types::PRODUCTS, types::FUSED, types::BITWISE, types::SHIFTED, types::MOVED;                      \
    static constexpr Function FUNCTION = {#Name, cubelab::isa::VectorOp::op, __VA_ARGS__}

// The trailing template arguments choose among the card's approximations.
#define CUBELAB_UNARY(Name, ...)                                                                                       \
    template <class T, const auto&... CONFIG>                                                                          \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count)                         \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, __VA_ARGS__);                                                                           \
        vec::Map(vec::With(FUNCTION, CONFIG...), vec::Count(count), vec::Packed(dst), {vec::Packed(src)});             \
    }                                                                                                                  \
    template <class T, bool SETS_MASK = true, const auto&... CONFIG>                                                   \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubelab::sdk::vector::Mask mask,       \
                          int64_t repeats, const UnaryRepeatParams& params)                                            \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, __VA_ARGS__);                                                                           \
        vec::Map(vec::With(FUNCTION, CONFIG...), {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),      \
            {vec::Strided(src, vec::Src(params))});                                                                    \
    }

#define CUBELAB_BINARY_OF(TYPES, U, Name, ...)                                                                         \
    template <TYPES, const auto&... CONFIG>                                                                            \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, int32_t count)  \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, __VA_ARGS__);                                                                           \
        vec::Map(vec::With(FUNCTION, CONFIG...), vec::Count(count), vec::Packed(dst), {vec::Packed(a), vec::Packed(b)}); \
    }                                                                                                                  \
    template <TYPES, bool SETS_MASK = true, const auto&... CONFIG>                                                     \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b,                 \
                          cubelab::sdk::vector::Mask mask, int64_t repeats, const BinaryRepeatParams& params)          \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, __VA_ARGS__);                                                                           \
        vec::Map(vec::With(FUNCTION, CONFIG...), {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),      \
            {vec::Strided(a, vec::Src0(params)), vec::Strided(b, vec::Src1(params))});                                 \
    }
#define CUBELAB_TWO_TYPES class T, class U
#define CUBELAB_BINARY(...) CUBELAB_BINARY_OF(class T, T, __VA_ARGS__)
#define CUBELAB_MIXED_BINARY(...) CUBELAB_BINARY_OF(CUBELAB_TWO_TYPES, U, __VA_ARGS__)

#define CUBELAB_WITH_SCALAR(Name, ...)                                                                                 \
    template <class = BinaryDefaultType, bool SETS_MASK = true, const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG,    \
              class T, class A, class B>                                                                               \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const A& a, const B& b, int32_t count)                            \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, __VA_ARGS__);                                                                           \
        vec::MapWithScalar<T, CONFIG.scalarTensorIndex>(FUNCTION, vec::Count(count, SETS_MASK), vec::Packed(dst), a, b); \
    }                                                                                                                  \
    template <class = BinaryDefaultType, bool SETS_MASK = true, const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG,    \
              class T, class A, class B>                                                                               \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const A& a, const B& b, cubelab::sdk::vector::Mask mask,          \
                          int64_t repeats, const UnaryRepeatParams& params)                                            \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, __VA_ARGS__);                                                                           \
        vec::MapWithScalar<T, CONFIG.scalarTensorIndex>(FUNCTION, {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)), a, \
                                                   b, vec::Src(params));                                               \
    }

namespace AscendC {

CUBELAB_UNARY(Abs, Abs, {FLOAT, SIGNED})
CUBELAB_UNARY(Not, Not, {INT16, INTEGER | FLOAT})
CUBELAB_UNARY(Relu, Move, {FLOAT | INT32, FLOAT | INT32 | INT64}, Function::RELU)
CUBELAB_UNARY(Exp, Exp, REAL, Function::FLUSHES)
CUBELAB_UNARY(Ln, Ln, REAL, Function::FLUSHES)
CUBELAB_UNARY(Sqrt, Sqrt, REAL, Function::FLUSHES)
CUBELAB_UNARY(Rsqrt, Rsqrt, REAL, Function::FLUSHES)
CUBELAB_UNARY(Reciprocal, Reciprocal, {FLOAT, FLOAT | INT64}, Function::FLUSHES)

CUBELAB_BINARY(Add, Add, SUMS)
CUBELAB_BINARY(Sub, Sub, SUMS)
CUBELAB_BINARY(Mul, Mul, PRODUCTS)
CUBELAB_BINARY(Div, Div, {FLOAT, FLOAT | INT16 | INT32 | INT64}, Function::FLUSHES)
CUBELAB_BINARY(Max, Max, SUMS)
CUBELAB_BINARY(Min, Min, SUMS)
CUBELAB_BINARY(And, And, BITWISE)
CUBELAB_BINARY(Or, Or, BITWISE)
CUBELAB_BINARY(AddRelu, Add, {FLOAT | INT16, FLOAT | INT16 | INT64}, Function::RELU)
CUBELAB_BINARY(SubRelu, Sub, {FLOAT | INT16, FLOAT | INT16 | INT64}, Function::RELU)
CUBELAB_BINARY(FusedMulAdd, MulAdd, FUSED, Function::SCALES_DST)
CUBELAB_BINARY(MulAddRelu, MulAdd, FUSED, Function::SCALES_DST | Function::RELU)
CUBELAB_BINARY(FusedMulAddRelu, MulAdd, FUSED, Function::SCALES_DST | Function::RELU)

CUBELAB_MIXED_BINARY(MulAddDst, MulAdd, FUSED, Function::ADDS_TO_DST | Function::MAY_WIDEN)
CUBELAB_MIXED_BINARY(MulCast, Mul, {{D::Fp16}, {D::Fp16, D::Int64}}, Function::NARROWS)
CUBELAB_MIXED_BINARY(AddReluCast, Add, {FLOAT | INT16, FLOAT | INT16 | INT64}, Function::NARROWS | Function::RELU)
CUBELAB_MIXED_BINARY(SubReluCast, Sub, {FLOAT | INT16, FLOAT | INT16 | INT64}, Function::NARROWS | Function::RELU)

CUBELAB_WITH_SCALAR(Adds, Add, SUMS)
CUBELAB_WITH_SCALAR(Muls, Mul, PRODUCTS)
CUBELAB_WITH_SCALAR(Maxs, Max, SUMS)
CUBELAB_WITH_SCALAR(Mins, Min, SUMS)
CUBELAB_WITH_SCALAR(LeakyRelu, LeakyRelu, REAL)

#if CUBELAB_3510
CUBELAB_UNARY(Neg, Negate, {{}, SIGNED})
CUBELAB_BINARY(Prelu, LeakyRelu, {{}, FLOAT})
CUBELAB_BINARY(AbsSub, AbsSub, {{}, FLOAT})
CUBELAB_BINARY(FusedAbsSub, AbsSub, {{}, FLOAT})
CUBELAB_MIXED_BINARY(ExpSub, ExpSub, {{}, FLOAT}, Function::MAY_WIDEN)
CUBELAB_MIXED_BINARY(FusedExpSub, ExpSub, {{}, FLOAT}, Function::MAY_WIDEN)
CUBELAB_WITH_SCALAR(Subs, Sub, {{}, PRODUCTS.wide})
CUBELAB_WITH_SCALAR(Divs, Div, {{}, FLOAT | INT64})
CUBELAB_WITH_SCALAR(Ands, And, {{}, INT16 | INT64})
CUBELAB_WITH_SCALAR(Ors, Or, {{}, INT16 | INT64})
#endif
// clang-format on

/// dst += src * scalar
template <class T, class U, class S>
CUBELAB_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const S& scalar, int32_t count)
{
    CUBELAB_FUNCTION(Axpy, MulAdd, FUSED, Function::ADDS_TO_DST | Function::MAY_WIDEN);
    vec::Map(FUNCTION, vec::Count(count), vec::Packed(dst), {vec::Packed(src), vec::Scalar(static_cast<U>(scalar))});
}

template <class T, class U, bool SETS_MASK = true, class S>
CUBELAB_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const S& scalar,
                      cubelab::sdk::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& params)
{
    CUBELAB_FUNCTION(Axpy, MulAdd, FUSED, Function::ADDS_TO_DST | Function::MAY_WIDEN);
    vec::Map(FUNCTION, {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),
             {vec::Strided(src, vec::Src(params)), vec::Scalar(static_cast<U>(scalar))});
}

// A shift is by one number, or by a tensor with a number for each lane.

template <class T, bool SETS_MASK = true, class By>
CUBELAB_API void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const By& by, int32_t count)
{
    CUBELAB_FUNCTION(ShiftLeft, ShiftLeft, IS_TENSOR<By> ? Types{{}, INTEGER} : SHIFTED);
    vec::Map(FUNCTION, vec::Count(count, SETS_MASK), vec::Packed(dst),
             {vec::Packed(src), vec::Side<T, false>(by, vec::Argument::Kind::Packed, {})});
}

template <class T, bool SETS_MASK = true, class By>
CUBELAB_API void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const By& by, int32_t count)
{
    CUBELAB_FUNCTION(ShiftRight, ShiftRight, IS_TENSOR<By> ? Types{{}, INTEGER} : SHIFTED);
    vec::Map(FUNCTION, vec::Count(count, SETS_MASK), vec::Packed(dst),
             {vec::Packed(src), vec::Side<T, false>(by, vec::Argument::Kind::Packed, {})});
}

template <class T, bool SETS_MASK = true>
CUBELAB_API void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t by,
                           cubelab::sdk::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& params)
{
    CUBELAB_FUNCTION(ShiftLeft, ShiftLeft, SHIFTED);
    vec::Map(FUNCTION, {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),
             {vec::Strided(src, vec::Src(params)), vec::Scalar(static_cast<T>(by))});
}

template <class T, bool SETS_MASK = true>
CUBELAB_API void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t by,
                            cubelab::sdk::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& params,
                            bool rounds = false)
{
    CUBELAB_FUNCTION(ShiftRight, ShiftRight, SHIFTED);
    Function function = FUNCTION;
    function.op = rounds && std::is_signed_v<T> ? cubelab::isa::VectorOp::ShiftRightRounded : function.op;
    vec::Map(function, {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),
             {vec::Strided(src, vec::Src(params)), vec::Scalar(static_cast<T>(by))});
}

}  // namespace AscendC
