// The sizes of the work buffers of the activations, the mathematical functions and Arange.
//
// Get*MaxMinTmpSize gives the bytes with which a call works in one piece, and the fewest that it may be given.
// Get*TmpBufferFactorSize gives them as a multiple of the source's bytes, and a constant.
#pragma once

#include "sdk/high_level/lanewise/call_name.h"
#include "sdk/high_level/lanewise/configs.h"
#include "sdk/host/tiling/shape.h"
#include "tiling/platform/platform_ascendc.h"

namespace cubelab::sdk::high_level::lanewise {

void SizeWork(CallName name, const Options& options, const AscendC::TensorShape& shape, uint32_t typeSize,
              uint32_t& most, uint32_t& least);
void FactorWork(CallName name, uint32_t typeSize, uint32_t& factor, uint32_t& extra);

}  // namespace cubelab::sdk::high_level::lanewise

// clang-format off
#define CUBELAB_SIZES_AS(Function, Name, ...)                                                                          \
    inline void Function(__VA_ARGS__ const TensorShape& shape, uint32_t typeSize, bool isReuseSource,                  \
                         uint32_t& maxValue, uint32_t& minValue)                                                       \
    {                                                                                                                  \
        namespace lanewise = cubelab::sdk::high_level::lanewise;                                                       \
        lanewise::SizeWork(lanewise::CallName::Name, {isReuseSource}, shape, typeSize, maxValue, minValue);            \
    }
#define CUBELAB_FACTORS(Name, ...)                                                                                     \
    inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t typeSize, uint32_t& maxLiveNodeCount,              \
                                               uint32_t& extraBuffer)                                                  \
    {                                                                                                                  \
        namespace lanewise = cubelab::sdk::high_level::lanewise;                                                       \
        lanewise::FactorWork(lanewise::CallName::Name, typeSize, maxLiveNodeCount, extraBuffer);                       \
    }
#define CUBELAB_SIZES(Name) CUBELAB_SIZES_AS(Get##Name##MaxMinTmpSize, Name, ) CUBELAB_FACTORS(Name, )
/// For a call that only dav-3510 has.
#define CUBELAB_PLATFORM_SIZES(Name)                                                                                   \
    CUBELAB_SIZES_AS(Get##Name##MaxMinTmpSize, Name, const platform_ascendc::PlatformAscendC& /*platform*/,)           \
    CUBELAB_FACTORS(Name, const platform_ascendc::PlatformAscendC& /*platform*/,)

namespace AscendC {

CUBELAB_SIZES(GeGLU) CUBELAB_SIZES(Log) CUBELAB_SIZES(Log2) CUBELAB_SIZES(Log10) CUBELAB_SIZES(Sinh)
CUBELAB_SIZES(Cosh) CUBELAB_SIZES(Tanh) CUBELAB_SIZES(Asinh) CUBELAB_SIZES(Acosh) CUBELAB_SIZES(Atanh)
CUBELAB_SIZES(Sin) CUBELAB_SIZES(Cos) CUBELAB_SIZES(Tan) CUBELAB_SIZES(Asin) CUBELAB_SIZES(Acos) CUBELAB_SIZES(Atan)
CUBELAB_SIZES(Erf) CUBELAB_SIZES(Erfc) CUBELAB_SIZES(Lgamma) CUBELAB_SIZES(Digamma) CUBELAB_SIZES(Floor)
CUBELAB_SIZES(Ceil) CUBELAB_SIZES(Trunc) CUBELAB_SIZES(Frac) CUBELAB_SIZES(Fmod) CUBELAB_SIZES(Axpy)
CUBELAB_SIZES(Hypot) CUBELAB_SIZES(Sign) CUBELAB_SIZES(Clamp) CUBELAB_SIZES(Xor)

CUBELAB_PLATFORM_SIZES(SinCos) CUBELAB_PLATFORM_SIZES(Rint) CUBELAB_PLATFORM_SIZES(Fma) CUBELAB_PLATFORM_SIZES(Where)
CUBELAB_PLATFORM_SIZES(IsNan) CUBELAB_PLATFORM_SIZES(IsInf) CUBELAB_PLATFORM_SIZES(BitwiseAnd)
CUBELAB_PLATFORM_SIZES(BitwiseOr) CUBELAB_PLATFORM_SIZES(BitwiseXor) CUBELAB_PLATFORM_SIZES(BitwiseNot)
CUBELAB_PLATFORM_SIZES(LogicalAnd) CUBELAB_PLATFORM_SIZES(LogicalAnds) CUBELAB_PLATFORM_SIZES(LogicalOr)
CUBELAB_PLATFORM_SIZES(LogicalOrs) CUBELAB_PLATFORM_SIZES(LogicalXor) CUBELAB_PLATFORM_SIZES(LogicalNot)

CUBELAB_SIZES_AS(GetSigmoidMaxMinTmpSize, Sigmoid, )
CUBELAB_SIZES_AS(GetReGluMaxMinTmpSize, ReGlu, )
CUBELAB_SIZES_AS(GetSiluTmpSize, Silu, )
CUBELAB_SIZES_AS(GetSwishTmpSize, Swish, )
CUBELAB_FACTORS(SwiGLU, )
CUBELAB_FACTORS(Exp, )
    // clang-format on

    /// These three serve FasterGelu and FasterGeluV2 too.
    uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t typeSize);
uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t typeSize);
void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue);

void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                            bool isReuseSource);
bool GetExpMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                         uint32_t& minValue);

void GetSinMaxMinTmpSize(const SinConfig& config, const TensorShape& shape, uint32_t typeSize, bool isReuseSource,
                         uint32_t& maxValue, uint32_t& minValue);
void GetCosMaxMinTmpSize(const CosConfig& config, const TensorShape& shape, uint32_t typeSize, bool isReuseSource,
                         uint32_t& maxValue, uint32_t& minValue);
void GetSinTmpBufferFactorSize(const SinConfig& config, uint32_t typeSize, uint32_t& maxLiveNodeCount,
                               uint32_t& extraBuffer);
void GetCosTmpBufferFactorSize(const CosConfig& config, uint32_t typeSize, uint32_t& maxLiveNodeCount,
                               uint32_t& extraBuffer);

void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& shape,
                           uint32_t typeSize, bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& platform, uint32_t typeSize,
                                 uint32_t& maxLiveNodeCount, uint32_t& extraBuffer);

/// The shape {1} stands for a scalar.
void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool typeIsInt, uint32_t typeSize,
                           bool isReuseSource, uint32_t& maxValue, uint32_t& minValue);
void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool typeIsInt, uint32_t typeSize,
                                 uint32_t& maxLiveNodeCount, uint32_t& extraBuffer);

void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isLastAxis, bool isReuseSource,
                            uint32_t& maxValue, uint32_t& minValue);
void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue);
void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue);

}  // namespace AscendC

#undef CUBELAB_SIZES_AS
#undef CUBELAB_FACTORS
#undef CUBELAB_SIZES
#undef CUBELAB_PLATFORM_SIZES
