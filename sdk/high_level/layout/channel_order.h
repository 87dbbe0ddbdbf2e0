// The Transpose that moves the channels of images, between NCHW and NHWC.
#pragma once

#include "sdk/high_level/work_buffer.h"
#include "sdk/lower/vector/lowerings.h"
#include "sdk/types/transpose_params.h"

namespace cubelab::sdk::high_level {

CUBELAB_VECTOR_LOWERING void MoveChannels(const Operand& to, const Operand& from,
                                          const AscendC::TransposeParamsExt& params, const WorkBuffer& work);

}  // namespace cubelab::sdk::high_level

namespace AscendC {

template <class T>
CUBELAB_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
                           const TransposeParamsExt& params)
{
    if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16 && params.hSize == 16 && params.wSize == 16) {
        cubelab::sdk::vector::TransposeSquare(dst.Operand(), src.Operand());
    } else {
        cubelab::sdk::high_level::MoveChannels(dst.Operand(), src.Operand(), params, work);
    }
}

}  // namespace AscendC
