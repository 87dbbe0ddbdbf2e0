// Reductions of a matrix along one of its axes.
#pragma once

#include "sdk/high_level/rows/row_front.h"
#include "sdk/types/reduce_pattern.h"

namespace AscendC {

/// `outter` rows of `n` elements, which are `inner` apart.
struct SumParams {
    uint32_t outter = 1;
    uint32_t inner;
    uint32_t n;
};

struct MeanParams {
    uint32_t outter = 1;
    uint32_t inner;
    uint32_t n;
};

}  // namespace AscendC

namespace cubelab::sdk::high_level {

enum class AxisReduction : uint8_t { ReduceSum, ReduceMean, ReduceMax, ReduceMin, ReduceAny, ReduceAll, ReduceProd };

template <class Pattern>
constexpr bool ReducesLastAxis()
{
    constexpr bool IS_LAST = std::is_same_v<Pattern, AscendC::Pattern::Reduce::AR>;
    static_assert(IS_LAST || std::is_same_v<Pattern, AscendC::Pattern::Reduce::RA>,
                  "a reduction takes Pattern::Reduce::AR or Pattern::Reduce::RA");
    return IS_LAST;
}

CUBELAB_VECTOR_LOWERING void ReduceAxis(AxisReduction reduction, bool isLastAxis, bool reusesSource, const Operand& to,
                                        const Operand& from, const WorkBuffer& work, const uint32_t* shape,
                                        bool isPadded);
CUBELAB_VECTOR_LOWERING void SumOrMean(bool isMean, DType sumType, const Operand& to, const Operand& from,
                                       const WorkBuffer& work, AscendC::SumParams shape);
CUBELAB_VECTOR_LOWERING void SumOfXor(bool reusesSource, const Operand& to, const Operand& a, const Operand& b,
                                      const WorkBuffer& work, int64_t count);

}  // namespace cubelab::sdk::high_level

// clang-format off
#define CUBELAB_ALONG_AXIS(Name, work, ...)                                                                            \
    template <class T, class Axes, bool REUSES_SOURCE = false>                                                         \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const uint32_t shape[],    \
                          bool isPadded)                                                                               \
    {                                                                                                                  \
        namespace high = cubelab::sdk::high_level;                                                                     \
        high::ReduceAxis(high::AxisReduction::Name, high::ReducesLastAxis<Axes>(), REUSES_SOURCE, dst.Operand(),       \
                         src.Operand(), work, shape, isPadded);                                                        \
    }

#define CUBELAB_REDUCTIONS(work, ...)                                                                                  \
    CUBELAB_ALONG_AXIS(ReduceSum, work, __VA_ARGS__)                                                                   \
    CUBELAB_ALONG_AXIS(ReduceMean, work, __VA_ARGS__)                                                                  \
    CUBELAB_ALONG_AXIS(ReduceMax, work, __VA_ARGS__)                                                                   \
    CUBELAB_ALONG_AXIS(ReduceMin, work, __VA_ARGS__)                                                                   \
    CUBELAB_ALONG_AXIS(ReduceAny, work, __VA_ARGS__)                                                                   \
    CUBELAB_ALONG_AXIS(ReduceAll, work, __VA_ARGS__)                                                                   \
    CUBELAB_ALONG_AXIS(ReduceProd, work, __VA_ARGS__)                                                                  \
    template <class T, int32_t = -1, bool = false, bool = false>                                                       \
    CUBELAB_API void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const SumParams& params)    \
    {                                                                                                                  \
        cubelab::sdk::high_level::SumOrMean(false, cubelab::sdk::DTYPE_OF<T>, dst.Operand(), src.Operand(), work,      \
                                            params);                                                                   \
    }                                                                                                                  \
    template <class T, class Total = T, bool = false, bool = false, int32_t = -1>                                      \
    CUBELAB_API void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ const MeanParams& params)  \
    {                                                                                                                  \
        cubelab::sdk::high_level::SumOrMean(true, cubelab::sdk::DTYPE_OF<Total>, dst.Operand(), src.Operand(), work,   \
                                            {params.outter, params.inner, params.n});                                  \
    }                                                                                                                  \
    template <class T, bool REUSES_SOURCE = false>                                                                     \
    CUBELAB_API void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,         \
                                  __VA_ARGS__ uint32_t count)                                                          \
    {                                                                                                                  \
        cubelab::sdk::high_level::SumOfXor(REUSES_SOURCE, dst.Operand(), a.Operand(), b.Operand(), work, count);       \
    }
// clang-format on

namespace AscendC {

CUBELAB_ROW_FRONTS(CUBELAB_REDUCTIONS)

}  // namespace AscendC

#undef CUBELAB_ALONG_AXIS
#undef CUBELAB_REDUCTIONS
