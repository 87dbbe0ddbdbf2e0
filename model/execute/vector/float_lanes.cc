// Epilogues spend their time here. The loops are plain ones of IEEE operations, which the compiler vectorises once
// for each instruction set, so every host gives the same bits. Four vectors at a time hide the latency of Exp.
#define CUBELAB_LANE_LOOP _Pragma("clang loop vectorize(assume_safety) interleave_count(4)")

#include "model/execute/vector/float_lanes.h"

#include <functional>

#include "model/execute/element.h"
#include "model/execute/vector/lane_loop.h"
#include "model/simd/vectorized.h"

namespace cubelab::vector {
namespace {

using isa::Formula;

/// The host's own, which has instructions where cubelab::Fp16 has loops.
using HostHalf = _Float16;

template <class To, class From, class Function>
[[gnu::always_inline]] inline void Transform(void* to, const void* from, int64_t count, Function function)
{
    CUBELAB_LANE_LOOP
    for (int64_t lane = 0; lane < count; ++lane) {
        const auto value = LoadElement<From>(static_cast<const std::byte*>(from) + lane * sizeof(From));
        StoreElement(static_cast<std::byte*>(to) + lane * sizeof(To), static_cast<To>(function(value)));
    }
}

[[gnu::always_inline]] inline void Widen(DType type, const std::byte* from, float* to, int64_t count)
{
    switch (type) {
        case DType::Fp16: return Transform<float, HostHalf>(to, from, count, std::identity());
        case DType::Bf16:
            return Transform<uint32_t, uint16_t>(to, from, count, [](uint32_t bits) { return bits << 16; });
        case DType::Int32: return Transform<float, int32_t>(to, from, count, std::identity());
        default: return Decode(type, from, to, count);
    }
}

[[gnu::always_inline]] inline void Narrow(const Encoding& encoding, const float* from, std::byte* to, int64_t count)
{
    const bool isEven = encoding.rounding == Rounding::NearestEven;
    const auto limited = [&](float value, float largest) {
        const float limit = encoding.saturatesFloats ? largest : INFINITY;
        return encoding.saturatesFloats && std::isnan(value) ? 0 : std::clamp(value, -limit, limit);
    };
    if (encoding.type == DType::Fp16 && isEven) {
        Transform<HostHalf, float>(to, from, count, [&](float value) { return limited(value, 0x1.ffcp15F); });
    } else if (encoding.type == DType::Bf16 && (isEven || encoding.rounding == Rounding::NearestAway)) {
        Transform<uint16_t, float>(to, from, count, [&](float value) {
            const auto bits = std::bit_cast<uint32_t>(limited(value, 0x1.fep127F));
            return (bits + 0x7fff + (isEven ? (bits >> 16) & 1 : 1)) >> 16;
        });
    } else {
        Encode(encoding, from, to, count);
    }
}

[[gnu::always_inline]] inline void Run(const Formula& formula, std::byte* to, const Inputs& from, int64_t count)
{
    if (WidensAway(formula)) {
        // A double holds the integer exactly, and has 29 bits that a float lacks.
        return Transform<float, int32_t>(to, from[0], count, [](double exact) {
            return std::bit_cast<double>((std::bit_cast<uint64_t>(exact) + (1U << 28)) >> 29 << 29);
        });
    }
    alignas(64) float buffers[3][BATCH_LANES];
    std::array<const float*, 3> inputs = {};
    for (int input = 0; input < InputCount(formula.op); ++input) {
        float* buffer = buffers[input];
        const bool isScalar = from[input] == nullptr;
        const bool isReady = !isScalar && formula.from[input] == DType::Fp32;
        if (!isReady) {
            Widen(formula.from[input], isScalar ? reinterpret_cast<const std::byte*>(&formula.scalar) : from[input],
                  buffer, isScalar ? 1 : count);
        }
        if (isScalar) {
            std::fill_n(buffer, count, float{buffer[0]});
        }
        inputs[input] = isReady ? reinterpret_cast<const float*>(from[input]) : buffer;
    }
    // The product takes the place of a, and Apply adds c to it.
    if (formula.op == isa::VectorOp::MulThenAdd) {
        LaneLoop<float>{buffers[0], inputs, count}([](float a, float b) { return a * b; });
        inputs[0] = buffers[0];
        if (formula.to != DType::Fp32) {
            auto* rounded = reinterpret_cast<std::byte*>(buffers[1]);
            Narrow({formula.conversion, formula.to, formula.from[0]}, buffers[0], rounded, count);
            Widen(formula.to, rounded, buffers[0], count);
        }
    }
    float* results = formula.to == DType::Fp32 ? reinterpret_cast<float*>(to) : buffers[0];
    Apply<float>(formula, {results, inputs, count});
    if (formula.to != DType::Fp32) {
        Narrow({formula.conversion, formula.to, formula.from[0]}, results, to, count);
    }
}

}  // namespace

void ComputeFloats(const Formula& formula, std::byte* to, const Inputs& from, int64_t count)
{
    simd::Vectorized([&]() CUBELAB_INLINE { Run(formula, to, from, count); });
}

}  // namespace cubelab::vector
