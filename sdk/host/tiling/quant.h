// The work buffers of the quantisation calls, in bytes.
#pragma once

#include "sdk/host/tiling/shape.h"

namespace AscendC {

void GetAscendQuantMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t& most, uint32_t& least);
void GetAscendQuantTmpBufferFactorSize(uint32_t& liveNodes, uint32_t& extra);
void GetQuantizeMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t& most, uint32_t& least);
void GetQuantizeTmpBufferFactorSize(uint32_t& liveNodes, uint32_t& extra);

void GetAscendDequantMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t& most, uint32_t& least);
void GetAscendDequantTmpBufferFactorSize(const TensorShape& src, uint32_t& liveNodes, uint32_t& extra);
void GetDequantizeMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t& most, uint32_t& least);
void GetDequantizeTmpBufferFactorSize(const TensorShape& src, uint32_t& liveNodes, uint32_t& extra);

uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& src, const TensorShape& scale, bool isTransposed,
                                      TensorDataType from, TensorDataType to);
uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& src, const TensorShape& scale, bool isTransposed,
                                      TensorDataType from, TensorDataType to);
void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& src, const TensorShape& scale, bool isTransposed,
                                     TensorDataType from, TensorDataType to, uint32_t& most, uint32_t& least);
void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& src, const TensorShape& scale, bool isTransposed,
                                           TensorDataType from, TensorDataType to, uint32_t& liveNodes,
                                           uint32_t& extra);
void GetAntiQuantizeMaxMinTmpSize(const TensorShape& src, const TensorShape& scale, bool isTransposed,
                                  TensorDataType from, TensorDataType to, uint32_t& most, uint32_t& least);
void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& src, const TensorShape& scale, TensorDataType from,
                                        TensorDataType to, uint32_t& liveNodes, uint32_t& extra);

}  // namespace AscendC
