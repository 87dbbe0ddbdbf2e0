// Conversion between element types. A repeat holds as many lanes as the wider type gives it.
#pragma once

#include "sdk/ascendc/vector/arguments.h"

namespace AscendC {

/// The factor of a cast from int32_t to half.
CUBELAB_API void SetDeqScale(half scale) { cubelab::sdk::vector::SetDequantScale(scale.bits); }

// These two are for CastDequant from int16_t: the same for every element, or one for each element of a block.

CUBELAB_API void SetDeqScale(float scale, int16_t offset, bool isSigned)
{
    cubelab::sdk::vector::SetRequantisation(scale, offset, isSigned);
}

template <class T>
CUBELAB_API void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info)
{
    cubelab::sdk::vector::SetRequantisationTable(table.Operand(), info);
}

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

// clang-format off
#define CUBELAB_CAST_DEQUANT(Name)                                                                                     \
    template <class T, class U, bool USES_TABLE = true, bool UPPER_HALVES = true>                                      \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, int64_t count)                         \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        vec::CastDequant(#Name, vec::Count(count), vec::Packed(dst), vec::Packed(src), USES_TABLE, UPPER_HALVES);      \
    }                                                                                                                  \
    template <class T, class U, bool SETS_MASK = true, bool USES_TABLE = true, bool UPPER_HALVES = true>               \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, cubelab::sdk::vector::Mask mask,       \
                          int64_t repeats, const UnaryRepeatParams& params)                                            \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        vec::CastDequant(#Name, {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),                       \
                         vec::Strided(src, vec::Src(params)), USES_TABLE, UPPER_HALVES);                               \
    }
CUBELAB_CAST_DEQUANT(CastDequant)
CUBELAB_CAST_DEQUANT(CastDeq)
#undef CUBELAB_CAST_DEQUANT
// clang-format on

template <class T, class U>
CUBELAB_API void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, int32_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::AddDequantRelu("AddDeqRelu", vec::Count(count), vec::Packed(dst), vec::Packed(a), vec::Packed(b));
}

template <class T, class U, bool SETS_MASK = true>
CUBELAB_API void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b,
                            cubelab::sdk::vector::Mask mask, int64_t repeats, const BinaryRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::AddDequantRelu("AddDeqRelu", {mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),
                        vec::Strided(a, vec::Src0(params)), vec::Strided(b, vec::Src1(params)));
}

template <bool SETS_MASK, class T, class U>
CUBELAB_API void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b,
                            cubelab::sdk::vector::Mask mask, int64_t repeats, const BinaryRepeatParams& params)
{
    AddDeqRelu<T, U, SETS_MASK>(dst, a, b, mask, repeats, params);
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
