// The high-level calls that matmul epilogues use. On the card each is a sequence of operations with a work buffer;
// here it is one instruction, which rounds once and leaves that buffer alone.
#pragma once

#include "sdk/kernel/vector/arithmetic.h"

namespace AscendC {

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    uint32_t m;
    uint32_t n;
    uint32_t calCount;  // the elements of each row that count
};

}  // namespace AscendC

namespace cubelab::sdk::vector {

struct Shape {
    uint32_t rows;
    uint32_t columns;
};

CUBELAB_LOWERING void Spread(const Operand& to, const Operand& from, Shape toShape, Shape fromShape);
CUBELAB_LOWERING void Dequantise(const Operand& to, const Operand& from, const Argument& scale,
                                 AscendC::DequantParams params, AscendC::DeQuantMode mode);

}  // namespace cubelab::sdk::vector

// clang-format off
#define CUBELAB_ACTIVATION(Name)                                                                                       \
    template <class T, bool = false, bool = false>                                                                     \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count)                         \
    {                                                                                                                  \
        CUBELAB_FUNCTION(Name, Name, REAL);                                                                            \
        vec::Map(FUNCTION, vec::Count(count), vec::Packed(dst), {vec::Packed(src)});                                   \
    }                                                                                                                  \
    template <class T, bool = false, bool = false>                                                                     \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& /*work*/,  \
                          int64_t count)                                                                               \
    {                                                                                                                  \
        Name(dst, src, count);                                                                                         \
    }                                                                                                                  \
    template <class T, bool = false>                                                                                   \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                        \
                          const LocalTensor<uint8_t>& /*work*/ = {})                                                   \
    {                                                                                                                  \
        Name(dst, src, src.GetSize());                                                                                 \
    }

#define CUBELAB_BROADCAST(Name)                                                                                        \
    template <class T, int32_t RANK, int32_t AXIS, bool = false>                                                       \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,              \
                          const uint32_t* srcShape, const LocalTensor<uint8_t>& /*work*/ = {})                         \
    {                                                                                                                  \
        static_assert(RANK <= 2 && AXIS >= 0 && AXIS < RANK, #Name " has one or two axes, and spreads along one");     \
        cubelab::sdk::vector::Spread(dst.Operand(), src.Operand(), {RANK == 2 ? dstShape[0] : 1, dstShape[RANK - 1]},  \
                                     {RANK == 2 ? srcShape[0] : 1, srcShape[RANK - 1]});                               \
    }

namespace AscendC {

CUBELAB_ACTIVATION(Gelu)
CUBELAB_ACTIVATION(FasterGelu)
CUBELAB_ACTIVATION(Silu)
CUBELAB_ACTIVATION(Sigmoid)
CUBELAB_ACTIVATION(Tanh)
CUBELAB_BROADCAST(Broadcast)
CUBELAB_BROADCAST(BroadCast)
// clang-format on

// The scale is a tensor with one for each column, or a scalar.

template <class T, class S, DeQuantMode MODE = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
CUBELAB_API void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const LocalTensor<S>& scale,
                               DequantParams params)
{
    namespace vec = cubelab::sdk::vector;
    vec::Dequantise(dst.Operand(), src.Operand(), vec::Packed(scale), params, MODE);
}

template <class T, class S, DeQuantMode MODE = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
CUBELAB_API void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, S scale,
                               DequantParams params)
{
    namespace vec = cubelab::sdk::vector;
    vec::Dequantise(dst.Operand(), src.Operand(), vec::Scalar(scale), params, MODE);
}

template <class T, class S = void, DeQuantMode MODE = DeQuantMode::DEQUANT_WITH_SINGLE_ROW, class Scale>
CUBELAB_API void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const Scale& scale,
                               const LocalTensor<uint8_t>& /*work*/, DequantParams params)
{
    namespace vec = cubelab::sdk::vector;
    using Element = std::conditional_t<std::is_void_v<S>, Scale, S>;
    vec::Dequantise(dst.Operand(), src.Operand(), vec::Side<Element, false>(scale, vec::Argument::Kind::Packed, {}),
                    params, MODE);
}

}  // namespace AscendC

#undef CUBELAB_ACTIVATION
#undef CUBELAB_BROADCAST
