// Conversion between element types. A repeat holds as many lanes as the wider type gives it.
#pragma once

#include "sdk/ascendc/vector/arguments.h"

namespace AscendC {

/// The factor of a cast from int32_t to half.
CUBELAB_API void SetDeqScale(half scale) { cubelab::sdk::vector::SetDequantScale(scale.bits); }

template <class T, class U>
CUBELAB_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::Cast("Cast", vec::Count(count), vec::Packed(dst), vec::Packed(src), mode);
}

template <class T, class U, bool SETS_MASK = true>
CUBELAB_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
                      cubelab::sdk::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::Cast("Cast", {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),
              vec::Strided(src, vec::Src(params)), mode);
}

#if CUBELAB_3510
template <class T, RoundMode MODE>
CUBELAB_API void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::Cast("Truncate", vec::Count(count), vec::Packed(dst), vec::Packed(src), MODE);
}
#endif

}  // namespace AscendC
