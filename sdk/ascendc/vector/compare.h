// Comparisons give a bit for each lane, packed from the low bit of the first byte on. Select reads such bits.
#pragma once

#include "sdk/ascendc/vector/arguments.h"

namespace cubelab::sdk::vector {

/// `INDEX` says which of two tensors holds the scalar.
template <int INDEX, class A, class B>
CUBELAB_API void CompareWithScalar(const char* api, const LaneRange& range, const Operand& bits, const A& a, const B& b,
                                   AscendC::CMPMODE mode, Argument::Kind kind, const Strides& strides)
{
    using T = typename std::conditional_t<IS_TENSOR<A>, A, B>::PrimType;
    constexpr bool BOTH = IS_TENSOR<A> && IS_TENSOR<B>;
    constexpr bool IS_FIRST = BOTH && INDEX == 0;
    constexpr bool IS_SECOND = BOTH && INDEX != 0;
    Compare(api, range, bits, Side<T, IS_FIRST>(a, kind, strides), Side<T, IS_SECOND>(b, kind, strides), mode);
}

/// In the mode with a scalar, `INDEX` says which of two tensors holds it.
template <class T, int INDEX, class A, class B>
CUBELAB_API void SelectBetween(const LaneRange& range, const Argument& to, const Operand& bits, const A& a, const B& b,
                               AscendC::SELMODE mode, const AscendC::BinaryRepeatParams& params)
{
    const bool isFirst = INDEX == 0 && IS_TENSOR<B> && mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
    Select(range, to, bits, Side<T, false>(a, isFirst ? Argument::Kind::FirstElement : to.kind, Src0(params)),
           Side<T, false>(b, to.kind, Src1(params)), mode);
}

}  // namespace cubelab::sdk::vector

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
    template <class = BinaryDefaultType, class = BinaryDefaultType, bool SETS_MASK = true,                             \
              const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG, class U, class A, class B>                           \
    CUBELAB_API void Name(const LocalTensor<U>& dst, const A& a, const B& b, CMPMODE mode, int64_t count)              \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        vec::CompareWithScalar<CONFIG.scalarTensorIndex>(#Name, vec::Count(count), dst.Operand(), a, b, mode,          \
                                                         vec::Argument::Kind::Packed, {});                             \
    }                                                                                                                  \
    template <class = BinaryDefaultType, class = BinaryDefaultType, bool SETS_MASK = true,                             \
              const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG, class U, class A, class B>                           \
    CUBELAB_API void Name(const LocalTensor<U>& dst, const A& a, const B& b, CMPMODE mode,                             \
                          cubelab::sdk::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& params)           \
    {                                                                                                                  \
        namespace vec = cubelab::sdk::vector;                                                                          \
        vec::CompareWithScalar<CONFIG.scalarTensorIndex>(#Name, {mask, repeats, SETS_MASK}, dst.Operand(), a, b, mode, \
                                                         vec::Argument::Kind::Strided, vec::Src(params));              \
    }
CUBELAB_COMPARE_WITH_SCALAR(Compares)
CUBELAB_COMPARE_WITH_SCALAR(CompareScalar)
#undef CUBELAB_COMPARE_WITH_SCALAR
// clang-format on

/// One of `a` and `b` may be a scalar.
template <class = BinaryDefaultType, class U, const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG, class T, class A,
          class B>
CUBELAB_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& a, const B& b, SELMODE mode,
                        int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::SelectBetween<T, CONFIG.scalarTensorIndex>(vec::Count(count), vec::Packed(dst), bits.Operand(), a, b, mode,
                                                    {});
}

template <class = BinaryDefaultType, class U, bool SETS_MASK = true, const BinaryConfig& CONFIG = DEFAULT_BINARY_CONFIG,
          class T, class A, class B>
CUBELAB_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& a, const B& b, SELMODE mode,
                        cubelab::sdk::vector::Mask mask, int64_t repeats, const BinaryRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::SelectBetween<T, CONFIG.scalarTensorIndex>({mask, repeats, SETS_MASK}, vec::Strided(dst, vec::Dst(params)),
                                                    bits.Operand(), a, b, mode, params);
}

// These work on the compare mask, a register of 128 bits.

template <class T, bool SETS_MASK = true>
CUBELAB_API void Compare(const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode,
                         cubelab::sdk::vector::Mask mask, const BinaryRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::CompareToMask("Compare", {mask, 1, SETS_MASK}, vec::Strided(a, vec::Src0(params)),
                       vec::Strided(b, vec::Src1(params)), mode);
}

template <class T>
CUBELAB_API void GetCmpMask(const LocalTensor<T>& dst)
{
    cubelab::sdk::vector::StoreCompareMask("GetCmpMask", dst.Operand());
}

template <class T>
CUBELAB_API void SetCmpMask(const LocalTensor<T>& src)
{
    cubelab::sdk::vector::LoadCompareMask("SetCmpMask", src.Operand());
}

/// The register holds the bits, or in VSEL_TENSOR_TENSOR_MODE their address.
template <class T, SELMODE MODE>
CUBELAB_API void Select(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, int64_t repeats,
                        const BinaryRepeatParams& params)
{
    static_assert(MODE != SELMODE::VSEL_TENSOR_SCALAR_MODE, "with a scalar, call Select(dst, bits, src, ...)");
    namespace vec = cubelab::sdk::vector;
    vec::SelectByMask("Select", repeats, vec::Strided(dst, vec::Dst(params)), vec::Strided(a, vec::Src0(params)),
                      vec::Strided(b, vec::Src1(params)), MODE);
}

/// The register holds the scalar.
template <class T, class U>
CUBELAB_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, int64_t repeats,
                        const BinaryRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::SelectByMask("Select", repeats, vec::Strided(dst, vec::Dst(params)), vec::Strided(a, vec::Src0(params)),
                      vec::Packed(bits), SELMODE::VSEL_TENSOR_SCALAR_MODE);
}

}  // namespace AscendC
