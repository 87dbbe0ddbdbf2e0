// Comparisons give a bit for each lane, packed from the low bit of the first byte on. Select reads such bits.
#pragma once

#include "sdk/ascendc/vector/arguments.h"

namespace AscendC {

template <class T, class U>
CUBELAB_API void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode,
                         int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::Compare("Compare", vec::Count(count), dst.Operand(), vec::Packed(a), vec::Packed(b), mode);
}

template <class T, class U, bool SETS_MASK = true>
CUBELAB_API void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode,
                         cubelab::sdk::vector::Mask mask, int64_t repeats, const BinaryRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::Compare("Compare", {mask, repeats, SETS_MASK}, dst.Operand(), vec::Strided(a, vec::Src0(params)),
                 vec::Strided(b, vec::Src1(params)), mode);
}

// clang-format off
#define CUBELAB_COMPARE_WITH_SCALAR(Name)                                                                              \
    template <class T, class U, class S>                                                                               \
    CUBELAB_API void Name(const LocalTensor<U>& dst, const LocalTensor<T>& a, const S& b, CMPMODE mode, int64_t count) \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        vec::Compare(#Name, vec::Count(count), dst.Operand(), vec::Packed(a), vec::Side<T, true>(b, {}, {}), mode);    \
    }                                                                                                                  \
    template <class T, class U, bool SETS_MASK = true, class S>                                                        \
    CUBELAB_API void Name(const LocalTensor<U>& dst, const LocalTensor<T>& a, const S& b, CMPMODE mode,                \
                          cubelab::sdk::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& params)           \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        vec::Compare(#Name, {mask, repeats, SETS_MASK}, dst.Operand(), vec::Strided(a, vec::Src(params)),              \
                     vec::Side<T, true>(b, {}, {}), mode);                                                             \
    }
CUBELAB_COMPARE_WITH_SCALAR(Compares)
CUBELAB_COMPARE_WITH_SCALAR(CompareScalar)
#undef CUBELAB_COMPARE_WITH_SCALAR
// clang-format on

/// `b` is a tensor or a scalar.
template <class T, class U, class B>
CUBELAB_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, const B& b,
                        SELMODE mode, int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::Select(vec::Count(count), vec::Packed(dst), bits.Operand(), vec::Packed(a),
                vec::Side<T, false>(b, vec::Argument::Kind::Packed, {}), mode);
}

template <class T, class U, bool SETS_MASK = true, class B>
CUBELAB_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, const B& b,
                        SELMODE mode, cubelab::sdk::vector::Mask mask, int64_t repeats,
                        const BinaryRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::Select({mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)), bits.Operand(),
                vec::Strided(a, vec::Src0(params)),
                vec::Side<T, false>(b, vec::Argument::Kind::Strided, vec::Src1(params)), mode);
}

}  // namespace AscendC
