// Conversion between element types. A repeat holds as many lanes as the wider type gives it.
#pragma once

#include "sdk/kernel/vector/arithmetic.h"

namespace cubelab::sdk::vector {
CUBELAB_LOWERING void Convert(const char* api, const Extent& extent, const Argument& to, const Argument& from,
                              AscendC::RoundMode mode);
}

namespace AscendC {

/// The factor of a cast from int32_t to half.
CUBELAB_LOWERING void SetDeqScale(half scale);

template <class T, class U>
CUBELAB_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, int64_t count)
{
    using namespace cubelab::sdk::vector;
    Convert("Cast", Count(count), Packed(dst), Packed(src), mode);
}

template <class T, class U, bool SETS_MASK = true>
CUBELAB_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
                      cubelab::sdk::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& params)
{
    using namespace cubelab::sdk::vector;
    Convert("Cast", {mask, repeats, SETS_MASK}, Strided(dst, Dst(params)), Strided(src, Src(params)), mode);
}

template <class T, RoundMode MODE>
CUBELAB_API void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count)
{
    using namespace cubelab::sdk::vector;
    Convert("Truncate", Count(count), Packed(dst), Packed(src), MODE);
}

template <class = BinaryDefaultType, class = BinaryDefaultType, const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG,
          class A, class B>
CUBELAB_API void MulsCast(const LocalTensor<half>& dst, const A& a, const B& b, int64_t count)
{
    CUBELAB_FUNCTION(MulsCast, Mul, {{}, {D::Fp32}}, Function::NARROWS | Function::ROUNDS_AWAY);
    MapWithScalar<float, CONFIG.scalarTensorIndex>(FUNCTION, Count(count), Packed(dst), a, b);
}

}  // namespace AscendC
