// The parameters of copies with several dimensions. The first dimension is the innermost, and the unit is the element.
#pragma once

#include "sdk/types/front.h"

namespace AscendC {

struct NdDmaConfig {
    static constexpr uint16_t unsetPad = 0xffff;

    bool isNearestValueMode = false;                        // padding repeats the edge, and is not the constant
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;  // for every dimension, instead of its own
    bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig = {}, kDefaultMultiCopyConfig = {};

template <uint8_t DIMENSIONS>
struct MultiCopyLoopInfo {
    static_assert(DIMENSIONS >= 1 && DIMENSIONS <= 5, "an N-d copy has 1 to 5 dimensions");

    uint64_t loopSrcStride[DIMENSIONS] = {};
    uint32_t loopDstStride[DIMENSIONS] = {}, loopSize[DIMENSIONS] = {};
    uint8_t loopLpSize[DIMENSIONS] = {}, loopRpSize[DIMENSIONS] = {};
};

template <class T, uint8_t DIMENSIONS>
struct MultiCopyParams {
    MultiCopyLoopInfo<DIMENSIONS> loopInfo;
    T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t DIMENSIONS>
using NdDmaLoopInfo = MultiCopyLoopInfo<DIMENSIONS>;
template <class T, uint8_t DIMENSIONS>
using NdDmaParams = MultiCopyParams<T, DIMENSIONS>;

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

/// Two loops around a copy, of which the first is the inner one. The strides are bytes from start to start.
struct LoopModeParams {
    LoopModeParams() = default;
    LoopModeParams(uint32_t inner, uint32_t outer, uint64_t innerFrom, uint64_t innerTo, uint64_t outerFrom,
                   uint64_t outerTo)
        : loop1Size(inner),
          loop2Size(outer),
          loop1SrcStride(innerFrom),
          loop1DstStride(innerTo),
          loop2SrcStride(outerFrom),
          loop2DstStride(outerTo)
    {
    }

    uint32_t loop1Size = 0, loop2Size = 0;
    uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

/// One dimension of a slice: pieces from `startIndex` to `endIndex` inclusive, with gaps of `stride`. A piece is
/// `burstLen` blocks in the first dimension, and one element in the others.
struct SliceInfo {
    SliceInfo() = default;
    SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks, uint32_t extent = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(extent)
    {
    }

    uint32_t startIndex = 0, endIndex = cubelab::BLOCK_BYTES - 1, stride = 0, burstLen = cubelab::BLOCK_BYTES;
    uint32_t shapeValue = 0;
};

}  // namespace AscendC
