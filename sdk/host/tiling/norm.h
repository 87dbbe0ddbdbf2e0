// The work buffers and tilings of the normalisations. Sizes are in bytes. A function that refuses its arguments says
// why, and leaves its results alone.
#pragma once

#include "sdk/host/tiling/shape.h"
#include "sdk/host/tiling/tiling_result.h"
#include "sdk/types/norm_tiling.h"

CUBELAB_HOST_TILING_STRUCT(LayerNormTiling, CUBELAB_LAYER_NORM_FIELDS)
CUBELAB_HOST_TILING_STRUCT(LayerNormSeparateTiling, CUBELAB_LAYER_NORM_SEPARATE_FIELDS)
CUBELAB_HOST_TILING_STRUCT(LayerNormGradTiling, CUBELAB_LAYER_NORM_GRAD_FIELDS)
CUBELAB_HOST_TILING_STRUCT(LayerNormGradBetaTiling, CUBELAB_LAYER_NORM_GRAD_BETA_FIELDS)
CUBELAB_HOST_TILING_STRUCT(RmsNormTiling, CUBELAB_RMS_NORM_FIELDS)
CUBELAB_HOST_TILING_STRUCT(BatchNormTiling, CUBELAB_BATCH_NORM_FIELDS)
CUBELAB_HOST_TILING_STRUCT(GroupNormTiling, CUBELAB_GROUP_NORM_FIELDS)
CUBELAB_HOST_TILING_STRUCT(DeepNormTiling, CUBELAB_LAYER_NORM_FIELDS)

namespace AscendC {

// The shape of these is B, S, H with its padding, and H without.
void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& most,
                               uint32_t& least);
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize, bool isReuseSource,
                              cubelab::sdk::TilingResult<tiling::LayerNormTiling> result);
/// An older spelling.
void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize, bool isReuseSource,
                               cubelab::sdk::TilingResult<tiling::LayerNormTiling> result);
void GetLayerNormGradMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& most,
                                   uint32_t& least);
void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize, bool isReuseSource,
                                  cubelab::sdk::TilingResult<tiling::LayerNormGradTiling> result);
void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& most,
                                       uint32_t& least);
void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize,
                                      bool isReuseSource,
                                      cubelab::sdk::TilingResult<tiling::LayerNormGradBetaTiling> result);

// The shape of these is A, R.
void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, bool isComputeRstd,
                               bool isOnlyOutput, uint32_t& most, uint32_t& least);
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize, bool isReuseSource,
                              bool isComputeRstd, cubelab::sdk::TilingResult<tiling::LayerNormSeparateTiling> result);
void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t gammaSize, uint32_t typeSize, bool isReuseSource,
                               bool isComputeRstd, bool isOnlyOutput, uint32_t& most, uint32_t& least);

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t meanSize, bool isReuseSource,
                                   bool isInplace, uint32_t& most, uint32_t& least);
void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& most,
                                     uint32_t& least);

// The shapes of these are B, S, H: with the padding, and `original` without. They return whether they succeeded.
bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& most, uint32_t& least,
                             bool isBasicBlock = false);
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t workBytes, uint32_t typeSize,
                          cubelab::sdk::TilingResult<tiling::RmsNormTiling> result, bool isBasicBlock = false);
bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
                              uint32_t& most, uint32_t& least);
bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t workBytes, uint32_t typeSize,
                           bool isReuseSource, bool isBasicBlock,
                           cubelab::sdk::TilingResult<tiling::DeepNormTiling> result);
bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& original, uint32_t typeSize,
                               bool isReuseSource, uint32_t& most, uint32_t& least, bool isBasicBlock = false);
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t workBytes,
                              uint32_t typeSize, bool isReuseSource,
                              cubelab::sdk::TilingResult<tiling::BatchNormTiling> result, bool isBasicBlock = false);

// The shape of these is N, C, H, W.
void GetGroupNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t groups,
                               uint32_t& most, uint32_t& least);
void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize, bool isReuseSource,
                              uint32_t groups, cubelab::sdk::TilingResult<tiling::GroupNormTiling> result);

}  // namespace AscendC
