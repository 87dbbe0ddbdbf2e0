// What the templates of the vector operations hand to their lowering, and the mask that they all share.
#pragma once

#include <initializer_list>

#include "model/chip/enum_set.h"
#include "model/isa/vector_op.h"
#include "sdk/kernel/vector/params.h"
#include "sdk/kernel/vector/precision.h"

namespace cubelab::sdk::vector {

/// A `mask` argument: the number of leading lanes, or two words with a bit for each lane.
struct Mask {
    template <class T, std::enable_if_t<std::is_convertible_v<T, uint64_t>, int> = 0>
    CUBELAB_API Mask(T lanes) : low(lanes)
    {
    }
    template <class T>
    CUBELAB_API Mask(const T* words) : low(words[0]), high(words[1]), isBitwise(true)
    {
    }

    uint64_t low;
    uint64_t high = 0;
    bool isBitwise = false;
};

/// Which lanes a call works on.
struct Extent {
    Mask mask;
    int64_t repeats;
    bool setsMask;
    bool isCount = false;  // the call takes a number of elements, which is in `mask`
};

CUBELAB_API Extent Count(int64_t count, bool setsMask = true) { return {count, 1, setsMask, true}; }

struct Strides {
    int64_t block;
    int64_t repeat;
    int blockBits = 8;
    int repeatBits = 8;
};

struct Argument {
    enum class Kind : uint8_t { Packed, Strided, FirstElement, Scalar };

    Operand operand;
    Kind kind;
    Strides strides = {};
    uint64_t scalar = 0;
};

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

// clang-format off
CUBELAB_API Strides Dst(const AscendC::UnaryRepeatParams& p) { return {p.dstBlkStride, p.dstRepStride, 16}; }
CUBELAB_API Strides Src(const AscendC::UnaryRepeatParams& p) { return {p.srcBlkStride, p.srcRepStride, 16}; }
CUBELAB_API Strides Dst(const AscendC::BinaryRepeatParams& p) { return {p.dstBlkStride, p.dstRepStride}; }
CUBELAB_API Strides Src0(const AscendC::BinaryRepeatParams& p) { return {p.src0BlkStride, p.src0RepStride}; }
CUBELAB_API Strides Src1(const AscendC::BinaryRepeatParams& p) { return {p.src1BlkStride, p.src1RepStride}; }
// clang-format on

/// The element types of an operation: on every chip, and where the vector unit has the wide set. An operation that
/// only the latter have is empty in the former.
struct Types {
    EnumSet<DType> everywhere;
    EnumSet<DType> wide = everywhere;
};

namespace types {
using D = DType;
inline constexpr EnumSet<D> FLOAT = {D::Fp16, D::Fp32};
inline constexpr EnumSet<D> ANY_FLOAT = FLOAT | EnumSet<D>{D::Bf16};
inline constexpr EnumSet<D> INT8 = {D::Int8, D::Uint8};
inline constexpr EnumSet<D> INT16 = {D::Int16, D::Uint16};
inline constexpr EnumSet<D> INT32 = {D::Int32, D::Uint32};
inline constexpr EnumSet<D> INT64 = {D::Int64, D::Uint64};
inline constexpr EnumSet<D> INTEGER = INT8 | INT16 | INT32 | INT64;
inline constexpr EnumSet<D> NUMBER = INTEGER | ANY_FLOAT;
inline constexpr EnumSet<D> BASIC = FLOAT | EnumSet<D>{D::Int16, D::Int32};
inline constexpr EnumSet<D> SIGNED = BASIC | EnumSet<D>{D::Int8, D::Int64};
inline constexpr EnumSet<D> SMALL_FLOAT = {D::Fp8E4M3, D::Fp8E5M2, D::Fp8E8M0, D::HiFloat8, D::Fp4E2M1, D::Fp4E1M2};

inline constexpr Types REAL = {FLOAT};
inline constexpr Types SUMS = {BASIC, NUMBER};
inline constexpr Types PRODUCTS = {BASIC, INT16 | INT32 | INT64 | ANY_FLOAT};
inline constexpr Types FUSED = {FLOAT, ANY_FLOAT | INT64};
inline constexpr Types BITWISE = {INT16, INTEGER};
inline constexpr Types SHIFTED = {INT16 | INT32, INTEGER};
inline constexpr Types MOVED = {INT16 | INT32 | ANY_FLOAT, NUMBER | SMALL_FLOAT};
}  // namespace types

/// An operation that works lane by lane.
struct Function {
    enum Trait : uint8_t {
        PLAIN = 0,
        RELU = 1,
        NARROWS = 2,       // the destination's type is narrower than the sources'
        MAY_WIDEN = 4,     // half may give float
        SCALES_DST = 8,    // the inputs are the first source, the destination and the second source
        ADDS_TO_DST = 16,  // the destination is the last input
        ROUNDS_AWAY = 32,  // a tie goes away from zero
        FLUSHES = 64,      // its algorithm drops subnormal numbers, on a chip that has FlushToZero
    };

    const char* name;
    isa::VectorOp op;
    Types types;
    int traits = PLAIN;

    constexpr Function KeepingSubnormals(bool keeps) const
    {
        return {name, op, types, keeps ? traits & ~FLUSHES : traits};
    }
};

CUBELAB_LOWERING void Map(const Function& function, const Extent& extent, const Argument& to,
                          std::initializer_list<Argument> from);

}  // namespace cubelab::sdk::vector

namespace cubelab::sdk {
// Outside sdk::vector, since a cube kernel may set the mask too.
CUBELAB_LOWERING void SetMask(const vector::Mask& mask, bool isCount);
}  // namespace cubelab::sdk

namespace AscendC {

CUBELAB_LOWERING void SetMaskCount();
CUBELAB_LOWERING void SetMaskNorm();
CUBELAB_LOWERING void ResetMask();

template <class T, MaskMode MODE = MaskMode::NORMAL>
CUBELAB_API void SetVectorMask(uint64_t high, uint64_t low)
{
    const uint64_t words[] = {low, high};
    cubelab::sdk::SetMask(words, MODE == MaskMode::COUNTER);
}

template <class T, MaskMode MODE = MaskMode::NORMAL>
CUBELAB_API void SetVectorMask(int32_t lanes)
{
    cubelab::sdk::SetMask(lanes, MODE == MaskMode::COUNTER);
}

}  // namespace AscendC
