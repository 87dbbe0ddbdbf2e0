// AscendAntiQuant and AntiQuantize widen weights: `(src + offset) * scale`.
#pragma once

#include "sdk/high_level/quant/quant_arguments.h"

namespace AscendC {

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0;
    uint32_t offsetWidth = 0;
    uint32_t scaleHeight = 0;
    uint32_t scaleWidth = 0;
};

enum class AntiQuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct AntiQuantizeConfig {
    AntiQuantizePolicy policy;
    bool hasOffset;
    int32_t kDim = 1;
};

struct AntiQuantizeParams {
    uint32_t m;
    uint32_t n;
    uint32_t groupSize = 0;
};

#if CUBELAB_3510
struct AscendAntiQuantConfig {
    bool hasOffset;
    bool isTranspose;
    int32_t kDim = 1;
};

// clang-format off
enum class AscendAntiQuantPolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP };
// clang-format on

struct AscendAntiQuantParam {
    uint32_t m;
    uint32_t n;
    uint32_t calCount;
    uint32_t groupSize = 0;
};
#endif

}  // namespace AscendC

namespace cubelab::sdk::high_level::quant {

/// With the shape that its tensor was given, or zeros.
struct ShapedFactor : Factor {
    ShapedFactor() = default;
    template <class T, class = decltype(static_cast<float>(*static_cast<const T*>(nullptr)))>
    CUBELAB_API ShapedFactor(const T& value) : Factor(value)
    {
    }
    template <class T, std::enable_if_t<!std::is_same_v<T, uint8_t>, int> = 0>
    CUBELAB_API ShapedFactor(const AscendC::LocalTensor<T>& tensor) : Factor(tensor)
    {
        const auto info = tensor.GetShapeInfo();
        for (int axis = 0; axis < 2 && axis < info.shapeDim; ++axis) {
            shape[axis] = info.shape[axis];
        }
    }

    uint32_t shape[2] = {};
};

/// Weights of K x N, or of N x K if they are transposed.
struct Weights {
    Operand start;
    int64_t count;
    int64_t k;
    bool isTransposed;
};

CUBELAB_VECTOR_LOWERING void Widen(const Operand& to, const Weights& from, const ShapedFactor& offset,
                                   const ShapedFactor& scale, const AscendC::AntiQuantShapeInfo& info,
                                   const WorkBuffer& work);
CUBELAB_VECTOR_LOWERING void WidenByPolicy(Generation generation, const Operands& operands, const Grid& grid,
                                           bool isTransposed);

}  // namespace cubelab::sdk::high_level::quant

// clang-format off
#define CUBELAB_QUANT cubelab::sdk::high_level::quant
#define CUBELAB_SHAPED const CUBELAB_QUANT::ShapedFactor&
#define CUBELAB_ASCEND_ANTIQUANT(offset, work, ...)                                                                    \
    template <class From, class To, bool IS_TRANSPOSED>                                                                \
    CUBELAB_API void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, __VA_ARGS__,            \
                                     uint32_t k, const AntiQuantShapeInfo& info = {})                                  \
    {                                                                                                                  \
        CUBELAB_QUANT::Widen(dst.Operand(), {src.Operand(), src.GetSize(), k, IS_TRANSPOSED}, offset, scale, info,     \
                             work);                                                                                    \
    }
// The dots are the offset, and the work buffer if there is one.
#define CUBELAB_ANTIQUANTIZE(...)                                                                                      \
    template <const AntiQuantizeConfig& CONFIG, class To, class From, class Scale, class Offset>                       \
    CUBELAB_API void AntiQuantize(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale,        \
                                  __VA_ARGS__, const AntiQuantizeParams& params)                                       \
    {                                                                                                                  \
        CUBELAB_QUANT::WidenByPolicy(                                                                                  \
            CUBELAB_QUANT::Generation::Newer,                                                                          \
            {dst.Operand(), src.Operand(), scale, CUBELAB_QUANT::Factor(offset).If(CONFIG.hasOffset)},                 \
            CUBELAB_QUANT::GridOf(CUBELAB_VALUE_OF(CONFIG), params), false);                                           \
    }
#define CUBELAB_ANTIQUANT_BY_POLICY(...)                                                                               \
    template <class To, class From, class Scale, const AscendAntiQuantConfig& CONFIG,                                  \
              const AscendAntiQuantPolicy& POLICY>                                                                     \
    CUBELAB_API void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src,                         \
                                     const LocalTensor<Scale>& scale, __VA_ARGS__, const AscendAntiQuantParam& params) \
    {                                                                                                                  \
        static_assert(POLICY >= AscendAntiQuantPolicy::PER_TOKEN, "this AscendAntiQuant takes PER_TOKEN or PER_GROUP");\
        CUBELAB_QUANT::WidenByPolicy(                                                                                  \
            CUBELAB_QUANT::Generation::Older,                                                                          \
            {dst.Operand(), src.Operand(), scale, CUBELAB_QUANT::Factor(offset).If(CONFIG.hasOffset)},                 \
            {static_cast<CUBELAB_QUANT::Policy>(CUBELAB_VALUE_OF(POLICY)), params.calCount, params.n,                  \
             params.groupSize, CONFIG.kDim},                                                                           \
            CONFIG.isTranspose);                                                                                       \
    }

namespace AscendC {

CUBELAB_ASCEND_ANTIQUANT(offset, work, CUBELAB_SHAPED offset, CUBELAB_SHAPED scale, const LocalTensor<uint8_t>& work)
CUBELAB_ASCEND_ANTIQUANT({}, work, CUBELAB_SHAPED scale, const LocalTensor<uint8_t>& work)
CUBELAB_ASCEND_ANTIQUANT(offset, {}, CUBELAB_SHAPED offset, CUBELAB_SHAPED scale)
CUBELAB_ANTIQUANTIZE(const Offset& offset)
CUBELAB_ANTIQUANTIZE(const Offset& offset, const LocalTensor<uint8_t>& /*work*/)
#if CUBELAB_3510
CUBELAB_ASCEND_ANTIQUANT({}, {}, const LocalTensor<fp8_e8m0_t>& scale)
CUBELAB_ANTIQUANT_BY_POLICY(const LocalTensor<Scale>& offset)
CUBELAB_ANTIQUANT_BY_POLICY(const LocalTensor<Scale>& offset, const LocalTensor<uint8_t>& /*work*/)
#endif
// clang-format on

}  // namespace AscendC

#undef CUBELAB_QUANT
#undef CUBELAB_SHAPED
#undef CUBELAB_ASCEND_ANTIQUANT
#undef CUBELAB_ANTIQUANTIZE
#undef CUBELAB_ANTIQUANT_BY_POLICY
