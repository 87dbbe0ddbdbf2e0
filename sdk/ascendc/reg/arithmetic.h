// Arithmetic on registers, most of it from model/isa/vector_table.h. The types follow from the registers, so the
// leading template arguments are only accepted.
#pragma once

#include "sdk/ascendc/reg/tensor.h"

namespace cubelab::sdk::vector::reg {

template <auto MODE>
inline constexpr bool MERGES = Merges(MODE);
template <auto MODE>
inline constexpr bool KEEPS_SUBNORMALS = KeepsSubnormals(MODE);

template <class T, class S>
CUBELAB_API Value ScalarOf(const S& value)
{
    if constexpr (!std::is_base_of_v<Encoded<DTYPE_OF<T>>, T> || std::is_same_v<T, S>) {
        return {nullptr, DTYPE_OF<T>, PatternOf(static_cast<T>(value))};
    } else {
        return {nullptr, DTYPE_OF<T>, PatternOf(static_cast<uint8_t>(value))};
    }
}

/// The amount has 16 bits whatever the elements have, and from 64 on all amounts do the same.
template <class T>
CUBELAB_API Value ShiftAmount(int16_t by)
{
    return ScalarOf<T>(by < 64 ? by : 64);
}

}  // namespace cubelab::sdk::vector::reg

// clang-format off
#define CUBELAB_BODY(Name, ...)                                                                                        \
    {                                                                                                                  \
        namespace reg = cubelab::sdk::vector::reg;                                                                     \
        constexpr auto ROW = cubelab::isa::VectorRow::Name;                                                            \
        reg::Map(__VA_ARGS__);                                                                                         \
    }

#define CUBELAB_UNARY(Name)                                                                                            \
    template <class = DefaultType, auto MODE = MaskMergeMode::ZEROING, class T>                                        \
    CUBELAB_API void Name(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask)                             \
    CUBELAB_BODY(Name, {ROW, reg::KEEPS_SUBNORMALS<MODE>}, {&mask, reg::MERGES<MODE>}, dst, {src})

#define CUBELAB_BINARY(Name)                                                                                           \
    template <class = DefaultType, auto MODE = MaskMergeMode::ZEROING, class T>                                        \
    CUBELAB_API void Name(RegTensor<T>& dst, const RegTensor<T>& a, const RegTensor<T>& b, const MaskReg& mask)        \
    CUBELAB_BODY(Name, {ROW, reg::KEEPS_SUBNORMALS<MODE>}, {&mask, reg::MERGES<MODE>}, dst, {a, b})
#define CUBELAB_MIXED CUBELAB_BINARY

#define CUBELAB_SCALAR_OF(Name, Convert)                                                                               \
    template <class = DefaultType, class S, auto MODE = MaskMergeMode::ZEROING, class T>                               \
    CUBELAB_API void Name(RegTensor<T>& dst, const RegTensor<T>& src, S scalar, const MaskReg& mask)                   \
    CUBELAB_BODY(Name, {ROW}, {&mask, reg::MERGES<MODE>}, dst, {src, reg::Convert<T>(scalar)})
#define CUBELAB_SCALAR(Name) CUBELAB_SCALAR_OF(Name, ScalarOf)
#define CUBELAB_SCALED CUBELAB_SCALAR
#define CUBELAB_SCALAR_SHIFT(Name) CUBELAB_SCALAR_OF(Name, ShiftAmount)

#define CUBELAB_SHIFT(Name)                                                                                            \
    template <class = DefaultType, class = DefaultType, auto MODE = MaskMergeMode::ZEROING, class T, class By>         \
    CUBELAB_API void Name(RegTensor<T>& dst, const RegTensor<T>& src, const RegTensor<By>& by, const MaskReg& mask)    \
    {                                                                                                                  \
        static_assert(sizeof(By) == sizeof(T), "the amounts are as wide as the elements");                             \
        CUBELAB_BODY(Name, {ROW}, {&mask, reg::MERGES<MODE>}, dst, {src, by})                                          \
    }
#define CUBELAB_ROUNDING_SHIFT CUBELAB_SHIFT

#define CUBELAB_TO_FLOAT(Name)                                                                                         \
    template <class = DefaultType, class = DefaultType, RegLayout LAYOUT = RegLayout::ZERO,                            \
              auto MODE = MaskMergeMode::ZEROING, class T>                                                             \
    CUBELAB_API void Name(RegTensor<float>& dst, const RegTensor<T>& a, const RegTensor<T>& b, const MaskReg& mask)    \
    CUBELAB_BODY(Name, {ROW}, {&mask, reg::MERGES<MODE>, LAYOUT}, dst, {a, b})

#define CUBELAB_TO_HALF(Name)                                                                                          \
    template <class = DefaultType, class = DefaultType, class S, RegLayout LAYOUT = RegLayout::ZERO>                   \
    CUBELAB_API void Name(RegTensor<half>& dst, const RegTensor<float>& src, S scalar, const MaskReg& mask)            \
    CUBELAB_BODY(Name, {ROW}, {&mask, false, LAYOUT}, dst, {src, reg::ScalarOf<float>(scalar)})

#define CUBELAB_REG_COMPARE_WITH_SCALAR(Name)                                                                          \
    template <class = DefaultType, CMPMODE MODE = CMPMODE::EQ, class T, class S>                                       \
    CUBELAB_API void Name(MaskReg& dst, const RegTensor<T>& src, S scalar, const MaskReg& mask)                        \
    {                                                                                                                  \
        namespace reg = cubelab::sdk::vector::reg;                                                                     \
        reg::Compare(#Name, dst, src, reg::ScalarOf<T>(scalar), MODE, mask);                                           \
    }

#define CUBELAB_REG_REDUCE_FORM(Name, type, groupBytes, ...)                                                           \
    template <__VA_ARGS__, class T, class U>                                                                           \
    CUBELAB_API void Name(RegTensor<T>& dst, const RegTensor<U>& src, const MaskReg& mask)                             \
    {                                                                                                                  \
        cubelab::sdk::vector::reg::ReduceGroups(#Name, type, groupBytes, dst, src, mask);                              \
    }

// The mode follows two types or one.
#define CUBELAB_REG_REDUCE(Name, type, groupBytes, ...)                                                                \
    CUBELAB_REG_REDUCE_FORM(Name, type, groupBytes, __VA_ARGS__, CUBELAB_ACCEPTED,                                     \
                            MaskMergeMode = MaskMergeMode::ZEROING)                                                    \
    CUBELAB_REG_REDUCE_FORM(Name, type, groupBytes, __VA_ARGS__, MaskMergeMode)
#define CUBELAB_ACCEPTED class = DefaultType

namespace AscendC::Reg {

#define CUBELAB_ROW(Name, op, shape, rate, narrow, wide, registers, ...)                                               \
    CUBELAB_IF_ANY(registers, CUBELAB_##shape, CUBELAB_NOTHING)(Name)
#include "model/isa/vector_table.h"

CUBELAB_REG_COMPARE_WITH_SCALAR(Compares)
CUBELAB_REG_COMPARE_WITH_SCALAR(CompareScalar)

CUBELAB_REG_REDUCE(Reduce, TYPE, VECTOR_REG_WIDTH, ReduceType TYPE = ReduceType::SUM, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceDataBlock, TYPE, cubelab::BLOCK_BYTES, ReduceType TYPE = ReduceType::SUM, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(PairReduceElem, ReduceType::SUM, 2 * sizeof(U), PairReduce = PairReduce::SUM, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceSum, ReduceType::SUM, VECTOR_REG_WIDTH, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceMax, ReduceType::MAX, VECTOR_REG_WIDTH, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceMin, ReduceType::MIN, VECTOR_REG_WIDTH, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceSumWithDataBlock, ReduceType::SUM, cubelab::BLOCK_BYTES, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceMaxWithDataBlock, ReduceType::MAX, cubelab::BLOCK_BYTES, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceMinWithDataBlock, ReduceType::MIN, cubelab::BLOCK_BYTES, CUBELAB_ACCEPTED)
// clang-format on

template <class = DefaultType, CMPMODE MODE = CMPMODE::EQ, class T>
CUBELAB_API void Compare(MaskReg& dst, const RegTensor<T>& a, const RegTensor<T>& b, const MaskReg& mask)
{
    cubelab::sdk::vector::reg::Compare("Compare", dst, a, b, MODE, mask);
}

template <class = DefaultType, class = DefaultType,
          const CastTrait& TRAIT = cubelab::sdk::vector::reg::DEFAULT_CAST_TRAIT, class T, class U>
CUBELAB_API void Cast(RegTensor<T>& dst, const RegTensor<U>& src, const MaskReg& mask)
{
    // Clang 19 crashes on the address of a trait that is a static variable in a template's function.
    constexpr CastTrait COPY = TRAIT;
    cubelab::sdk::vector::reg::Cast("Cast", mask, dst, src, COPY);
}

template <class = DefaultType, RoundMode ROUNDING = RoundMode::CAST_NONE, MaskMergeMode MODE = MaskMergeMode::ZEROING,
          class T>
CUBELAB_API void Truncate(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask)
{
    cubelab::sdk::vector::reg::Cast("Truncate", mask, dst, src, {RegLayout::UNKNOWN, SatMode::UNKNOWN, MODE, ROUNDING});
}

template <class = DefaultType, class S, class T>
CUBELAB_API void Duplicate(RegTensor<T>& dst, S scalar)
{
    namespace reg = cubelab::sdk::vector::reg;
    reg::Move("Duplicate", {}, dst, reg::ScalarOf<T>(scalar));
}

template <class = DefaultType, MaskMergeMode MODE = MaskMergeMode::ZEROING, class S, class T>
CUBELAB_API void Duplicate(RegTensor<T>& dst, S scalar, const MaskReg& mask)
{
    namespace reg = cubelab::sdk::vector::reg;
    reg::Move("Duplicate", {&mask, reg::MERGES<MODE>}, dst, reg::ScalarOf<T>(scalar));
}

template <class = DefaultType, MaskMergeMode MODE = MaskMergeMode::MERGING, class T>
CUBELAB_API void Move(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask)
{
    namespace reg = cubelab::sdk::vector::reg;
    reg::Move("Move", {&mask, reg::MERGES<MODE>}, dst, src);
}

template <class = DefaultType, class T>
CUBELAB_API void Move(RegTensor<T>& dst, const RegTensor<T>& src)
{
    dst = src;
}

/// Counts up from `least`, or down to it.
template <class = DefaultType, IndexOrder ORDER = IndexOrder::INCREASE_ORDER, class S, class T>
CUBELAB_API void Arange(RegTensor<T>& dst, S least)
{
    namespace reg = cubelab::sdk::vector::reg;
    const reg::Value minusLastLane = reg::ScalarOf<T>(1 - static_cast<int32_t>(VECTOR_REG_WIDTH / sizeof(T)));
    reg::NumberLanes(dst, reg::ScalarOf<T>(least), ORDER == IndexOrder::INCREASE_ORDER ? nullptr : &minusLastLane);
}

}  // namespace AscendC::Reg

#undef CUBELAB_BODY
#undef CUBELAB_UNARY
#undef CUBELAB_BINARY
#undef CUBELAB_MIXED
#undef CUBELAB_SCALAR_OF
#undef CUBELAB_SCALAR
#undef CUBELAB_SCALED
#undef CUBELAB_SCALAR_SHIFT
#undef CUBELAB_SHIFT
#undef CUBELAB_ROUNDING_SHIFT
#undef CUBELAB_TO_FLOAT
#undef CUBELAB_TO_HALF
#undef CUBELAB_REG_COMPARE_WITH_SCALAR
#undef CUBELAB_REG_REDUCE_FORM
#undef CUBELAB_REG_REDUCE
#undef CUBELAB_ACCEPTED
