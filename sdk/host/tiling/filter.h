// The work buffers of Select and DropOut, in bytes.
#pragma once

#include "sdk/host/tiling/shape.h"

namespace cubelab::sdk::host {

/// To take at most `piece` elements at a time.
uint32_t SelectBytes(const ge::Shape& src0, const ge::Shape& src1, const ge::Shape& mask, uint32_t maskTypeSize,
                     bool reusesMask, int64_t piece);

}  // namespace cubelab::sdk::host

// clang-format off
#define CUBELAB_SELECT_SIZE(Name, piece)                                                                               \
    inline uint32_t Name(const TensorShape& src0, const TensorShape& src1, uint32_t /*srcTypeSize*/,                   \
                         const TensorShape& mask, uint32_t maskTypeSize, bool reusesMask)                              \
    {                                                                                                                  \
        return cubelab::sdk::host::SelectBytes(src0, src1, mask, maskTypeSize, reusesMask, piece);                     \
    }
#define CUBELAB_SELECT_SIZES(Name)                                                                                     \
    CUBELAB_SELECT_SIZE(Get##Name##MaxTmpSize, INT64_MAX)                                                              \
    CUBELAB_SELECT_SIZE(Get##Name##MinTmpSize, 4096)                                                                   \
    inline void Get##Name##MaxMinTmpSize(const TensorShape& src0, const TensorShape& src1, uint32_t srcTypeSize,       \
                                         const TensorShape& mask, uint32_t maskTypeSize, bool reusesMask,              \
                                         uint32_t& most, uint32_t& least)                                              \
    {                                                                                                                  \
        most = Get##Name##MaxTmpSize(src0, src1, srcTypeSize, mask, maskTypeSize, reusesMask);                         \
        least = Get##Name##MinTmpSize(src0, src1, srcTypeSize, mask, maskTypeSize, reusesMask);                        \
    }

namespace AscendC {

CUBELAB_SELECT_SIZES(Select)
CUBELAB_SELECT_SIZES(SelectWithBytesMask)
// clang-format on

uint32_t GetDropOutMaxTmpSize(const TensorShape& src, uint32_t typeSize, bool reusesSource);
uint32_t GetDropOutMinTmpSize(const TensorShape& src, uint32_t typeSize, bool reusesSource);
void GetDropOutMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, bool reusesSource, uint32_t& most,
                             uint32_t& least);

}  // namespace AscendC

#undef CUBELAB_SELECT_SIZE
#undef CUBELAB_SELECT_SIZES
