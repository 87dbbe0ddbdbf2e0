// Activations. Each is the card's sequence of basic operations, and rounds where that does.
#pragma once

#include "sdk/high_level/lanewise/front.h"

// clang-format off
#define CUBELAB_GELU(Name)                                                                                             \
    CUBELAB_ADDRESSABLE(Name)                                                                                          \
    CUBELAB_SPREAD(CUBELAB_LANE_FORMS, Name, (class T, bool IS_PRECISE = false, bool IS_FAST = false),                 \
                   ({false, IS_PRECISE, IS_FAST}), CUBELAB_COUNT_OR_WHOLE, CUBELAB_ONE_SOURCE)

namespace AscendC {

CUBELAB_GELU(Gelu)
CUBELAB_GELU(FasterGelu)
CUBELAB_GELU(FasterGeluV2)
CUBELAB_LANE_PLAIN(Sigmoid, CUBELAB_COUNT_OR_WHOLE, CUBELAB_ONE_SOURCE)
CUBELAB_LANE_PLAIN(Silu, CUBELAB_COUNT_OR_WHOLE, CUBELAB_ONE_SOURCE)
CUBELAB_LANE_PLAIN(GeGLU, CUBELAB_COUNT_OR_WHOLE, CUBELAB_TWO_SOURCES)
CUBELAB_LANE_PLAIN(ReGlu, CUBELAB_COUNT, CUBELAB_TWO_SOURCES)
CUBELAB_LANE_FORM(Swish, (class T, bool = false), ({}), {}, (src, beta),
                  const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, T beta)
// clang-format on

template <class T, bool = false>
CUBELAB_API void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, float beta,
                        const cubelab::sdk::high_level::WorkBuffer& work, CUBELAB_COUNT_OR_WHOLE)
{
    namespace vec = cubelab::sdk::vector;
    namespace lanewise = CUBELAB_LANEWISE;
    lanewise::Evaluate(lanewise::CallName::SwiGLU, {}, {dst.Operand()},
                       {vec::Packed(a), vec::Packed(b), vec::Scalar(beta)}, work,
                       count == lanewise::WHOLE ? a.GetSize() : count);
}

template <class T, bool = false>
CUBELAB_API void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, float beta,
                        CUBELAB_COUNT_OR_WHOLE)
{
    AscendC::SwiGLU(dst, a, b, beta, cubelab::sdk::high_level::WorkBuffer(), count);
}

}  // namespace AscendC

#undef CUBELAB_GELU
