// The calls around the cube that the vendor declares for every chip, and only others have. Programs keep them in code
// for those chips, so they compile, and stop the launch that reaches them.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/load.h"

namespace AscendC {

template <class T, const IsResetLoad3dConfig& = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
CUBELAB_API void LoadData(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/,
                          const LoadData3DParamsV1<U>& /*params*/)
{
    cubelab::sdk::RefuseOtherChips("LoadData", "LoadData3DParamsV1");
}

template <class T = int8_t>
CUBELAB_API void LoadUnzipIndex(const GlobalTensor<T>& /*src*/, uint32_t /*entries*/)
{
    cubelab::sdk::RefuseOtherChips("LoadUnzipIndex", "a decompression unit");
}

template <class T>
CUBELAB_API void LoadDataUnzip(const LocalTensor<T>& /*dst*/, const GlobalTensor<T>& /*src*/)
{
    cubelab::sdk::RefuseOtherChips("LoadDataUnzip", "a decompression unit");
}

template <class T, class U>
CUBELAB_API void BroadCastVecToMM(const LocalTensor<T>& /*dst*/, const LocalTensor<U>& /*src*/, int32_t /*blockCount*/,
                                  uint8_t /*blockLen*/, uint8_t /*srcGap*/, uint8_t /*dstGap*/)
{
    cubelab::sdk::RefuseOtherChips("BroadCastVecToMM", "a path from UB to L0C");
}

CUBELAB_API void SetFixPipeClipRelu(uint64_t /*most*/)
{
    cubelab::sdk::RefuseOtherChips("SetFixPipeClipRelu", "a clipping ReLU in Fixpipe");
}

template <class T>
CUBELAB_API void SetFixPipeAddr(const LocalTensor<T>& /*operand*/, uint16_t /*c0ChStride*/)
{
    cubelab::sdk::RefuseOtherChips("SetFixPipeAddr", "element-wise operations in Fixpipe");
}

}  // namespace AscendC
