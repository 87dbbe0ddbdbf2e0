// Arithmetic on registers. The types follow from the registers, so the leading template arguments are only accepted.
#pragma once

#include "sdk/kernel/reg/types.h"
#include "sdk/kernel/vector/arithmetic.h"

namespace cubelab::sdk::vector::reg {

template <auto MODE>
inline constexpr bool MERGES = Merges(MODE);
template <auto MODE>
inline constexpr bool KEEPS_SUBNORMALS = KeepsSubnormals(MODE);

struct Modes {
    const Predicate* mask = nullptr;  // null for all lanes
    bool merges = false;
    AscendC::Reg::RegLayout layout = AscendC::Reg::RegLayout::ZERO;  // the place of a narrow element in a wide lane
};

CUBELAB_LOWERING void Map(const Function& function, const Modes& modes, const Value& to,
                          std::initializer_list<Value> from);
CUBELAB_LOWERING void Convert(const char* api, const Predicate& mask, const Value& to, const Value& from,
                              const AscendC::Reg::CastTrait& trait);
CUBELAB_LOWERING void Relate(Predicate& to, const Value& a, const Value& b, AscendC::CMPMODE mode,
                             const Predicate& mask);
CUBELAB_LOWERING void ReduceGroups(const char* api, AscendC::ReduceType type, int32_t groupBytes, const Value& to,
                                   const Value& from, const Predicate& mask);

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
#define CUBELAB_REG_UNARY(Name, ...)                                                                                   \
    template <class = DefaultType, auto MODE = MaskMergeMode::ZEROING, class T>                                        \
    CUBELAB_API void Name(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask)                             \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, __VA_ARGS__);                                                                           \
        reg::Map(FUNCTION.KeepingSubnormals(reg::KEEPS_SUBNORMALS<MODE>), {&mask, reg::MERGES<MODE>}, dst, {src});     \
    }

#define CUBELAB_REG_BINARY(Name, ...)                                                                                  \
    template <class = DefaultType, auto MODE = MaskMergeMode::ZEROING, class T>                                        \
    CUBELAB_API void Name(RegTensor<T>& dst, const RegTensor<T>& a, const RegTensor<T>& b, const MaskReg& mask)        \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, __VA_ARGS__);                                                                           \
        reg::Map(FUNCTION.KeepingSubnormals(reg::KEEPS_SUBNORMALS<MODE>), {&mask, reg::MERGES<MODE>}, dst, {a, b});    \
    }

#define CUBELAB_REG_WITH_SCALAR(Name, ...)                                                                             \
    template <class = DefaultType, class S, auto MODE = MaskMergeMode::ZEROING, class T>                               \
    CUBELAB_API void Name(RegTensor<T>& dst, const RegTensor<T>& src, S scalar, const MaskReg& mask)                   \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, __VA_ARGS__);                                                                           \
        reg::Map(FUNCTION, {&mask, reg::MERGES<MODE>}, dst, {src, reg::ScalarOf<T>(scalar)});                          \
    }

#define CUBELAB_REG_SHIFT(Name)                                                                                        \
    template <class = DefaultType, class = DefaultType, auto MODE = MaskMergeMode::ZEROING, class T, class By>         \
    CUBELAB_API void Name(RegTensor<T>& dst, const RegTensor<T>& src, const RegTensor<By>& by, const MaskReg& mask)    \
    {                                                                                                                  \
        static_assert(sizeof(By) == sizeof(T), "the amounts are as wide as the elements");                             \
        CUBELAB_FUNCTION(Name, Name, {INTEGER});                                                                       \
        reg::Map(FUNCTION, {&mask, reg::MERGES<MODE>}, dst, {src, by});                                                \
    }                                                                                                                  \
    template <class = DefaultType, class S, auto MODE = MaskMergeMode::ZEROING, class T>                               \
    CUBELAB_API void Name##s(RegTensor<T>& dst, const RegTensor<T>& src, S by, const MaskReg& mask)                    \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name##s, Name, {INTEGER});                                                                    \
        reg::Map(FUNCTION, {&mask, reg::MERGES<MODE>}, dst, {src, reg::ShiftAmount<T>(by)});                           \
    }

#define CUBELAB_REG_EXP_SUB(Name)                                                                                      \
    template <class = DefaultType, class = DefaultType, RegLayout LAYOUT = RegLayout::ZERO,                            \
              auto MODE = MaskMergeMode::ZEROING, class T>                                                             \
    CUBELAB_API void Name(RegTensor<float>& dst, const RegTensor<T>& a, const RegTensor<T>& b, const MaskReg& mask)    \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, ExpSub, REAL);                                                                          \
        reg::Map(FUNCTION, {&mask, reg::MERGES<MODE>, LAYOUT}, dst, {a, b});                                           \
    }

#define CUBELAB_REG_COMPARE_WITH_SCALAR(Name)                                                                          \
    template <class = DefaultType, CMPMODE MODE = CMPMODE::EQ, class T, class S>                                       \
    CUBELAB_API void Name(MaskReg& dst, const RegTensor<T>& src, S scalar, const MaskReg& mask)                        \
    {                                                                                                                  \
        cubelab::sdk::vector::reg::Relate(dst, src, cubelab::sdk::vector::reg::ScalarOf<T>(scalar), MODE, mask);       \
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

CUBELAB_REG_UNARY(Abs, Abs, {SIGNED})
CUBELAB_REG_UNARY(Neg, Negate, {SIGNED})
CUBELAB_REG_UNARY(Not, Not, {INTEGER | FLOAT})
CUBELAB_REG_UNARY(Relu, Move, {FLOAT | INT32 | INT64}, Function::RELU)
CUBELAB_REG_UNARY(Exp, Exp, REAL, Function::FLUSHES)
CUBELAB_REG_UNARY(Sqrt, Sqrt, REAL, Function::FLUSHES)
CUBELAB_REG_UNARY(Ln, Ln, REAL, Function::FLUSHES)
CUBELAB_REG_UNARY(Log, Ln, REAL, Function::FLUSHES)
CUBELAB_REG_UNARY(Log2, Log2, REAL, Function::FLUSHES)
CUBELAB_REG_UNARY(Log10, Log10, REAL, Function::FLUSHES)

CUBELAB_REG_BINARY(Add, Add, SUMS)
CUBELAB_REG_BINARY(Sub, Sub, SUMS)
CUBELAB_REG_BINARY(Mul, Mul, PRODUCTS)
CUBELAB_REG_BINARY(Div, Div, {FLOAT | INT16 | INT32 | INT64}, Function::FLUSHES)
CUBELAB_REG_BINARY(Max, Max, SUMS)
CUBELAB_REG_BINARY(Min, Min, SUMS)
CUBELAB_REG_BINARY(And, And, {NUMBER})
CUBELAB_REG_BINARY(Or, Or, {NUMBER})
CUBELAB_REG_BINARY(Xor, Xor, {NUMBER})
CUBELAB_REG_BINARY(Prelu, LeakyRelu, REAL)
CUBELAB_REG_BINARY(AbsSub, AbsSub, {FLOAT | cubelab::EnumSet<D>{D::Int64}})
CUBELAB_REG_BINARY(FusedAbsSub, AbsSub, {FLOAT | cubelab::EnumSet<D>{D::Int64}})
CUBELAB_REG_BINARY(MulAddDst, MulAdd, PRODUCTS, Function::ADDS_TO_DST)
CUBELAB_REG_BINARY(MulDstAdd, MulAdd, {ANY_FLOAT}, Function::SCALES_DST)
CUBELAB_REG_BINARY(FusedMulDstAdd, MulAdd, {ANY_FLOAT}, Function::SCALES_DST)

CUBELAB_REG_WITH_SCALAR(Adds, Add, SUMS)
CUBELAB_REG_WITH_SCALAR(Muls, Mul, PRODUCTS)
CUBELAB_REG_WITH_SCALAR(Maxs, Max, SUMS)
CUBELAB_REG_WITH_SCALAR(Mins, Min, SUMS)
CUBELAB_REG_WITH_SCALAR(LeakyRelu, LeakyRelu, REAL)
CUBELAB_REG_WITH_SCALAR(Axpy, MulAdd, FUSED, Function::ADDS_TO_DST)

CUBELAB_REG_SHIFT(ShiftLeft)
CUBELAB_REG_SHIFT(ShiftRight)
CUBELAB_REG_EXP_SUB(ExpSub)
CUBELAB_REG_EXP_SUB(FusedExpSub)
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
    cubelab::sdk::vector::reg::Relate(dst, a, b, MODE, mask);
}

template <class = DefaultType, class = DefaultType,
          const CastTrait& TRAIT = cubelab::sdk::vector::reg::DEFAULT_CAST_TRAIT, class T, class U>
CUBELAB_API void Cast(RegTensor<T>& dst, const RegTensor<U>& src, const MaskReg& mask)
{
    // Clang 19 crashes on the address of a trait that is a static variable in a template's function.
    constexpr CastTrait COPY = TRAIT;
    cubelab::sdk::vector::reg::Convert("Cast", mask, dst, src, COPY);
}

template <class = DefaultType, class = DefaultType, class S, RegLayout LAYOUT = RegLayout::ZERO>
CUBELAB_API void MulsCast(RegTensor<half>& dst, const RegTensor<float>& src, S scalar, const MaskReg& mask)
{
    CUBELAB_FUNCTION(MulsCast, Mul, REAL, Function::NARROWS | Function::ROUNDS_AWAY);
    reg::Map(FUNCTION, {&mask, false, LAYOUT}, dst, {src, reg::ScalarOf<float>(scalar)});
}

template <class = DefaultType, RoundMode ROUNDING = RoundMode::CAST_NONE, MaskMergeMode MODE = MaskMergeMode::ZEROING,
          class T>
CUBELAB_API void Truncate(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask)
{
    cubelab::sdk::vector::reg::Convert("Truncate", mask, dst, src,
                                       {RegLayout::UNKNOWN, SatMode::UNKNOWN, MODE, ROUNDING});
}

template <class = DefaultType, class S, class T>
CUBELAB_API void Duplicate(RegTensor<T>& dst, S scalar)
{
    CUBELAB_FUNCTION(Duplicate, Move, MOVED);
    reg::Map(FUNCTION, {}, dst, {reg::ScalarOf<T>(scalar)});
}

template <class = DefaultType, MaskMergeMode MODE = MaskMergeMode::ZEROING, class S, class T>
CUBELAB_API void Duplicate(RegTensor<T>& dst, S scalar, const MaskReg& mask)
{
    CUBELAB_FUNCTION(Duplicate, Move, MOVED);
    reg::Map(FUNCTION, {&mask, reg::MERGES<MODE>}, dst, {reg::ScalarOf<T>(scalar)});
}

template <class = DefaultType, MaskMergeMode MODE = MaskMergeMode::MERGING, class T>
CUBELAB_API void Move(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask)
{
    CUBELAB_FUNCTION(Move, Move, MOVED);
    reg::Map(FUNCTION, {&mask, reg::MERGES<MODE>}, dst, {src});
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
    CUBELAB_FUNCTION(Arange, AddLaneNumber, {SIGNED});
    if constexpr (ORDER == IndexOrder::INCREASE_ORDER) {
        reg::Map(FUNCTION, {}, dst, {reg::ScalarOf<T>(least)});
    } else {
        // The first step is exact, so a float is rounded once.
        reg::Map(FUNCTION, {}, dst, {reg::ScalarOf<T>(1 - static_cast<int32_t>(VECTOR_REG_WIDTH / sizeof(T)))});
        reg::Map({"Arange", cubelab::isa::VectorOp::Sub, {SIGNED}}, {}, dst, {reg::ScalarOf<T>(least), dst});
    }
}

}  // namespace AscendC::Reg
