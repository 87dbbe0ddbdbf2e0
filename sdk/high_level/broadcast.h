// Broadcast repeats a row or a column.
#pragma once

#include "sdk/high_level/work_buffer.h"

namespace cubelab::sdk::high_level {

struct MatrixShape {
    uint32_t rows;
    uint32_t columns;
};

CUBELAB_VECTOR_LOWERING void Broadcast(const char* api, const Operand& to, const Operand& from, MatrixShape toShape,
                                       MatrixShape fromShape, bool alongRows, const WorkBuffer& work);

}  // namespace cubelab::sdk::high_level

// clang-format off
#define CUBELAB_BROADCAST_FORM(Name, work, ...)                                                                        \
    template <class T, int32_t RANK, int32_t AXIS, bool = false>                                                       \
    CUBELAB_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, __VA_ARGS__) \
    {                                                                                                                  \
        static_assert(RANK <= 2 && AXIS >= 0 && AXIS < RANK, #Name " has one or two axes, and repeats along one");     \
        cubelab::sdk::high_level::Broadcast(#Name, dst.Operand(), src.Operand(),                                       \
                                            {RANK == 2 ? dstShape[0] : 1, dstShape[RANK - 1]},                         \
                                            {RANK == 2 ? srcShape[0] : 1, srcShape[RANK - 1]},                         \
                                            RANK == 2 && AXIS == 0, work);                                             \
    }
#define CUBELAB_BROADCAST(Name)                                                                                        \
    CUBELAB_BROADCAST_FORM(Name, {}, const uint32_t* srcShape)                                                         \
    CUBELAB_BROADCAST_FORM(Name, work, const uint32_t* srcShape, const LocalTensor<uint8_t>& work)

namespace AscendC {

CUBELAB_BROADCAST(Broadcast)
CUBELAB_BROADCAST(BroadCast)
// clang-format on

}  // namespace AscendC

#undef CUBELAB_BROADCAST_FORM
#undef CUBELAB_BROADCAST
