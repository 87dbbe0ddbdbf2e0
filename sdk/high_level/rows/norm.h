// The normalisations. Each computes in floats.
#pragma once

#include "sdk/high_level/rows/row_front.h"
#include "sdk/types/norm_tiling.h"
#include "sdk/types/reduce_pattern.h"

namespace AscendC {

struct LayerNormConfig {
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
    bool isOutputRstd = true;
};

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
};

struct WelfordUpdateConfig {
    constexpr WelfordUpdateConfig(bool copiesRest) : isInplace(copiesRest) {}
    bool isInplace = false;
};

struct WelfordFinalizeConfig {
    constexpr WelfordFinalizeConfig(bool corrects) : isCorrection(corrects) {}
    bool isCorrection = false;
};

constexpr LayerNormConfig GetLayerNormNormalConfig() { return {}; }
constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma)
{
    return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}

inline constexpr LayerNormConfig LNCFG_NORM = {};
inline constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false);
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
inline constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {false};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {false};

struct LayerNormPara {
    uint32_t aLength;
    uint32_t rLength;
    uint32_t rLengthWithPadding;
};

struct NormalizePara {
    uint32_t aLength;
    uint32_t rLength;
    uint32_t rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateParam {
    uint32_t rnLength;
    uint32_t abLength;
    uint32_t abComputeLength;
    float nRec;
};

struct WelfordFinalizePara {
    uint32_t rnLength;
    uint32_t abLength;
    uint32_t headCount;
    uint32_t headCountLength;
    uint32_t tailCount;
    uint32_t tailCountLength;
    float abRec;
    float rRec;
    float CUBELAB_3510_FIELD(rRecWithCorrection) = 0;
};

}  // namespace AscendC

namespace cubelab::sdk::high_level {

/// What a normalisation reads and writes. `spread` is the variance, or the reciprocal of its root.
struct NormOperands {
    Operand result;
    Operand mean;
    Operand spread;
    Operand source;
    Operand gamma;
    Operand beta;
    WorkBuffer work;
    float epsilon;
    bool reusesSource = false;
    bool isBasicBlock = false;
};

struct WelfordState {
    Operand mean;
    Operand squares;  // the sum of the squared distances from the mean
};

CUBELAB_VECTOR_LOWERING void LayerNorm(const NormOperands& operands, const LayerNormTiling& tiling);
CUBELAB_VECTOR_LOWERING void LayerNorm(const NormOperands& operands, const AscendC::LayerNormConfig& config,
                                       const AscendC::LayerNormPara& shape, const LayerNormSeparateTiling& tiling);
CUBELAB_VECTOR_LOWERING void Normalize(const NormOperands& operands, const Operand& variance,
                                       const AscendC::NormalizeConfig& config, const AscendC::NormalizePara& shape);
CUBELAB_VECTOR_LOWERING void DeepNorm(const NormOperands& operands, const Operand& sublayer, float alpha,
                                      const DeepNormTiling& tiling);
CUBELAB_VECTOR_LOWERING void RmsNorm(const NormOperands& operands, const RmsNormTiling& tiling);
CUBELAB_VECTOR_LOWERING void BatchNorm(const NormOperands& operands, const BatchNormTiling& tiling);
CUBELAB_VECTOR_LOWERING void GroupNorm(const NormOperands& operands, const GroupNormTiling& tiling);
CUBELAB_VECTOR_LOWERING void LayerNormGrad(const NormOperands& operands, const Operand& normalized,
                                           const Operand& gradient, const LayerNormGradTiling& tiling);
CUBELAB_VECTOR_LOWERING void LayerNormGradBeta(const NormOperands& operands, const Operand& gradient,
                                               const LayerNormGradBetaTiling& tiling);
CUBELAB_VECTOR_LOWERING void WelfordUpdate(const WelfordState& to, const WelfordState& from, const Operand& source,
                                           const WorkBuffer& work, const AscendC::WelfordUpdateParam& params,
                                           bool reusesSource, bool copiesRest);
/// `counts` may be null.
CUBELAB_VECTOR_LOWERING void WelfordFinalize(const Operand& mean, const Operand& variance, const WelfordState& from,
                                             const Operand* counts, const WorkBuffer& work,
                                             const AscendC::WelfordFinalizePara& params, bool corrects);

}  // namespace cubelab::sdk::high_level

// clang-format off
#define CUBELAB_T const LocalTensor<T>&
#define CUBELAB_U const LocalTensor<U>&
#define CUBELAB_FLOATS const LocalTensor<float>&
#define CUBELAB_OPERANDS(work, ...)                                                                                    \
    {dst.Operand(), mean.Operand(), spread.Operand(), src.Operand(), gamma.Operand(), beta.Operand(), work,            \
     static_cast<float>(epsilon), __VA_ARGS__}
#if CUBELAB_3510_OR_HOST
#define CUBELAB_FINALIZE_TEMPLATE template <bool = false, const WelfordFinalizeConfig& CONFIG = WFFINALIZE_DEFAULT_CFG>
#define CUBELAB_CORRECTS CONFIG.isCorrection
#else
#define CUBELAB_FINALIZE_TEMPLATE template <bool = false>
#define CUBELAB_CORRECTS false
#endif

#define CUBELAB_WITH_VARIANCE(Name, work, isBasicBlock, ...)                                                                         \
    CUBELAB_API void Name(CUBELAB_T dst, CUBELAB_T mean, CUBELAB_T spread, CUBELAB_T src, CUBELAB_T gamma,             \
                          CUBELAB_T beta, __VA_ARGS__ T epsilon, const Name##Tiling& tiling)                           \
    {                                                                                                                  \
        cubelab::sdk::high_level::Name(CUBELAB_OPERANDS(work, REUSES_SOURCE, isBasicBlock), tiling);                                 \
    }

#define CUBELAB_NORMS(work, ...)                                                                                       \
    template <class T, bool REUSES_SOURCE = false>                                                                     \
    CUBELAB_WITH_VARIANCE(LayerNorm, work, false, __VA_ARGS__)                                                                \
    template <class T, bool REUSES_SOURCE = false>                                                                     \
    CUBELAB_WITH_VARIANCE(GroupNorm, work, false, __VA_ARGS__)                                                                \
    template <class T, bool REUSES_SOURCE = false, bool IS_BASIC = false>                                                       \
    CUBELAB_WITH_VARIANCE(BatchNorm, work, IS_BASIC, __VA_ARGS__)                                                                \
    template <class U, class T, bool = false, const LayerNormConfig& CONFIG = LNCFG_NORM>                              \
    CUBELAB_API void LayerNorm(CUBELAB_T dst, CUBELAB_FLOATS mean, CUBELAB_FLOATS spread, CUBELAB_T src,               \
                               CUBELAB_U gamma, CUBELAB_U beta, float epsilon, __VA_ARGS__ const LayerNormPara& shape, \
                               const LayerNormSeparateTiling& tiling)                                                  \
    {                                                                                                                  \
        static_assert(!CONFIG.isOnlyOutput, "LayerNorm always gives the mean: isOnlyOutput is false");                 \
        cubelab::sdk::high_level::LayerNorm(CUBELAB_OPERANDS(work, false), CUBELAB_VALUE_OF(CONFIG), shape, tiling);   \
    }                                                                                                                  \
    template <class U, class T, bool = false, const NormalizeConfig& CONFIG = NLCFG_NORM>                              \
    CUBELAB_API void Normalize(CUBELAB_T dst, CUBELAB_FLOATS spread, CUBELAB_FLOATS mean, CUBELAB_FLOATS variance,     \
                               CUBELAB_T src, CUBELAB_U gamma, CUBELAB_U beta, __VA_ARGS__ float epsilon,              \
                               const NormalizePara& shape)                                                             \
    {                                                                                                                  \
        static_assert(!CONFIG.isOnlyOutput, "Normalize always gives outputRstd: isOnlyOutput is false");               \
        cubelab::sdk::high_level::Normalize(CUBELAB_OPERANDS(work, false), variance.Operand(),                         \
                                            CUBELAB_VALUE_OF(CONFIG), shape);                                          \
    }                                                                                                                  \
    template <class T, bool REUSES_SOURCE = false, bool IS_BASIC = false>                                                       \
    CUBELAB_API void DeepNorm(CUBELAB_T dst, CUBELAB_T mean, CUBELAB_T spread, CUBELAB_T src, CUBELAB_T sublayer,      \
                              CUBELAB_T beta, CUBELAB_T gamma, __VA_ARGS__ T alpha, T epsilon,                         \
                              const DeepNormTiling& tiling)                                                            \
    {                                                                                                                  \
        cubelab::sdk::high_level::DeepNorm(CUBELAB_OPERANDS(work, REUSES_SOURCE, IS_BASIC), sublayer.Operand(),                  \
                                           static_cast<float>(alpha), tiling);                                         \
    }                                                                                                                  \
    template <class T, bool IS_BASIC = false>                                                                                   \
    CUBELAB_API void RmsNorm(CUBELAB_T dst, CUBELAB_T src, CUBELAB_T gamma, __VA_ARGS__ T epsilon,                     \
                             const RmsNormTiling& tiling)                                                              \
    {                                                                                                                  \
        cubelab::sdk::high_level::RmsNorm(                                                                             \
            {dst.Operand(), {}, {}, src.Operand(), gamma.Operand(), {}, work, static_cast<float>(epsilon), false, IS_BASIC}, tiling);   \
    }                                                                                                                  \
    template <class T, bool REUSES_SOURCE = false>                                                                     \
    CUBELAB_API void LayerNormGrad(CUBELAB_T dst, CUBELAB_T normalized, CUBELAB_T gradient, CUBELAB_T src,             \
                                   CUBELAB_T spread, CUBELAB_T mean, CUBELAB_T gamma, __VA_ARGS__ T epsilon,           \
                                   const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& = {})              \
    {                                                                                                                  \
        const LocalTensor<T> beta;                                                                                     \
        cubelab::sdk::high_level::LayerNormGrad(CUBELAB_OPERANDS(work, REUSES_SOURCE), normalized.Operand(),           \
                                                gradient.Operand(), tiling);                                           \
    }                                                                                                                  \
    template <class T, bool REUSES_SOURCE = false>                                                                     \
    CUBELAB_API void LayerNormGradBeta(CUBELAB_T gamma, CUBELAB_T beta, CUBELAB_T src, CUBELAB_T gradient,             \
                                       __VA_ARGS__ const LayerNormGradBetaTiling& tiling)                              \
    {                                                                                                                  \
        cubelab::sdk::high_level::LayerNormGradBeta(                                                                   \
            {{}, {}, {}, src.Operand(), gamma.Operand(), beta.Operand(), work, 0, REUSES_SOURCE}, gradient.Operand(),  \
            tiling);                                                                                                   \
    }                                                                                                                  \
    template <class T, class U, bool REUSES_SOURCE = false, const WelfordUpdateConfig& CONFIG = WFUPDATE_DEFAULT_CFG>  \
    CUBELAB_API void WelfordUpdate(CUBELAB_U mean, CUBELAB_U squares, CUBELAB_U oldMean, CUBELAB_U oldSquares,         \
                                   CUBELAB_T src, __VA_ARGS__ const WelfordUpdateParam& params)                        \
    {                                                                                                                  \
        cubelab::sdk::high_level::WelfordUpdate({mean.Operand(), squares.Operand()},                                   \
                                                {oldMean.Operand(), oldSquares.Operand()}, src.Operand(), work,        \
                                                params, REUSES_SOURCE, CONFIG.isInplace);                              \
    }                                                                                                                  \
    CUBELAB_FINALIZE_TEMPLATE                                                                                          \
    CUBELAB_API void WelfordFinalize(CUBELAB_FLOATS mean, CUBELAB_FLOATS variance, CUBELAB_FLOATS means,               \
                                     CUBELAB_FLOATS squares, __VA_ARGS__ const WelfordFinalizePara& params)            \
    {                                                                                                                  \
        cubelab::sdk::high_level::WelfordFinalize(mean.Operand(), variance.Operand(),                                  \
                                                  {means.Operand(), squares.Operand()}, nullptr, work, params,         \
                                                  CUBELAB_CORRECTS);                                                   \
    }                                                                                                                  \
    CUBELAB_FINALIZE_TEMPLATE                                                                                          \
    CUBELAB_API void WelfordFinalize(CUBELAB_FLOATS mean, CUBELAB_FLOATS variance, CUBELAB_FLOATS means,               \
                                     CUBELAB_FLOATS squares, const LocalTensor<int32_t>& counts,                       \
                                     __VA_ARGS__ const WelfordFinalizePara& params)                                    \
    {                                                                                                                  \
        const cubelab::Operand weights = counts.Operand();                                                             \
        cubelab::sdk::high_level::WelfordFinalize(mean.Operand(), variance.Operand(),                                  \
                                                  {means.Operand(), squares.Operand()}, &weights, work, params,        \
                                                  CUBELAB_CORRECTS);                                                   \
    }
// clang-format on

namespace AscendC {

CUBELAB_ROW_FRONTS(CUBELAB_NORMS)

}  // namespace AscendC

#undef CUBELAB_T
#undef CUBELAB_U
#undef CUBELAB_FLOATS
#undef CUBELAB_OPERANDS
#undef CUBELAB_FINALIZE_TEMPLATE
#undef CUBELAB_CORRECTS
#undef CUBELAB_WITH_VARIANCE
#undef CUBELAB_NORMS
