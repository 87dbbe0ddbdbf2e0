// The host's side of Sort and TopK. Sizes are in bytes.
#pragma once

#include "sdk/host/tiling/shape.h"
#include "sdk/types/sort_params.h"
#include "tiling/platform/platform_ascendc.h"

CUBELAB_HOST_TILING_STRUCT(TopkTiling, CUBELAB_TOPK_TILING_FIELDS)

namespace AscendC {

uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count, uint32_t elementBytes);
uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count, uint32_t elementBytes);
/// For the Sort that has a SortConfig. With arguments that it does not take, this says so and sets nothing.
void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType valueType, TensorDataType indexType,
                          bool reusesSource, const SortConfig& config, uint32_t& most, uint32_t& least);

bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outer,
                          bool reusesSource, bool hasIndices, TopKMode mode, bool isLargest, uint32_t elementBytes,
                          uint32_t& most, uint32_t& least);
/// For RADIX_SELECT.
bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outer, int32_t k, bool reusesSource, bool hasIndices, TopKMode mode,
                          bool isLargest, TensorDataType type, const TopKConfig& config, uint32_t& most,
                          uint32_t& least);

bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outer, int32_t k,
                    uint32_t elementBytes, bool hasIndices, TopKMode mode, bool isLargest, tiling::TopkTiling& result);
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outer, int32_t k,
                    uint32_t elementBytes, bool hasIndices, TopKMode mode, bool isLargest,
                    optiling::TopkTiling& result);

}  // namespace AscendC
