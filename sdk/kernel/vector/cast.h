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
    namespace vec = cubelab::sdk::vector;
    vec::Convert("Cast", vec::Count(count), vec::Packed(dst), vec::Packed(src), mode);
}

template <class T, class U, bool SETS_MASK = true>
CUBELAB_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
                      cubelab::sdk::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::Convert("Cast", {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),
                 vec::Strided(src, vec::Src(params)), mode);
}

#if CUBELAB_3510
template <class T, RoundMode MODE>
CUBELAB_API void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::Convert("Truncate", vec::Count(count), vec::Packed(dst), vec::Packed(src), MODE);
}

template <class = BinaryDefaultType, class = BinaryDefaultType, const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG,
          class A, class B>
CUBELAB_API void MulsCast(const LocalTensor<half>& dst, const A& a, const B& b, int64_t count)
{
    CUBELAB_FUNCTION(MulsCast, Mul, {{}, {D::Fp32}}, Function::NARROWS | Function::ROUNDS_AWAY);
    vec::MapWithScalar<float, CONFIG.scalarTensorIndex>(FUNCTION, vec::Count(count), vec::Packed(dst), a, b);
}
#endif

}  // namespace AscendC
