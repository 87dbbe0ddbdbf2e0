// Arange, and its older name ArithProgression: first, first + step, first + 2 step and so on.
#pragma once

#include "sdk/ascendc/vector/arguments.h"

namespace cubelab::sdk::high_level {

CUBELAB_VECTOR_LOWERING void WriteProgression(const char* api, const Operand& to, const vector::Argument& first,
                                              const vector::Argument& step, int64_t count);

}  // namespace cubelab::sdk::high_level

// clang-format off
#define CUBELAB_PROGRESSION(Name)                                                                                      \
    template <class T>                                                                                                 \
    CUBELAB_API void Name(const LocalTensor<T>& dst, T first, T step, int32_t count)                                   \
    {                                                                                                                  \
        namespace sdk = cubelab::sdk;                                                                                  \
        sdk::high_level::WriteProgression(#Name, dst.Operand(), sdk::vector::Scalar(first), sdk::vector::Scalar(step), \
                                          count);                                                                      \
    }

namespace AscendC {
CUBELAB_PROGRESSION(Arange)
CUBELAB_PROGRESSION(ArithProgression)
}  // namespace AscendC
// clang-format on

#undef CUBELAB_PROGRESSION
