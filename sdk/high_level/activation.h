// Activations. Each is the card's sequence of basic operations, and rounds where that does.
#pragma once

#include "sdk/high_level/work_buffer.h"

namespace cubelab::sdk::high_level {

enum class Activation : uint8_t { Gelu, FasterGelu, Silu, Sigmoid, Tanh };

/// With `isPrecise`, Gelu and FasterGelu compute halves as floats.
CUBELAB_VECTOR_LOWERING void Activate(Activation activation, bool isPrecise, const Operand& to, const Operand& from,
                                      const WorkBuffer& work, int64_t count);

}  // namespace cubelab::sdk::high_level

// clang-format off
#define CUBELAB_ACTIVATION_FORM(Name, work, count, ...)                                                                \
    template <class T, bool IS_PRECISE = false, bool = false>                                                          \
    CUBELAB_API void Name(const LocalTensor<T>& dst, __VA_ARGS__)                                                      \
    {                                                                                                                  \
        cubelab::sdk::high_level::Activate(cubelab::sdk::high_level::Activation::Name, IS_PRECISE, dst.Operand(),      \
                                           src.Operand(), work, count);                                                \
    }
#define CUBELAB_ACTIVATION(Name)                                                                                       \
    CUBELAB_ACTIVATION_FORM(Name, {}, src.GetSize(), const LocalTensor<T>& src)                                        \
    CUBELAB_ACTIVATION_FORM(Name, {}, count, const LocalTensor<T>& src, int64_t count)                                 \
    CUBELAB_ACTIVATION_FORM(Name, work, src.GetSize(), const LocalTensor<T>& src, const LocalTensor<uint8_t>& work)    \
    CUBELAB_ACTIVATION_FORM(Name, work, count, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,            \
                            int64_t count)

namespace AscendC {

CUBELAB_ACTIVATION(Gelu)
CUBELAB_ACTIVATION(FasterGelu)
CUBELAB_ACTIVATION(Silu)
CUBELAB_ACTIVATION(Sigmoid)
CUBELAB_ACTIVATION(Tanh)
// clang-format on

}  // namespace AscendC

#undef CUBELAB_ACTIVATION_FORM
#undef CUBELAB_ACTIVATION
