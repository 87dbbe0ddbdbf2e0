// The parameters of DataCopy and DataCopyPad. A block is 32 bytes, and a gap runs from one end to the next start.
#pragma once

#include "sdk/types/pad_value.h"

namespace cubelab::sdk {
using NzColumns = std::conditional_t<CUBELAB_3510, uint32_t, uint16_t>;
}  // namespace cubelab::sdk

namespace AscendC {

struct DataCopyParams {
    DataCopyParams() {}
    DataCopyParams(int32_t count, int32_t length, int32_t fromGap, int32_t toGap)
        : blockCount(count), blockLen(length), srcGap(fromGap), dstGap(toGap)
    {
    }

    cubelab::Wide<uint16_t> blockCount = 1;
    cubelab::Wide<uint16_t> blockLen = 0;  // blocks; bytes for DataCopyPad
    union {
        cubelab::Wide<uint16_t> srcGap = 0;
        cubelab::Wide<uint16_t> srcStride;
    };
    union {
        cubelab::Wide<uint16_t> dstGap = 0;
        cubelab::Wide<uint16_t> dstStride;
    };
};

/// The strides are gaps: bytes in GM, blocks on the chip.
struct DataCopyExtParams {
    DataCopyExtParams() = default;
    DataCopyExtParams(int32_t count, uint32_t bytes, int64_t fromGap, int64_t toGap, uint32_t reserved)
        : blockCount(count), blockLen(bytes), srcStride(fromGap), dstStride(toGap), rsv(reserved)
    {
    }

    cubelab::Wide<uint16_t> blockCount = 1;
    uint32_t blockLen = 0;
    cubelab::Wide<uint32_t> srcStride = 0;
    cubelab::Wide<uint32_t> dstStride = 0;
    uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
    DataCopyPadExtParams() = default;
    DataCopyPadExtParams(bool usesValue, int32_t left, int32_t right, cubelab::sdk::PadValue<T> value)
        : isPad(usesValue), leftPadding(left), rightPadding(right), paddingValue(value)
    {
    }

    bool isPad = false;
    cubelab::Wide<uint8_t> leftPadding = 0;  // elements
    cubelab::Wide<uint8_t> rightPadding = 0;
    cubelab::sdk::PadValue<T> paddingValue = {};
};
template <class T>
DataCopyPadExtParams(bool, int32_t, int32_t, T) -> DataCopyPadExtParams<T>;

/// Its value is the bits of an element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class PaddingMode : uint8_t { Normal, Compact };

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE,
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

/// For the copies between L0C and UB of older chips. Any other copy ignores it.
struct DataCopyEnhancedParams {
    DataCopyEnhancedParams() = default;
    DataCopyEnhancedParams(BlockMode unit, DeqScale scaling, uint64_t scale, uint8_t storeMode, bool relu,
                           pad_t padding, uint64_t filler)
        : blockMode(unit),
          deqScale(scaling),
          deqValue(scale),
          sidStoreMode(storeMode),
          isRelu(relu),
          padMode(padding),
          padValue(filler)
    {
    }

    BlockMode blockMode = {};
    DeqScale deqScale = {};
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0, deqTensorAddr = 0;
};

struct Nd2NzParams {
    Nd2NzParams() = default;
    Nd2NzParams(int32_t matrices, int32_t rows, int64_t columns, int64_t fromMatrixStride, int64_t fromPitch,
                int32_t toColumnStride, int32_t toRowStride, int64_t toMatrixStride)
        : ndNum(matrices),
          CUBELAB_GIVEN(nValue)(rows),
          CUBELAB_GIVEN(dValue)(columns),
          srcNdMatrixStride(fromMatrixStride),
          srcDValue(fromPitch),
          dstNzC0Stride(toColumnStride),
          dstNzNStride(toRowStride),
          dstNzMatrixStride(toMatrixStride)
    {
    }

    cubelab::Wide<uint16_t> ndNum = 0;
    CUBELAB_TYPED_FIELD(uint16_t, int32_t, nValue);
    CUBELAB_TYPED_FIELD(cubelab::sdk::NzColumns, int64_t, dValue);
    cubelab::Wide<uint64_t> srcNdMatrixStride = 0;  // elements
    cubelab::Wide<uint64_t> srcDValue = 0;          // elements
    cubelab::Wide<uint16_t> dstNzC0Stride = 0;      // blocks
    cubelab::Wide<uint16_t> dstNzNStride = 0;       // blocks
    cubelab::Wide<uint32_t> dstNzMatrixStride = 0;  // elements
};

/// As Nd2NzParams, for a source in which the nValue elements of a column are contiguous.
struct Dn2NzParams {
    Dn2NzParams() = default;
    Dn2NzParams(int32_t matrices, int32_t rows, int64_t columns, int64_t fromMatrixStride, int64_t fromPitch,
                int32_t toColumnStride, int32_t toRowStride, int64_t toMatrixStride)
    {
        dnNum = matrices, nValue = rows, dValue = columns;
        srcDnMatrixStride = fromMatrixStride, srcDValue = fromPitch;
        dstNzC0Stride = toColumnStride, dstNzNStride = toRowStride, dstNzMatrixStride = toMatrixStride;
    }

    cubelab::Wide<uint16_t> dnNum = 0;
    CUBELAB_TYPED_FIELD(uint16_t, int32_t, nValue);
    CUBELAB_TYPED_FIELD(uint32_t, int64_t, dValue);
    cubelab::Wide<uint64_t> srcDnMatrixStride = 0, srcDValue = 0;
    cubelab::Wide<uint16_t> dstNzC0Stride = 0, dstNzNStride = 0;
    cubelab::Wide<uint32_t> dstNzMatrixStride = 0;
};

/// From UB to GM. A fractal is 16 x 16 elements of any type.
struct Nz2NdParamsFull {
    Nz2NdParamsFull() = default;
    Nz2NdParamsFull(int32_t matrices, int32_t rows, int32_t columns, int32_t fromMatrixStride, int32_t fromColumnStride,
                    int32_t toPitch, int32_t toMatrixStride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(fromMatrixStride),
          srcNStride(fromColumnStride),
          dstDStride(toPitch),
          dstNdMatrixStride(toMatrixStride)
    {
    }

    cubelab::Wide<uint16_t> ndNum = 1;
    cubelab::Wide<uint16_t> nValue = 0;
    cubelab::Wide<uint16_t> dValue = 0;
    cubelab::Wide<uint16_t> srcNdMatrixStride = 1;  // fractals
    cubelab::Wide<uint16_t> srcNStride = 0;         // rows of a fractal
    cubelab::Wide<uint16_t> dstDStride = 0;         // elements
    cubelab::Wide<uint16_t> dstNdMatrixStride = 1;  // elements
};

}  // namespace AscendC
