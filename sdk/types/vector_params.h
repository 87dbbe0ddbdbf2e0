// The parameters of the vector operations. Strides are in blocks of 32 bytes.
#pragma once

#include "sdk/types/sizes.h"
#include "sdk/types/traits.h"

namespace AscendC {

inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr int32_t MAX_REPEAT_TIMES = 255;
inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;
inline constexpr uint8_t VDEQ_TENSOR_SIZE = 16;
inline constexpr uint64_t FULL_MASK = UINT64_MAX;
inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

enum class MaskMode : uint8_t { NORMAL, COUNTER };
enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
#if CUBELAB_3510_OR_HOST
    CAST_HYBRID,
#endif
    UNKNOWN = 0xff
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

struct UnaryRepeatParams {
    UnaryRepeatParams() = default;
    UnaryRepeatParams(int32_t dstBlock, int32_t srcBlock, int32_t dstRepeat, int32_t srcRepeat, bool upperHalf = false)
        : dstBlkStride(dstBlock),
          srcBlkStride(srcBlock),
          dstRepStride(dstRepeat),
          srcRepStride(srcRepeat),
          halfBlock(upperHalf)
    {
    }

    cubelab::Wide<uint16_t> dstBlkStride = DEFAULT_BLK_STRIDE, srcBlkStride = DEFAULT_BLK_STRIDE;
    cubelab::Wide<uint8_t> dstRepStride = DEFAULT_REPEAT_STRIDE, srcRepStride = DEFAULT_REPEAT_STRIDE;
    // No operation here reads these.
    uint32_t blockNumber = DEFAULT_BLK_NUM;
    bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
};

struct BinaryRepeatParams {
    BinaryRepeatParams() = default;
    BinaryRepeatParams(int32_t dstBlock, int32_t src0Block, int32_t src1Block, int32_t dstRepeat, int32_t src0Repeat,
                       int32_t src1Repeat)
        : dstBlkStride(dstBlock),
          src0BlkStride(src0Block),
          src1BlkStride(src1Block),
          dstRepStride(dstRepeat),
          src0RepStride(src0Repeat),
          src1RepStride(src1Repeat)
    {
    }

    cubelab::Wide<uint8_t> dstBlkStride = DEFAULT_BLK_STRIDE, src0BlkStride = DEFAULT_BLK_STRIDE,
                           src1BlkStride = DEFAULT_BLK_STRIDE;
    cubelab::Wide<uint8_t> dstRepStride = DEFAULT_REPEAT_STRIDE, src0RepStride = DEFAULT_REPEAT_STRIDE,
                           src1RepStride = DEFAULT_REPEAT_STRIDE;
    // No operation here reads these.
    uint32_t blockNumber = DEFAULT_BLK_NUM;
    bool repeatStrideMode = false, strideSizeMode = false;
};

struct CopyRepeatParams {
    CopyRepeatParams() = default;
    CopyRepeatParams(int32_t dstBlock, int32_t srcBlock, int32_t dstRepeat, int32_t srcRepeat)
        : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat)
    {
    }

    cubelab::Wide<uint16_t> dstStride = 0, srcStride = 0;
    cubelab::Wide<uint16_t> dstRepeatSize = DEFAULT_REPEAT_STRIDE, srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

struct BrcbRepeatParams {
    BrcbRepeatParams() = default;
    BrcbRepeatParams(int32_t dstBlock, int32_t dstRepeat) : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}

    cubelab::Wide<uint16_t> dstBlkStride = DEFAULT_BLK_STRIDE, dstRepStride = DEFAULT_REPEAT_STRIDE;
    // No operation here reads these.
    uint32_t blockNumber = DEFAULT_BLK_NUM;
    uint8_t src0BlkStride = DEFAULT_BLK_STRIDE, src1BlkStride = DEFAULT_BLK_STRIDE;
    uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE, src1RepStride = DEFAULT_REPEAT_STRIDE;
    bool repeatStrideMode = false, strideSizeMode = false;
};

struct GatherRepeatParams : BrcbRepeatParams {
    using BrcbRepeatParams::BrcbRepeatParams;
};

/// Reserved: it changes nothing.
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode =
    CUBELAB_3510_OR_HOST ? GatherMaskMode::VERSION_V1 : GatherMaskMode::VERSION_V2;
inline constexpr GatherMaskMode defaultGahterMaskMode = defaultGatherMaskMode;

struct GatherMaskParams {
    GatherMaskParams() = default;
    GatherMaskParams(int32_t src0Block, int32_t repeats, int32_t src0Repeat, int32_t src1Repeat)
        : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat), src1RepeatStride(src1Repeat)
    {
    }

    cubelab::Wide<uint8_t> src0BlockStride = DEFAULT_BLK_STRIDE;
    cubelab::Wide<uint16_t> repeatTimes = 0, src0RepeatStride = DEFAULT_REPEAT_STRIDE;
    cubelab::Wide<uint8_t> src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

/// How CastDequant treats each of the 16 elements of a block.
struct VdeqInfo {
    VdeqInfo() = default;
    VdeqInfo(const float* scales, const int16_t* offsets, const bool* signModes)
    {
        __builtin_memcpy(vdeqScale, scales, sizeof vdeqScale);
        __builtin_memcpy(vdeqOffset, offsets, sizeof vdeqOffset);
        __builtin_memcpy(vdeqSignMode, signModes, sizeof vdeqSignMode);
    }

    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, int32_t repeats, int32_t dstRepeat, int32_t srcRepeat)
        : dstHighHalf(dstHigh),
          srcHighHalf(srcHigh),
          repeatTimes(repeats),
          dstRepStride(dstRepeat),
          srcRepStride(srcRepeat)
    {
    }

    bool dstHighHalf = false, srcHighHalf = false;
    cubelab::Wide<uint8_t> repeatTimes = 1;
    cubelab::Wide<uint16_t> dstRepStride = 0, srcRepStride = 0;
};

/// Of two tensors given to an operation with a scalar, the one whose first element is that scalar.
struct BinaryConfig {
    int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {};
struct BinaryDefaultType {};

}  // namespace AscendC
