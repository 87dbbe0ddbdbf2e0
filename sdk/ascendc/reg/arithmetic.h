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
    template <class = DefaultType, auto MODE = MaskMergeMode::ZEROING, class U>                                        \
    CUBELAB_API void Name(U& dst, const U& src, const MaskReg& mask)                                                   \
    CUBELAB_BODY(Name, {ROW, reg::KEEPS_SUBNORMALS<MODE>}, {&mask, reg::MERGES<MODE>}, dst, {src})

#define CUBELAB_BINARY(Name)                                                                                           \
    template <class = DefaultType, auto MODE = MaskMergeMode::ZEROING, class U>                                        \
    CUBELAB_API void Name(U& dst, const U& a, const U& b, const MaskReg& mask)                                         \
    CUBELAB_BODY(Name, {ROW, reg::KEEPS_SUBNORMALS<MODE>}, {&mask, reg::MERGES<MODE>}, dst, {a, b})
#define CUBELAB_MIXED CUBELAB_BINARY

#define CUBELAB_SCALAR_OF(Name, Convert)                                                                               \
    template <class = DefaultType, class S, auto MODE = MaskMergeMode::ZEROING, class U>                               \
    CUBELAB_API void Name(U& dst, const U& src, S scalar, const MaskReg& mask)                                         \
    CUBELAB_BODY(Name, {ROW}, {&mask, reg::MERGES<MODE>}, dst, {src, reg::Convert<typename U::ActualT>(scalar)})
#define CUBELAB_SCALAR(Name) CUBELAB_SCALAR_OF(Name, ScalarOf)
#define CUBELAB_SCALED CUBELAB_SCALAR
#define CUBELAB_SCALAR_SHIFT(Name) CUBELAB_SCALAR_OF(Name, ShiftAmount)

#define CUBELAB_SHIFT(Name)                                                                                            \
    template <class = DefaultType, class = DefaultType, auto MODE = MaskMergeMode::ZEROING, class U, class By>         \
    CUBELAB_API void Name(U& dst, const U& src, const By& by, const MaskReg& mask)                                     \
    {                                                                                                                  \
        static_assert(sizeof(typename By::ActualT) == sizeof(typename U::ActualT),                                     \
                      "the amounts are as wide as the elements");                                                      \
        CUBELAB_BODY(Name, {ROW}, {&mask, reg::MERGES<MODE>}, dst, {src, by})                                          \
    }
#define CUBELAB_ROUNDING_SHIFT CUBELAB_SHIFT

#define CUBELAB_TO_FLOAT(Name)                                                                                         \
    template <class = DefaultType, class = DefaultType, RegLayout LAYOUT = RegLayout::ZERO,                            \
              auto MODE = MaskMergeMode::ZEROING, class S, class V>                                                    \
    CUBELAB_API void Name(S& dst, const V& a, const V& b, const MaskReg& mask)                                         \
    {                                                                                                                  \
        static_assert(std::is_same_v<typename S::ActualT, float>, #Name " gives float");                               \
        CUBELAB_BODY(Name, {ROW}, {&mask, reg::MERGES<MODE>, LAYOUT}, dst, {a, b})                                     \
    }

#define CUBELAB_TO_HALF(Name)                                                                                          \
    template <class = DefaultType, class = DefaultType, class S, RegLayout LAYOUT = RegLayout::ZERO, class U, class V> \
    CUBELAB_API void Name(U& dst, const V& src, S scalar, const MaskReg& mask)                                         \
    {                                                                                                                  \
        static_assert(std::is_same_v<typename U::ActualT, half>, #Name " gives half");                                 \
        CUBELAB_BODY(Name, {ROW}, {&mask, false, LAYOUT}, dst, {src, reg::ScalarOf<float>(scalar)})                    \
    }

#define CUBELAB_REG_COMPARE_WITH_SCALAR(Name)                                                                          \
    template <class = DefaultType, CMPMODE MODE = CMPMODE::EQ, class U, class S>                                       \
    CUBELAB_API void Name(MaskReg& dst, const U& src, S scalar, const MaskReg& mask)                                   \
    {                                                                                                                  \
        namespace reg = cubelab::sdk::vector::reg;                                                                     \
        reg::Compare(#Name, dst, src, reg::ScalarOf<typename U::ActualT>(scalar), MODE, mask);                         \
    }

#define CUBELAB_REG_REDUCE_FORM(Name, type, groupBytes, ...)                                                           \
    template <__VA_ARGS__, class S, class V>                                                                           \
    CUBELAB_API void Name(S& dst, const V& src, const MaskReg& mask)                                                   \
    {                                                                                                                  \
        cubelab::sdk::vector::reg::ReduceGroups(#Name, type, groupBytes, dst, src, mask);                              \
    }

// The mode follows two types or one.
#define CUBELAB_REG_REDUCE(Name, type, groupBytes, ...)                                                                \
    CUBELAB_REG_REDUCE_FORM(Name, type, groupBytes, __VA_ARGS__, CUBELAB_ACCEPTED,                                     \
                            MaskMergeMode = MaskMergeMode::ZEROING)                                                    \
    CUBELAB_REG_REDUCE_FORM(Name, type, groupBytes, __VA_ARGS__, MaskMergeMode)
#define CUBELAB_ACCEPTED class = DefaultType
#define CUBELAB_PAIR_BYTES (2 * sizeof(typename V::ActualT))

#define CUBELAB_CARRY_OUT(Name, subtracts)                                                                             \
    template <class = DefaultType, class U>                                                                            \
    CUBELAB_API void Name(MaskReg& carry, U& dst, const U& a, const U& b, const MaskReg& mask)                         \
    {                                                                                                                  \
        cubelab::sdk::vector::reg::AddWithCarries(#Name, {carry, nullptr, subtracts}, dst, a, b, mask);                \
    }
#define CUBELAB_CARRY_IN_AND_OUT(Name, subtracts)                                                                      \
    template <class = DefaultType, class U>                                                                            \
    CUBELAB_API void Name(MaskReg& carry, U& dst, const U& a, const U& b, const MaskReg& carryIn, const MaskReg& mask) \
    {                                                                                                                  \
        cubelab::sdk::vector::reg::AddWithCarries(#Name, {carry, &carryIn, subtracts}, dst, a, b, mask);               \
    }
#define CUBELAB_CARRIES(Name, subtracts)                                                                               \
    CUBELAB_CARRY_OUT(Name, subtracts) CUBELAB_CARRY_OUT(Name##CarryOut, subtracts)                                    \
    CUBELAB_CARRY_IN_AND_OUT(Name##C, subtracts) CUBELAB_CARRY_IN_AND_OUT(Name##CarryOuts, subtracts)

#define CUBELAB_REG_MOVE(Name)                                                                                         \
    template <class = DefaultType, MaskMergeMode MODE = MaskMergeMode::MERGING, class U>                               \
    CUBELAB_API void Name(U& dst, const U& src, const MaskReg& mask)                                                   \
    {                                                                                                                  \
        static_assert(MODE == MaskMergeMode::MERGING, #Name " keeps the masked lanes; use Select to clear them");      \
        cubelab::sdk::vector::reg::Move(#Name, {&mask, true}, dst, src);                                               \
    }                                                                                                                  \
    template <class = DefaultType, class U, class = typename U::ActualT>                                               \
    CUBELAB_API void Name(U& dst, const U& src) { dst = src; }

namespace AscendC::Reg {

#define CUBELAB_ROW(Name, op, shape, rate, narrow, wide, registers, ...)                                               \
    CUBELAB_IF_ANY(registers, CUBELAB_##shape, CUBELAB_NOTHING)(Name)
#include "model/isa/vector_table.h"

CUBELAB_REG_COMPARE_WITH_SCALAR(Compares)
CUBELAB_REG_COMPARE_WITH_SCALAR(CompareScalar)
CUBELAB_CARRIES(Add, false)
CUBELAB_CARRIES(Sub, true)
CUBELAB_REG_MOVE(Move)
CUBELAB_REG_MOVE(Copy)

CUBELAB_REG_REDUCE(Reduce, TYPE, VECTOR_REG_WIDTH, ReduceType TYPE = ReduceType::SUM, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceDataBlock, TYPE, cubelab::BLOCK_BYTES, ReduceType TYPE = ReduceType::SUM, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(PairReduceElem, ReduceType::SUM, CUBELAB_PAIR_BYTES, PairReduce = PairReduce::SUM, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(PairReduceSum, ReduceType::SUM, CUBELAB_PAIR_BYTES, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceSum, ReduceType::SUM, VECTOR_REG_WIDTH, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceMax, ReduceType::MAX, VECTOR_REG_WIDTH, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceMin, ReduceType::MIN, VECTOR_REG_WIDTH, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceSumWithDataBlock, ReduceType::SUM, cubelab::BLOCK_BYTES, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceMaxWithDataBlock, ReduceType::MAX, cubelab::BLOCK_BYTES, CUBELAB_ACCEPTED)
CUBELAB_REG_REDUCE(ReduceMinWithDataBlock, ReduceType::MIN, cubelab::BLOCK_BYTES, CUBELAB_ACCEPTED)
// clang-format on

template <class = DefaultType, CMPMODE MODE = CMPMODE::EQ, class U>
CUBELAB_API void Compare(MaskReg& dst, const U& a, const U& b, const MaskReg& mask)
{
    cubelab::sdk::vector::reg::Compare("Compare", dst, a, b, MODE, mask);
}

template <class = DefaultType, class = DefaultType, const CastTrait& TRAIT = castTrait, class S, class V>
CUBELAB_API void Cast(S& dst, const V& src, const MaskReg& mask)
{
    // Clang 19 crashes on the address of a trait that is a static variable in a template's function.
    constexpr CastTrait COPY = TRAIT;
    cubelab::sdk::vector::reg::Cast("Cast", mask, dst, src, COPY);
}

template <class = DefaultType, RoundMode ROUNDING = RoundMode::CAST_NONE, MaskMergeMode MODE = MaskMergeMode::ZEROING,
          class U>
CUBELAB_API void Truncate(U& dst, const U& src, const MaskReg& mask)
{
    cubelab::sdk::vector::reg::Cast("Truncate", mask, dst, src, {RegLayout::UNKNOWN, SatMode::UNKNOWN, MODE, ROUNDING});
}

template <class = DefaultType, class S, class U>
CUBELAB_API void Duplicate(U& dst, S scalar)
{
    namespace reg = cubelab::sdk::vector::reg;
    reg::Move("Duplicate", {}, dst, reg::ScalarOf<typename U::ActualT>(scalar));
}

template <class = DefaultType, MaskMergeMode MODE = MaskMergeMode::ZEROING, class S, class U>
CUBELAB_API void Duplicate(U& dst, S scalar, const MaskReg& mask)
{
    namespace reg = cubelab::sdk::vector::reg;
    reg::Move("Duplicate", {&mask, reg::MERGES<MODE>}, dst, reg::ScalarOf<typename U::ActualT>(scalar));
}

template <class = DefaultType, class U>
CUBELAB_API void Mull(U& low, U& high, const U& a, const U& b, const MaskReg& mask)
{
    cubelab::sdk::vector::reg::MultiplyLong(low, high, a, b, mask);
}

/// Counts up from `least`, or down to it.
template <class = DefaultType, IndexOrder ORDER = IndexOrder::INCREASE_ORDER, class S, class U>
CUBELAB_API void Arange(U& dst, S least)
{
    namespace reg = cubelab::sdk::vector::reg;
    using Element = typename U::ActualT;
    constexpr int32_t LANES = static_cast<int32_t>(VECTOR_REG_WIDTH) / reg::BytesOfLane(sizeof(Element), U::REG_NUM);
    const reg::Value minusLastLane = reg::ScalarOf<Element>(1 - LANES);
    reg::NumberLanes(dst, reg::ScalarOf<Element>(least),
                     ORDER == IndexOrder::INCREASE_ORDER ? nullptr : &minusLastLane);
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
#undef CUBELAB_PAIR_BYTES
#undef CUBELAB_CARRY_OUT
#undef CUBELAB_CARRY_IN_AND_OUT
#undef CUBELAB_CARRIES
#undef CUBELAB_REG_MOVE
