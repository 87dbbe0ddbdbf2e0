// What the fronts of the quantisation calls hand to their lowerings.
#pragma once

#include "sdk/high_level/work_buffer.h"
#include "sdk/types/vector_params.h"

namespace cubelab::sdk::high_level::quant {

/// A scale or an offset: a tensor, a number, or nothing.
struct Factor {
    enum class Kind : uint8_t { Absent, Number, Tensor };

    Factor() = default;
    template <class T, class = decltype(static_cast<float>(*static_cast<const T*>(nullptr)))>
    CUBELAB_API Factor(const T& value)
        : start{0, 0, 0, Space::UB, DType::Fp32}, number(static_cast<float>(value)), kind(Kind::Number)
    {
    }
    /// A tensor of bytes is a work buffer.
    template <class T, std::enable_if_t<!std::is_same_v<T, uint8_t>, int> = 0>
    CUBELAB_API Factor(const AscendC::LocalTensor<T>& tensor)
        : start(tensor.Operand()), count(tensor.GetSize()), kind(Kind::Tensor)
    {
    }

    CUBELAB_API Factor If(bool counts) const { return counts ? *this : Factor(); }
    bool IsPresent() const { return kind != Kind::Absent; }
    bool IsTensor() const { return kind == Kind::Tensor; }

    Operand start;
    int64_t count = 0;
    float number = 0;
    Kind kind = Kind::Absent;
};

struct Operands {
    Operand to;
    Operand from;
    Factor scale;
    Factor offset;
};

/// What shares a scale. In the order of the vendor's enumerations.
enum class Policy : uint8_t { Tensor, Channel, Token, Group };

struct Grid {
    Policy policy;
    int64_t count;
    int64_t columns;
    int64_t groupSize = 0;
    int32_t groupAxis = 1;
};

/// Quantize, AntiQuantize and Dequantize compute in float. The older calls choose a type by their operands.
enum class Generation : uint8_t { Older, Newer };

template <class Config, class Params>
CUBELAB_API Grid GridOf(const Config& config, const Params& params)
{
    return {static_cast<Policy>(config.policy), int64_t{params.m} * params.n, params.n, params.groupSize, config.kDim};
}

}  // namespace cubelab::sdk::high_level::quant
