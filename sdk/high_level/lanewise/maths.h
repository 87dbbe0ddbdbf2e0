// The mathematical functions, and the calls on bits and truth values. lanewise/call_table.h has their types and chips.
#pragma once

#include "sdk/ascendc/vector/arithmetic.h"
#include "sdk/high_level/lanewise/front.h"

// clang-format off
#define CUBELAB_OF_ONE(Name) CUBELAB_LANE_PLAIN(Name, CUBELAB_COUNT_OR_WHOLE, CUBELAB_ONE_SOURCE)
#define CUBELAB_OF_ONE_COUNTED(Name) CUBELAB_LANE_PLAIN(Name, CUBELAB_COUNT, CUBELAB_ONE_SOURCE)
#define CUBELAB_WITHOUT_WORK(Name)                                                                                     \
    CUBELAB_ADDRESSABLE(Name)                                                                                          \
    CUBELAB_SPREAD(CUBELAB_LANE_FORM, Name, (class T, bool = false), ({}), {}, CUBELAB_ONE_SOURCE,                     \
                   CUBELAB_COUNT_OR_WHOLE)
#define CUBELAB_CONFIGURED(Name, usual, steps, ...)                                                                    \
    CUBELAB_SPREAD(CUBELAB_LANE_FORMS, Name, (class T, bool REUSES = false, const Name##Config& CONFIG = usual),       \
                   (CUBELAB_LANEWISE::Configured(REUSES, CUBELAB_VALUE_OF(CONFIG), steps)), CUBELAB_COUNT_OR_WHOLE,    \
                   __VA_ARGS__)
#define CUBELAB_BOUND(Name)                                                                                            \
    CUBELAB_SPREAD(CUBELAB_LANE_FORM, Name, (class T, bool = false), ({}), {}, (src, bound),                           \
                   const LocalTensor<T>& dst, const LocalTensor<T>& src, T bound, int64_t count)                       \
    CUBELAB_SPREAD(CUBELAB_LANE_FORM, Name, (class T, bool = false), ({}), work, (src, bound),                         \
                   const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, T bound,    \
                   int64_t count)
// These have their config first.
#define CUBELAB_BITWISE(Name, usual, sources)                                                                          \
    CUBELAB_SPREAD(CUBELAB_LANE_FORM, Name, (const Name##Config& = usual, class T), ({}), {}, sources, int64_t count)
#define CUBELAB_LOGICAL(Name, usual, sources, ...)                                                                     \
    CUBELAB_LANE_FORM(Name, (const Name##Config& = usual, class Bool, class T), ({}), {}, sources,                     \
                      const LocalTensor<Bool>& dst, __VA_ARGS__, int64_t count)
#define CUBELAB_CLASSIFY(Name, usual)                                                                                  \
    CUBELAB_LANE_FORMS(Name, (const Name##Config& = usual, class Result, class T), ({}), CUBELAB_COUNT, (src),         \
                       const LocalTensor<Result>& dst, const LocalTensor<T>& src)
#define CUBELAB_LOGICAL_WITH_SCALAR(Name, usual)                                                                       \
    template <const Name##Config& CONFIG = usual, class Bool, class A, class B>                                        \
    CUBELAB_API void Name(const LocalTensor<Bool>& dst, const A& a, const B& b, int64_t count)                         \
    {                                                                                                                  \
        CUBELAB_LANEWISE::ApplyWithScalar(CUBELAB_LANEWISE::CallName::Name, CONFIG.scalarTensorIndex, dst, a, b,       \
                                          count);                                                                      \
    }
// clang-format on

namespace cubelab::sdk::high_level::lanewise {

/// The scalar may come first, and may be a tensor's element. `scalarIndex` then says which of the two holds it.
template <class A, class B>
CUBELAB_API void ApplyWithScalar(CallName name, int scalarIndex, const AscendC::LocalTensor<bool>& dst, const A& a,
                                 const B& b, int64_t count)
{
    static_assert(vector::IS_TENSOR<A> || vector::IS_TENSOR<B>, "one of the two sources must be a tensor");
    using T = typename std::conditional_t<vector::IS_TENSOR<A>, A, B>::PrimType;
    constexpr bool BOTH = vector::IS_TENSOR<A> && vector::IS_TENSOR<B>;
    Evaluate(name, {}, {dst.Operand()},
             {SourceOf<T>(a, BOTH && scalarIndex == 0), SourceOf<T>(b, BOTH && scalarIndex != 0)}, {}, count);
}

}  // namespace cubelab::sdk::high_level::lanewise

namespace AscendC {

// clang-format off
CUBELAB_OF_ONE(Sinh) CUBELAB_OF_ONE(Cosh) CUBELAB_OF_ONE(Asinh) CUBELAB_OF_ONE(Acosh) CUBELAB_OF_ONE(Atanh)
CUBELAB_OF_ONE(Tan) CUBELAB_OF_ONE(Asin) CUBELAB_OF_ONE(Acos) CUBELAB_OF_ONE(Erfc) CUBELAB_OF_ONE(Log2)
CUBELAB_OF_ONE(Trunc) CUBELAB_OF_ONE(Frac) CUBELAB_OF_ONE(Sign)
CUBELAB_OF_ONE_COUNTED(Floor) CUBELAB_OF_ONE_COUNTED(Ceil) CUBELAB_OF_ONE_COUNTED(Round)
CUBELAB_OF_ONE_COUNTED(Lgamma) CUBELAB_OF_ONE_COUNTED(Digamma)
CUBELAB_WITHOUT_WORK(Log) CUBELAB_WITHOUT_WORK(Log10)
CUBELAB_BOUND(ClampMax) CUBELAB_BOUND(ClampMin)
CUBELAB_LANE_PLAIN(Hypot, CUBELAB_COUNT_OR_WHOLE, CUBELAB_TWO_SOURCES)
CUBELAB_LANE_PLAIN(Xor, CUBELAB_COUNT_OR_WHOLE, CUBELAB_TWO_SOURCES)

CUBELAB_CONFIGURED(Sin, defaultSinConfig, 0, CUBELAB_ONE_SOURCE)
CUBELAB_CONFIGURED(Cos, defaultCosConfig, 0, CUBELAB_ONE_SOURCE)
CUBELAB_CONFIGURED(Atan, defaultAtanConfig, 0, CUBELAB_ONE_SOURCE)
CUBELAB_CONFIGURED(Tanh, DEFAULT_TANH_CONFIG, 0, CUBELAB_ONE_SOURCE)
CUBELAB_CONFIGURED(Erf, defaultErfConfig, 0, CUBELAB_ONE_SOURCE)
CUBELAB_CONFIGURED(Fmod, DEFAULT_FMOD_CONFIG, CONFIG.iterationNum, CUBELAB_TWO_SOURCES)
CUBELAB_CONFIGURED(Power, defaultPowerConfig, 0, CUBELAB_TWO_SOURCES)
CUBELAB_CONFIGURED(Power, defaultPowerConfig, 0, (a, b), const LocalTensor<T>& dst, const LocalTensor<T>& a, const T& b)
CUBELAB_CONFIGURED(Power, defaultPowerConfig, 0, (a, b), const LocalTensor<T>& dst, const T& a, const LocalTensor<T>& b)
CUBELAB_ADDRESSABLE(Sin) CUBELAB_ADDRESSABLE(Cos) CUBELAB_ADDRESSABLE(Atan) CUBELAB_ADDRESSABLE(Tanh)
CUBELAB_ADDRESSABLE(Erf) CUBELAB_ADDRESSABLE(Fmod) CUBELAB_ADDRESSABLE(Power)

CUBELAB_BITWISE(BitwiseAnd, DEFAULT_BITWISE_AND_CONFIG, CUBELAB_TWO_SOURCES)
CUBELAB_BITWISE(BitwiseOr, DEFAULT_BITWISE_OR_CONFIG, CUBELAB_TWO_SOURCES)
CUBELAB_BITWISE(BitwiseXor, DEFAULT_BITWISE_XOR_CONFIG, CUBELAB_TWO_SOURCES)
CUBELAB_BITWISE(BitwiseNot, DEFAULT_BITWISE_NOT_CONFIG, CUBELAB_ONE_SOURCE)
CUBELAB_LOGICAL(LogicalAnd, DEFAULT_LOGICAL_AND_CONFIG, (a, b), const LocalTensor<T>& a, const LocalTensor<T>& b)
CUBELAB_LOGICAL(LogicalOr, DEFAULT_LOGICAL_OR_CONFIG, (a, b), const LocalTensor<T>& a, const LocalTensor<T>& b)
CUBELAB_LOGICAL(LogicalXor, DEFAULT_LOGICAL_XOR_CONFIG, (a, b), const LocalTensor<T>& a, const LocalTensor<T>& b)
CUBELAB_LOGICAL(LogicalNot, DEFAULT_LOGICAL_NOT_CONFIG, (src), const LocalTensor<T>& src)
CUBELAB_LOGICAL_WITH_SCALAR(LogicalAnds, DEFAULT_LOGICAL_ANDS_CONFIG)
CUBELAB_LOGICAL_WITH_SCALAR(LogicalOrs, DEFAULT_LOGICAL_ORS_CONFIG)
CUBELAB_CLASSIFY(IsNan, DEFAULT_IS_NAN_CONFIG)
CUBELAB_CLASSIFY(IsInf, DEFAULT_IS_INF_CONFIG)
CUBELAB_LANE_FORM(IsFinite, (class T, class Result), ({}), {}, (src),
                  const LocalTensor<Result>& dst, const LocalTensor<T>& src, int64_t count)

CUBELAB_SPREAD(CUBELAB_LANE_FORMS, Rint, (const RintConfig& = DEFAULT_RINT_CONFIG, class T), ({}), CUBELAB_COUNT,
               CUBELAB_ONE_SOURCE)
CUBELAB_LANE_FORMS(Fma, (const FmaConfig& = DEFAULT_FMA_CONFIG, class T), ({}), CUBELAB_COUNT, (a, b, c),
                   const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c)
CUBELAB_LANE_FORM(Clamp, (const ClampConfig& = DEFAULT_CLAMP_CONFIG, class T, class Low, class High), ({}), {},
                  (src, low, high),
                  const LocalTensor<T>& dst, const LocalTensor<T>& src, const Low& low, const High& high, int64_t count)
    // clang-format on

    /// With no terms of a series, this is the basic Exp.
    template <class T, uint8_t TERMS, bool REUSES = false>
    CUBELAB_API void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const cubelab::sdk::high_level::WorkBuffer& work, int64_t count)
{
    if constexpr (TERMS == 0) {
        AscendC::Exp<T>(dst, src, static_cast<int32_t>(count));
    } else {
        CUBELAB_LANEWISE::Apply<T>(CUBELAB_LANEWISE::CallName::Exp, {REUSES, false, false, TERMS}, work, count, dst,
                                   src);
    }
}

template <class T, uint8_t TERMS, bool REUSES = false>
CUBELAB_API void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count)
{
    AscendC::Exp<T, TERMS, REUSES>(dst, src, cubelab::sdk::high_level::WorkBuffer(), count);
}

template <const SinCosConfig& = DEFAULT_SINCOS_CONFIG, class T>
CUBELAB_API void SinCos(const LocalTensor<T>& sine, const LocalTensor<T>& cosine, const LocalTensor<T>& src,
                        const cubelab::sdk::high_level::WorkBuffer& work, int64_t count)
{
    CUBELAB_LANEWISE::Evaluate(CUBELAB_LANEWISE::CallName::SinCos, {}, {sine.Operand(), cosine.Operand()},
                               {cubelab::sdk::vector::Packed(src)}, work, count);
}

template <const SinCosConfig& = DEFAULT_SINCOS_CONFIG, class T>
CUBELAB_API void SinCos(const LocalTensor<T>& sine, const LocalTensor<T>& cosine, const LocalTensor<T>& src,
                        int64_t count)
{
    AscendC::SinCos(sine, cosine, src, cubelab::sdk::high_level::WorkBuffer(), count);
}

template <class T, class U, bool = false>
CUBELAB_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, U scalar, const LocalTensor<uint8_t>& work,
                      int64_t count)
{
    static_assert(std::is_same_v<T, U> || std::is_same_v<T, float>, "Axpy gives the source's type, or float");
    namespace vec = cubelab::sdk::vector;
    CUBELAB_LANEWISE::Evaluate(CUBELAB_LANEWISE::CallName::Axpy, {}, {dst.Operand()},
                               {vec::Packed(src), vec::Scalar(scalar), vec::Packed(dst)}, work, count);
}

template <class T, class A, class B, class Bool>
CUBELAB_API void Where(const LocalTensor<T>& dst, const A& a, const B& b, const LocalTensor<Bool>& choosesA,
                       int64_t count)
{
    namespace lanewise = CUBELAB_LANEWISE;
    lanewise::Evaluate(lanewise::CallName::Where, {}, {dst.Operand()},
                       {lanewise::SourceOf<T>(a), lanewise::SourceOf<T>(b), lanewise::SourceOf<bool>(choosesA)}, {},
                       count);
}

}  // namespace AscendC

#undef CUBELAB_OF_ONE
#undef CUBELAB_OF_ONE_COUNTED
#undef CUBELAB_WITHOUT_WORK
#undef CUBELAB_CONFIGURED
#undef CUBELAB_BOUND
#undef CUBELAB_BITWISE
#undef CUBELAB_LOGICAL
#undef CUBELAB_CLASSIFY
#undef CUBELAB_LOGICAL_WITH_SCALAR
