// Tensors, scalars and strides become the arguments of a vector lowering.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/vector/lowerings.h"

/// Programs pass calls as function pointers, whose types have the vendor's parameters where ours are wider. This
/// overload fits any such type. No call can choose it, since only a pointer's type gives its result.
#define CUBELAB_ADDRESSABLE(Name)                                    \
    template <class T, auto... OPTIONS, class Result, class... Rest> \
    CUBELAB_API Result Name(const LocalTensor<T>& dst, Rest... rest) \
    {                                                                \
        Name<T, OPTIONS...>(dst, rest...);                           \
    }

namespace cubelab::sdk::vector {

template <class T>
CUBELAB_API Argument Packed(const AscendC::LocalTensor<T>& tensor)
{
    return {tensor.Operand(), Argument::Kind::Packed};
}

template <class T>
CUBELAB_API Argument Strided(const AscendC::LocalTensor<T>& tensor, const Strides& strides)
{
    return {tensor.Operand(), Argument::Kind::Strided, strides};
}

template <class T>
CUBELAB_API Argument Scalar(T value)
{
    return {{0, 0, 0, Space::UB, DTYPE_OF<T>}, Argument::Kind::Scalar, {}, PatternOf(value)};
}

/// The same for a value that is to become an element of a tensor of `T`.
template <class T, class S>
CUBELAB_API Argument ScalarFor(const S& value)
{
    return Scalar(static_cast<typename AscendC::LocalTensor<T>::PrimType>(value));
}

/// What the scalar unit reads from a register, as a `T`.
template <class T>
CUBELAB_API T FromBits(uint64_t bits)
{
    T value;
    __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
    return value;
}

// clang-format off
CUBELAB_API Strides Dst(const AscendC::UnaryRepeatParams& p) { return {p.dstBlkStride, p.dstRepStride, 16}; }
CUBELAB_API Strides Src(const AscendC::UnaryRepeatParams& p) { return {p.srcBlkStride, p.srcRepStride, 16}; }
CUBELAB_API Strides Dst(const AscendC::BinaryRepeatParams& p) { return {p.dstBlkStride, p.dstRepStride}; }
CUBELAB_API Strides Src0(const AscendC::BinaryRepeatParams& p) { return {p.src0BlkStride, p.src0RepStride}; }
CUBELAB_API Strides Src1(const AscendC::BinaryRepeatParams& p) { return {p.src1BlkStride, p.src1RepStride}; }
// clang-format on

/// One of the two sources of an operation with a scalar. The scalar may come first, and may be a tensor's element.
template <class T, bool IS_SCALAR, class Source>
CUBELAB_API Argument Side(const Source& scalar, Argument::Kind /*kind*/, const Strides& /*strides*/)
{
    return ScalarFor<T>(scalar);
}

template <class T, bool IS_SCALAR, class U>
CUBELAB_API Argument Side(const AscendC::LocalTensor<U>& tensor, Argument::Kind kind, const Strides& strides)
{
    return {tensor.Operand(), IS_SCALAR ? Argument::Kind::FirstElement : kind, strides};
}

template <class T>
inline constexpr bool IS_TENSOR = false;
template <class T>
inline constexpr bool IS_TENSOR<AscendC::LocalTensor<T>> = true;

/// `T` is the scalar's type, and `INDEX` says which of two tensors holds it.
template <class T, int INDEX, class A, class B>
CUBELAB_API void MapWithScalar(isa::VectorRow row, const LaneRange& range, const Argument& to, const A& a, const B& b,
                               const Strides& strides = {})
{
    constexpr bool BOTH = IS_TENSOR<A> && IS_TENSOR<B>;
    Map({row}, range, to,
        {Side < T, BOTH && INDEX == 0 > (a, to.kind, strides), Side < T, BOTH && INDEX != 0 > (b, to.kind, strides)});
}

}  // namespace cubelab::sdk::vector
