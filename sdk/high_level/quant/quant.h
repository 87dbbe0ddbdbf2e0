// AscendQuant and Quantize narrow `src * scale + offset` to 8 or 4 bits.
#pragma once

#include "sdk/high_level/quant/quant_arguments.h"

namespace AscendC {

struct AscendQuantConfig {
    constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t workBytes)
        : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(workBytes)
    {
    }
#if CUBELAB_3510_OR_HOST
    constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t workBytes, bool addsOffset,
                                int32_t axis, RoundMode mode)
        : calcCount(count),
          offsetCount(offsets),
          scaleCount(scales),
          workLocalSize(workBytes),
          hasOffset(addsOffset),
          kDim(axis),
          roundMode(mode)
    {
    }
    constexpr AscendQuantConfig(bool addsOffset, int32_t axis = 1, RoundMode mode = RoundMode::CAST_RINT)
        : hasOffset(addsOffset), kDim(axis), roundMode(mode)
    {
    }
#endif

    uint32_t calcCount = 0;
    uint32_t offsetCount = 0;
    uint32_t scaleCount = 0;
    uint32_t workLocalSize = 0;
    bool hasOffset = false;
    int32_t kDim = 1;
    RoundMode roundMode = RoundMode::CAST_RINT;
};

inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

// clang-format off
enum class AscendQuantPolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP };
// clang-format on

struct AscendQuantParam {
    uint32_t m;
    uint32_t n;
    uint32_t calCount;
    uint32_t groupSize = 0;
};

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct QuantizeConfig {
    QuantizePolicy policy;
    bool hasOffset;
    RoundMode roundMode = RoundMode::CAST_RINT;
    int32_t kDim = 1;
};

struct QuantizeParams {
    uint32_t m;
    uint32_t n;
    uint32_t groupSize = 0;
};

}  // namespace AscendC

namespace cubelab::sdk::high_level::quant {

/// The counts that end a call of AscendQuant: of the scales and of the offsets where those are tensors, then of the
/// source. Without them each is the size of its tensor.
struct Counts {
    int64_t given[3];  // negative where the call has none
    int64_t ofSource;
};

CUBELAB_VECTOR_LOWERING void Narrow(const Operands& operands, const Counts& counts,
                                    const AscendC::AscendQuantConfig& config, const WorkBuffer& work);
CUBELAB_VECTOR_LOWERING void NarrowByPolicy(Generation generation, const Operands& operands, const Grid& grid,
                                            AscendC::RoundMode mode);

}  // namespace cubelab::sdk::high_level::quant

// clang-format off
#define CUBELAB_QUANT cubelab::sdk::high_level::quant
// The dots are the source, and the work buffer if there is one.
#define CUBELAB_ASCEND_QUANT(To, config, work, ...)                                                                    \
    CUBELAB_API void AscendQuant(const LocalTensor<To>& dst, __VA_ARGS__, const CUBELAB_QUANT::Factor& scale,          \
                                 const CUBELAB_QUANT::Factor& offset, int64_t first = -1, int64_t second = -1,         \
                                 int64_t third = -1)                                                                   \
    {                                                                                                                  \
        CUBELAB_QUANT::Narrow({dst.Operand(), src.Operand(), scale, offset}, {{first, second, third}, src.GetSize()},  \
                              config, work);                                                                           \
    }
#define CUBELAB_QUANT_FORMS(work, ...)                                                                                 \
    template <class T, bool = false, const AscendQuantConfig& CONFIG = ASCEND_QUANT_DEFAULT_CFG>                       \
    CUBELAB_ASCEND_QUANT(int8_t, CUBELAB_VALUE_OF(CONFIG), work, __VA_ARGS__)                                          \
    template <const QuantizeConfig& CONFIG, class To, class T, class Scale, class Offset>                              \
    CUBELAB_API void Quantize(const LocalTensor<To>& dst, __VA_ARGS__, const Scale& scale, const Offset& offset,       \
                              const QuantizeParams& params)                                                            \
    {                                                                                                                  \
        CUBELAB_QUANT::NarrowByPolicy(                                                                                 \
            CUBELAB_QUANT::Generation::Newer,                                                                          \
            {dst.Operand(), src.Operand(), scale, CUBELAB_QUANT::Factor(offset).If(CONFIG.hasOffset)},                 \
            CUBELAB_QUANT::GridOf(CUBELAB_VALUE_OF(CONFIG), params), CONFIG.roundMode);                                \
    }
#define CUBELAB_WIDE_QUANT_FORMS(work, ...)                                                                            \
    template <class To, class T, bool = false>                                                                         \
    CUBELAB_ASCEND_QUANT(To, ASCEND_QUANT_DEFAULT_CFG, work, __VA_ARGS__)                                              \
    template <class To, class T, class Scale, bool = false, const AscendQuantConfig& CONFIG,                           \
              const AscendQuantPolicy& POLICY>                                                                         \
    CUBELAB_API void AscendQuant(const LocalTensor<To>& dst, __VA_ARGS__, const LocalTensor<Scale>& scale,             \
                                 const CUBELAB_QUANT::Factor& offset, const AscendQuantParam& params)                  \
    {                                                                                                                  \
        static_assert(POLICY >= AscendQuantPolicy::PER_TOKEN, "this AscendQuant takes PER_TOKEN or PER_GROUP");        \
        CUBELAB_QUANT::NarrowByPolicy(                                                                                 \
            CUBELAB_QUANT::Generation::Older, {dst.Operand(), src.Operand(), scale, offset.If(CONFIG.hasOffset)},      \
            {static_cast<CUBELAB_QUANT::Policy>(CUBELAB_VALUE_OF(POLICY)), params.calCount, params.n,                  \
             params.groupSize, CONFIG.kDim},                                                                           \
            CONFIG.roundMode);                                                                                         \
    }

namespace AscendC {

CUBELAB_QUANT_FORMS({}, const LocalTensor<T>& src)
CUBELAB_QUANT_FORMS(work, const LocalTensor<T>& src, [[maybe_unused]] const LocalTensor<uint8_t>& work)
#if CUBELAB_3510_OR_HOST
CUBELAB_WIDE_QUANT_FORMS({}, const LocalTensor<T>& src)
CUBELAB_WIDE_QUANT_FORMS(work, const LocalTensor<T>& src, [[maybe_unused]] const LocalTensor<uint8_t>& work)
#endif
// clang-format on

}  // namespace AscendC

#undef CUBELAB_QUANT
#undef CUBELAB_ASCEND_QUANT
#undef CUBELAB_QUANT_FORMS
#undef CUBELAB_WIDE_QUANT_FORMS
