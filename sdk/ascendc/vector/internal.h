// Functions from inside the vendor's headers, which shipping kernels call on pointers to UB.
#pragma once

#include "sdk/ascendc/vector/move.h"

namespace cubelab::sdk::vector {

template <class T>
CUBELAB_API Argument Pointed(const T* start, Argument::Kind kind, const Strides& strides = {})
{
    return {RowAt<T>(reinterpret_cast<uint64_t>(start)), kind, strides};
}

}  // namespace cubelab::sdk::vector

namespace AscendC {

template <class T, class U>
CUBELAB_API void CastImpl(T* dst, U* src, RoundMode mode, int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    constexpr auto PACKED = vec::Argument::Kind::Packed;
    vec::Cast("CastImpl", vec::Count(count), vec::Pointed(dst, PACKED), vec::Pointed(src, PACKED), mode);
}

template <class T, class U, bool SETS_MASK = true>
CUBELAB_API void CastImpl(T* dst, U* src, RoundMode mode, cubelab::sdk::vector::Mask mask, int64_t repeats,
                          const UnaryRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    constexpr auto STRIDED = vec::Argument::Kind::Strided;
    vec::Cast("CastImpl", {mask, repeats, SETS_MASK}, vec::Pointed(dst, STRIDED, vec::Dst(params)),
              vec::Pointed(src, STRIDED, vec::Src(params)), mode);
}

template <class T>
CUBELAB_API void DuplicateImpl(T* dst, const T& value, int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::Duplicate("DuplicateImpl", vec::Count(count), vec::Pointed(dst, vec::Argument::Kind::Packed),
                   vec::Scalar(value));
}

/// The lists hold pointers or addresses.
template <class T, class Address>
CUBELAB_API void TransDataTo5HDImpl(Address* dst, Address* src, const TransDataTo5HDParams& params)
{
    uint64_t to[NCHW_CONV_ADDR_LIST_SIZE];
    uint64_t from[NCHW_CONV_ADDR_LIST_SIZE];
    __builtin_memcpy(to, static_cast<const void*>(dst), sizeof to);
    __builtin_memcpy(from, static_cast<const void*>(src), sizeof from);
    TransDataTo5HD<T>(to, from, params);
}

template <int = 0, class T>
CUBELAB_API void TransDataTo5HDImpl(T** dst, T** src, const TransDataTo5HDParams& params)
{
    TransDataTo5HDImpl<T>(dst, src, params);
}

#if !CUBELAB_3510
template <class T>
CUBELAB_API void DuplicateIntrinsicsImpl(T* dst, T value, int64_t repeats, int64_t blockStride, int64_t repeatStride)
{
    namespace vec = cubelab::sdk::vector;
    vec::Duplicate("DuplicateIntrinsicsImpl", {0, repeats, false},
                   vec::Pointed(dst, vec::Argument::Kind::Strided, {blockStride, repeatStride, 16}),
                   vec::Scalar(value));
}

// clang-format off
#define CUBELAB_BLOCK_REDUCE(Name, type)                                                                               \
    template <class T>                                                                                                 \
    CUBELAB_API void Name(T* dst, T* src, int64_t repeats, int64_t dstRepeatStride, int64_t srcBlockStride,            \
                          int64_t srcRepeatStride)                                                                     \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        constexpr auto STRIDED = vec::Argument::Kind::Strided;                                                         \
        vec::ReduceGroups({#Name, ReduceType::type}, vec::Group::Block, {0, repeats, false},                           \
                          vec::Pointed(dst, STRIDED).operand, dstRepeatStride,                                         \
                          vec::Pointed(src, STRIDED, {srcBlockStride, srcRepeatStride, 16, 16}));                      \
    }
CUBELAB_BLOCK_REDUCE(BlockReduceSumIntrinsicsImpl, SUM)
CUBELAB_BLOCK_REDUCE(BlockReduceMaxIntrinsicsImpl, MAX)
CUBELAB_BLOCK_REDUCE(BlockReduceMinIntrinsicsImpl, MIN)
#undef CUBELAB_BLOCK_REDUCE
// clang-format on
#endif

}  // namespace AscendC
