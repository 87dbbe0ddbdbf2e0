// The work buffers and tilings of the SoftMax family. Sizes are in bytes. A function that refuses its arguments says
// why, and gives 0 or leaves its results alone.
#pragma once

#include "sdk/host/tiling/shape.h"
#include "sdk/host/tiling/tiling_result.h"
#include "sdk/types/softmax_tiling.h"

CUBELAB_HOST_TILING_STRUCT(SoftMaxTiling, CUBELAB_SOFTMAX_FIELDS)
CUBELAB_HOST_TILING_STRUCT(LogSoftMaxTiling, CUBELAB_SOFTMAX_FIELDS)

namespace AscendC {

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource);
uint32_t GetSoftMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource);
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t workBytes,
                       cubelab::sdk::TilingResult<tiling::SoftMaxTiling> result);

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource);
uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource);
void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t workBytes,
                          cubelab::sdk::TilingResult<tiling::LogSoftMaxTiling> result);

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool isUpdate, bool isReuseSource);
uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isUpdate, bool isReuseSource);
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t workBytes,
                            cubelab::sdk::TilingResult<tiling::SoftMaxTiling> result, bool isUpdate = false);

/// `sumSize` is the size of the type of the sums and maxima. `isWithoutBlocks` is for SOFTMAX_OUTPUT_WITHOUT_BRC.
uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, bool isUpdate,
                                     bool isBasicBlock = false, bool isWithoutBlocks = false);
uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, bool isUpdate,
                                     bool isBasicBlock = false, bool isWithoutBlocks = false);
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, uint32_t workBytes,
                              cubelab::sdk::TilingResult<tiling::SoftMaxTiling> result, bool isUpdate,
                              bool isBasicBlock = false, bool isWithoutBlocks = false);

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, uint32_t& most,
                                    uint32_t& least, bool isUpdate, bool isBasicBlock = false);
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, uint32_t workBytes,
                              cubelab::sdk::TilingResult<tiling::SoftMaxTiling> result, bool isUpdate,
                              bool isBasicBlock = false);

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool isFront, bool isReuseSource);
uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isFront, bool isReuseSource);
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t workBytes,
                           cubelab::sdk::TilingResult<tiling::SoftMaxTiling> result, bool isFront = false);

bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& split, uint32_t typeSize = 2);
bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& split, uint32_t typeSize = 2);

}  // namespace AscendC
