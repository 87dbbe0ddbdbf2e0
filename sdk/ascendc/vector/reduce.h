// Sums, maxima and minima: of pairs, of blocks, of repeats, and of everything.
#pragma once

#include "sdk/ascendc/vector/arguments.h"

namespace cubelab::sdk::vector {

constexpr AscendC::ReduceOrder OrderOf(bool withIndex)
{
    return withIndex ? AscendC::ReduceOrder::ORDER_VALUE_INDEX : AscendC::ReduceOrder::ORDER_ONLY_VALUE;
}

}  // namespace cubelab::sdk::vector

// clang-format off
#define CUBELAB_REDUCE_GROUPS(Name, type, group, order)                                                                \
    namespace vec = cubelab::sdk::vector;                                                                              \
    vec::ReduceGroups({#Name, type, order}, vec::Group::group, {mask, repeats, SETS_MASK}, dst.Operand(),              \
                      dstRepeatStride, vec::Strided(src, {srcBlockStride, srcRepeatStride, 16, 16}))

#define CUBELAB_REDUCE(Name, group)                                                                                    \
    template <ReduceType TYPE, class T, class U, bool SETS_MASK = true>                                                \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, cubelab::sdk::vector::Mask mask,       \
                          int64_t repeats, int64_t dstRepeatStride, int64_t srcBlockStride, int64_t srcRepeatStride,   \
                          ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)                                          \
    {                                                                                                                  \
        CUBELAB_REDUCE_GROUPS(Name, TYPE, group, order);                                                               \
    }

// The older names take their arguments in two orders.
#define CUBELAB_MASK_FIRST(Name, type)                                                                                 \
    template <class T, bool SETS_MASK = true, class U>                                                                 \
    CUBELAB_API void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, cubelab::sdk::vector::Mask mask,       \
                          int64_t repeats, int64_t dstRepeatStride, int64_t srcBlockStride, int64_t srcRepeatStride,   \
                          ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)                                          \
    {                                                                                                                  \
        CUBELAB_REDUCE_GROUPS(Name, ReduceType::type, Repeat, order);                                                  \
    }

#define CUBELAB_REPEATS_FIRST(Name, type, group)                                                                       \
    template <class T, bool SETS_MASK = true>                                                                          \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats,                       \
                          cubelab::sdk::vector::Mask mask, int64_t dstRepeatStride, int64_t srcBlockStride,            \
                          int64_t srcRepeatStride)                                                                     \
    {                                                                                                                  \
        CUBELAB_REDUCE_GROUPS(Name, ReduceType::type, group, ReduceOrder::ORDER_ONLY_VALUE);                           \
    }

#define CUBELAB_REDUCE_ALL(Name, type)                                                                                 \
    template <class T, bool SETS_MASK = true>                                                                          \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,            \
                          int32_t count, bool withIndex = false)                                                       \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        vec::ReduceAll({#Name, ReduceType::type, vec::OrderOf(withIndex)}, vec::Count(count, SETS_MASK),               \
                       dst.Operand(), vec::Packed(src), work.Operand());                                               \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,            \
                          cubelab::sdk::vector::Mask mask, int64_t repeats, int64_t srcRepeatStride,                   \
                          bool withIndex = false)                                                                      \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        vec::ReduceAll({#Name, ReduceType::type, vec::OrderOf(withIndex)}, {mask, repeats, true},                      \
                       dst.Operand(), vec::Strided(src, {1, srcRepeatStride, 16, 16}), work.Operand());                \
    }

#define CUBELAB_READ_SUM(Name)                                                                                         \
    template <class T = int64_t>                                                                                       \
    CUBELAB_API T Name()                                                                                               \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        return vec::FromBits<T>(vec::ReadResult(#Name, vec::Result::Sum));                                             \
    }

// The index comes as the bits of an integer, whatever its type.
#define CUBELAB_READ_EXTREME(Name)                                                                                     \
    template <class = void, class T>                                                                                   \
    CUBELAB_API void Name(T& value, T& index)                                                                          \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        constexpr int BITS = std::is_integral_v<T> ? 0 : 8 * sizeof(T);                                                \
        const uint64_t both = vec::ReadResult(#Name, vec::Result::Extreme, BITS);                                      \
        value = vec::FromBits<T>(both);                                                                                \
        index = vec::FromBits<T>(both >> 32);                                                                          \
    }                                                                                                                  \
    template <class = void, class T>                                                                                   \
    CUBELAB_API void Name(T& /*value*/) { cubelab::sdk::vector::RefuseOlder(#Name); }

namespace AscendC {

CUBELAB_READ_SUM(GetReduceRepeatSumSpr)
CUBELAB_READ_SUM(GetAccVal)
CUBELAB_READ_EXTREME(GetReduceRepeatMaxMinSpr)
CUBELAB_READ_EXTREME(GetReduceMaxMinCount)
CUBELAB_REDUCE(ReducePairElem, Pair)
CUBELAB_REDUCE(ReduceDataBlock, Block)
CUBELAB_REDUCE(ReduceRepeat, Repeat)
CUBELAB_MASK_FIRST(WholeReduceSum, SUM)
CUBELAB_MASK_FIRST(WholeReduceMax, MAX)
CUBELAB_MASK_FIRST(WholeReduceMin, MIN)
CUBELAB_REPEATS_FIRST(PairReduceSum, SUM, Pair)
CUBELAB_REPEATS_FIRST(BlockReduceSum, SUM, Block)
CUBELAB_REPEATS_FIRST(BlockReduceMax, MAX, Block)
CUBELAB_REPEATS_FIRST(BlockReduceMin, MIN, Block)
CUBELAB_REDUCE_ALL(ReduceSum, SUM)
CUBELAB_REDUCE_ALL(ReduceMax, MAX)
CUBELAB_REDUCE_ALL(ReduceMin, MIN)
// clang-format on

template <class T, bool SETS_MASK = true, class U>
CUBELAB_API void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, int64_t repeats,
                                 cubelab::sdk::vector::Mask mask, int64_t /*dstBlockStride*/, int64_t srcBlockStride,
                                 int64_t dstRepeatStride, int64_t srcRepeatStride)
{
    CUBELAB_REDUCE_GROUPS(RepeatReduceSum, ReduceType::SUM, Repeat, ReduceOrder::ORDER_ONLY_VALUE);
}

}  // namespace AscendC

#undef CUBELAB_REDUCE_GROUPS
#undef CUBELAB_REDUCE
#undef CUBELAB_MASK_FIRST
#undef CUBELAB_REPEATS_FIRST
#undef CUBELAB_REDUCE_ALL
#undef CUBELAB_READ_SUM
#undef CUBELAB_READ_EXTREME
