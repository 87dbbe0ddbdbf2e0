// AscendDequant and Dequantize scale the sums of an integer product.
#pragma once

#include "sdk/high_level/quant/quant_arguments.h"

namespace AscendC {

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    uint32_t m;
    uint32_t n;
    uint32_t calCount;  // the elements of each row that count
};

struct AscendDeQuantConfig {
    bool hasOffset;
    int32_t kDim = 1;
};

enum class AscendDeQuantPolicy : int32_t { PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP };

struct AscendDeQuantParam {
    uint32_t m;
    uint32_t n;
    uint32_t calCount;
    uint32_t groupSize = 0;
};

enum class DequantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct DequantizeConfig {
    DequantizePolicy policy;
    bool hasOffset = false;
    int32_t kDim = 1;
};

struct DequantizeParams {
    uint32_t m;
    uint32_t n;
    uint32_t groupSize = 0;
};

}  // namespace AscendC

namespace cubelab::sdk::high_level::quant {

CUBELAB_VECTOR_LOWERING void ScaleRows(const Operands& operands, AscendC::DequantParams params,
                                       AscendC::DeQuantMode mode, const WorkBuffer& work);
/// The first `count` of `size` sums, in rows that are as long as the tensor of scales.
CUBELAB_VECTOR_LOWERING void ScaleCounted(const Operands& operands, int64_t size, int64_t count,
                                          const WorkBuffer& work);
CUBELAB_VECTOR_LOWERING void ScaleByPolicy(Generation generation, const Operands& operands, const Grid& grid,
                                           bool hasOffset);

}  // namespace cubelab::sdk::high_level::quant

// clang-format off
#define CUBELAB_QUANT cubelab::sdk::high_level::quant
#define CUBELAB_DEQUANT(...)                                                                                           \
    template <class T, class S, DeQuantMode MODE = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>                               \
    CUBELAB_API void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, __VA_ARGS__)
#define CUBELAB_DEQUANT_ROWS(work, ...)                                                                                \
    CUBELAB_DEQUANT(__VA_ARGS__, DequantParams params)                                                                 \
    {                                                                                                                  \
        CUBELAB_QUANT::ScaleRows({dst.Operand(), src.Operand(), scale, {}}, params, MODE, work);                       \
    }
#define CUBELAB_DEQUANT_COUNTED(work, count, ...)                                                                      \
    CUBELAB_DEQUANT(__VA_ARGS__)                                                                                       \
    {                                                                                                                  \
        CUBELAB_QUANT::ScaleCounted({dst.Operand(), src.Operand(), scale, {}}, src.GetSize(), count, work);            \
    }
// The dots are the work buffer, if there is one, and the parameters.
#define CUBELAB_DEQUANT_BY_POLICY(...)                                                                                 \
    template <class To, class From, class Scale, const AscendDeQuantConfig& CONFIG, const AscendDeQuantPolicy& POLICY> \
    CUBELAB_API void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<From>& src,                           \
                                   const LocalTensor<Scale>& scale, const LocalTensor<Scale>& /*offset*/, __VA_ARGS__) \
    {                                                                                                                  \
        constexpr auto SHARED = static_cast<CUBELAB_QUANT::Policy>(static_cast<int>(POLICY) +                          \
                                                                   static_cast<int>(CUBELAB_QUANT::Policy::Token));    \
        CUBELAB_QUANT::ScaleByPolicy(CUBELAB_QUANT::Generation::Older, {dst.Operand(), src.Operand(), scale, {}},      \
                                     {SHARED, params.calCount, params.n, params.groupSize, CONFIG.kDim},               \
                                     CONFIG.hasOffset);                                                                \
    }
#define CUBELAB_DEQUANTIZE(...)                                                                                        \
    template <const DequantizeConfig& CONFIG, class To, class From, class Scale, class Offset>                         \
    CUBELAB_API void Dequantize(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale,          \
                                const Offset& /*offset*/, __VA_ARGS__)                                                 \
    {                                                                                                                  \
        CUBELAB_QUANT::ScaleByPolicy(CUBELAB_QUANT::Generation::Newer, {dst.Operand(), src.Operand(), scale, {}},      \
                                     CUBELAB_QUANT::GridOf(CUBELAB_VALUE_OF(CONFIG), params), CONFIG.hasOffset);       \
    }

namespace AscendC {

CUBELAB_DEQUANT_ROWS({}, const LocalTensor<S>& scale)
CUBELAB_DEQUANT_ROWS(work, const LocalTensor<S>& scale, const LocalTensor<uint8_t>& work)
CUBELAB_DEQUANT_ROWS({}, S scale)
CUBELAB_DEQUANT_ROWS(work, S scale, const LocalTensor<uint8_t>& work)
CUBELAB_DEQUANT_COUNTED({}, src.GetSize(), const LocalTensor<S>& scale)
CUBELAB_DEQUANT_COUNTED({}, count, const LocalTensor<S>& scale, uint32_t count)
CUBELAB_DEQUANT_COUNTED(work, src.GetSize(), const LocalTensor<S>& scale, const LocalTensor<uint8_t>& work)
CUBELAB_DEQUANT_COUNTED(work, count, const LocalTensor<S>& scale, const LocalTensor<uint8_t>& work, uint32_t count)
CUBELAB_DEQUANT_BY_POLICY(const AscendDeQuantParam& params)
CUBELAB_DEQUANT_BY_POLICY(const LocalTensor<uint8_t>& /*work*/, const AscendDeQuantParam& params)
CUBELAB_DEQUANTIZE(const DequantizeParams& params)
CUBELAB_DEQUANTIZE(const LocalTensor<uint8_t>& /*work*/, const DequantizeParams& params)
// clang-format on

}  // namespace AscendC

#undef CUBELAB_QUANT
#undef CUBELAB_DEQUANT
#undef CUBELAB_DEQUANT_ROWS
#undef CUBELAB_DEQUANT_COUNTED
#undef CUBELAB_DEQUANT_BY_POLICY
#undef CUBELAB_DEQUANTIZE
