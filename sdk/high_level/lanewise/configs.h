// The configs of the lane-wise calls. Kernels and host code both include this.
#pragma once

#include <cstdint>

// clang-format off
#define CUBELAB_TWO_ALGORITHMS(Name, usual, first, second)                                                             \
    enum class Name##Algo { first, second };                                                                           \
    struct Name##Config {                                                                                              \
        Name##Algo algo = Name##Algo::first;                                                                           \
    };                                                                                                                 \
    inline constexpr Name##Config usual = {};
#define CUBELAB_RESERVED_CONFIG(Name, usual)                                                                           \
    struct Name##Config {                                                                                              \
        bool isReuseSource;                                                                                            \
    };                                                                                                                 \
    inline constexpr Name##Config usual = {false};
#define CUBELAB_SCALAR_CONFIG(Name, usual)                                                                             \
    struct Name##Config {                                                                                              \
        bool isReuseSource;                                                                                            \
        int8_t scalarTensorIndex; /* which of two tensors holds the scalar */                                          \
    };                                                                                                                 \
    inline constexpr Name##Config usual = {false, 1};

namespace AscendC {

CUBELAB_TWO_ALGORITHMS(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
CUBELAB_TWO_ALGORITHMS(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
CUBELAB_TWO_ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
CUBELAB_TWO_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
CUBELAB_TWO_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
CUBELAB_TWO_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)

CUBELAB_RESERVED_CONFIG(SinCos, DEFAULT_SINCOS_CONFIG)
CUBELAB_RESERVED_CONFIG(Rint, DEFAULT_RINT_CONFIG)
CUBELAB_RESERVED_CONFIG(Fma, DEFAULT_FMA_CONFIG)
CUBELAB_RESERVED_CONFIG(Clamp, DEFAULT_CLAMP_CONFIG)
CUBELAB_RESERVED_CONFIG(IsNan, DEFAULT_IS_NAN_CONFIG)
CUBELAB_RESERVED_CONFIG(IsInf, DEFAULT_IS_INF_CONFIG)
CUBELAB_RESERVED_CONFIG(BitwiseAnd, DEFAULT_BITWISE_AND_CONFIG)
CUBELAB_RESERVED_CONFIG(BitwiseOr, DEFAULT_BITWISE_OR_CONFIG)
CUBELAB_RESERVED_CONFIG(BitwiseXor, DEFAULT_BITWISE_XOR_CONFIG)
CUBELAB_RESERVED_CONFIG(BitwiseNot, DEFAULT_BITWISE_NOT_CONFIG)
CUBELAB_RESERVED_CONFIG(LogicalAnd, DEFAULT_LOGICAL_AND_CONFIG)
CUBELAB_RESERVED_CONFIG(LogicalOr, DEFAULT_LOGICAL_OR_CONFIG)
CUBELAB_RESERVED_CONFIG(LogicalXor, DEFAULT_LOGICAL_XOR_CONFIG)
CUBELAB_RESERVED_CONFIG(LogicalNot, DEFAULT_LOGICAL_NOT_CONFIG)
CUBELAB_SCALAR_CONFIG(LogicalAnds, DEFAULT_LOGICAL_ANDS_CONFIG)
CUBELAB_SCALAR_CONFIG(LogicalOrs, DEFAULT_LOGICAL_ORS_CONFIG)
// clang-format on

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG = {};

}  // namespace AscendC

#undef CUBELAB_TWO_ALGORITHMS
#undef CUBELAB_RESERVED_CONFIG
#undef CUBELAB_SCALAR_CONFIG
