// The tilings and work buffers of Pad, UnPad, Transpose, TransData and Broadcast. Sizes are in bytes.
#pragma once

#include "sdk/host/tiling/shape.h"
#include "sdk/types/data_format.h"
#include "sdk/types/layout_tiling.h"
#include "tiling/platform/platform_ascendc.h"

CUBELAB_HOST_TILING_STRUCT(PadTiling, CUBELAB_PAD_TILING)
CUBELAB_HOST_TILING_STRUCT(UnPadTiling, CUBELAB_UNPAD_TILING)
CUBELAB_HOST_TILING_STRUCT(ConfusionTransposeTiling, CUBELAB_TRANSPOSE_TILING)

// All zeros where the arguments are refused.
namespace cubelab::sdk::host {

PadTiling PlanPad(const ge::Shape& src, const ge::Shape& valid, int64_t workBytes, int64_t typeSize);
UnPadTiling PlanUnPad(const ge::Shape& src, int64_t workBytes, int64_t typeSize);
ConfusionTransposeTiling PlanTranspose(const ge::Shape& src, int64_t workBytes, int64_t typeSize, uint32_t scene);

}  // namespace cubelab::sdk::host

namespace AscendC {

// `Tiling` is the kernel's struct or its twin in optiling.

template <class Tiling>
void PadTilingFunc(const TensorShape& src, const TensorShape& valid, uint32_t workBytes, uint32_t typeSize,
                   Tiling& tiling)
{
    tiling = cubelab::sdk::host::PlanPad(src, valid, workBytes, typeSize);
}

template <class Tiling>
void UnPadTilingFunc(const TensorShape& src, uint32_t workBytes, uint32_t typeSize, Tiling& tiling)
{
    tiling = cubelab::sdk::host::PlanUnPad(src, workBytes, typeSize);
}

template <class Tiling>
void GetTransposeTilingInfo(const TensorShape& src, uint32_t workBytes, uint32_t typeSize, uint32_t scene,
                            Tiling& tiling)
{
    tiling = cubelab::sdk::host::PlanTranspose(src, workBytes, typeSize, scene);
}

template <class Tiling>
void GetConfusionTransposeTilingInfo(const TensorShape& src, uint32_t workBytes, uint32_t typeSize, uint32_t scene,
                                     Tiling& tiling)
{
    GetTransposeTilingInfo(src, workBytes, typeSize, scene, tiling);
}

template <class Tiling>
void GetConfusionTransposeOnlyTilingInfo(const TensorShape& src, uint32_t workBytes, uint32_t typeSize, Tiling& tiling)
{
    constexpr uint32_t OF_A_MATRIX = 7;
    GetTransposeTilingInfo(src, workBytes, typeSize, OF_A_MATRIX, tiling);
}

void GetPadMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t& most, uint32_t& least);
void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& src, uint32_t typeSize,
                           uint32_t& most, uint32_t& least);
void GetTransposeMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t scene, uint32_t& most,
                               uint32_t& least);
void GetConfusionTransposeMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t scene, uint32_t& most,
                                        uint32_t& least);
bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& src,
                               const TensorShape& dst, TensorDataType type, const TransDataConfig& config,
                               uint32_t& most, uint32_t& least);
void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& src,
                               const TensorShape& dst, uint32_t typeSize, bool reusesSource, uint32_t& most,
                               uint32_t& least);

}  // namespace AscendC
