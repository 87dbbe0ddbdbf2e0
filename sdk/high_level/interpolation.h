// BilinearInterpolation gathers blocks, weighs them, and adds up each row of such repeats.
#pragma once

#include "sdk/high_level/work_buffer.h"
#include "sdk/lower/vector/operands.h"

namespace cubelab::sdk::high_level {

struct Interpolation {
    Operand table;
    Operand offsets;  // in bytes, one for each block
    Operand weights;
    int64_t terms;  // the repeats that are added up in each row
    int64_t rows;
    bool weighsBlocks;  // otherwise a repeat has one weight
    int64_t blockStride;
    int64_t rowPitch;  // in elements
};

CUBELAB_VECTOR_LOWERING void Interpolate(const Operand& to, const Interpolation& from, const vector::Mask& mask,
                                         const WorkBuffer& work);

}  // namespace cubelab::sdk::high_level

namespace AscendC {

template <class T>
CUBELAB_API void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& table,
                                       const LocalTensor<uint32_t>& offsets, const LocalTensor<T>& weights,
                                       cubelab::sdk::vector::Mask mask, int64_t hRepeat, bool repeatMode,
                                       int64_t dstBlkStride, int64_t vROffset, int64_t vRepeat,
                                       const LocalTensor<uint8_t>& work)
{
    cubelab::sdk::high_level::Interpolate(
        dst.Operand(),
        {table.Operand(), offsets.Operand(), weights.Operand(), hRepeat, vRepeat, repeatMode, dstBlkStride, vROffset},
        mask, work);
}

}  // namespace AscendC
