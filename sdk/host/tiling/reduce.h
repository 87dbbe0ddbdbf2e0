// The work buffers of the reductions, in bytes. A function that refuses its arguments says why, and leaves its results
// alone.
#pragma once

#include "sdk/host/tiling/shape.h"
#include "sdk/types/reduce_pattern.h"

#define CUBELAB_AXIS_REDUCTIONS(F) \
    F(ReduceSum) F(ReduceMean) F(ReduceMax) F(ReduceMin) F(ReduceAny) F(ReduceAll) F(ReduceProd)

namespace AscendC {

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool isReuseSource, uint32_t& most, uint32_t& least);
void GetMeanMaxMinTmpSize(uint32_t n, uint32_t typeSize, uint32_t sumSize, bool isReuseSource, uint32_t& most,
                          uint32_t& least);
void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& copies, uint32_t& extraBytes);
void GetReduceXorSumMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& most,
                                  uint32_t& least);

#define CUBELAB_DECLARE(Name)                                                                                          \
    void Get##Name##MaxMinTmpSize(const TensorShape& shape, TensorDataType type, ReducePattern pattern, bool isPadded, \
                                  bool isReuseSource, uint32_t& most, uint32_t& least);
CUBELAB_AXIS_REDUCTIONS(CUBELAB_DECLARE)
#undef CUBELAB_DECLARE

}  // namespace AscendC
