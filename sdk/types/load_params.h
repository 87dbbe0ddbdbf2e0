// The parameters of LoadData and Fill. Unless a comment says otherwise, the unit is the 512-byte fractal.
#pragma once

#include "sdk/types/pad_value.h"
#include "sdk/types/traits.h"

namespace AscendC {

struct LoadData2DParams {
    LoadData2DParams() = default;
    LoadData2DParams(int32_t first, int32_t count, int32_t fromStride, uint8_t stream, int32_t toGap, bool transposes,
                     uint8_t backwards)
        : startIndex(first),
          dstGap(toGap),
          srcStride(fromStride),
          ifTranspose(transposes),
          repeatTimes(count),
          sid(stream),
          addrMode(backwards)
    {
    }

    cubelab::Wide<uint16_t> startIndex = 0, dstGap = 0, srcStride = 0;
    bool ifTranspose = false;
    cubelab::Wide<uint8_t> repeatTimes = 0;
    uint8_t sid = 0, addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

/// The source is NZ: m counts fractals down, k across. Both strides are between fractal columns.
struct LoadData2DParamsV2 {
    LoadData2DParamsV2() = default;
    LoadData2DParamsV2(uint32_t firstRow, uint32_t firstColumn, int32_t rows, int32_t columns, int32_t fromStride,
                       int32_t toStride, bool transposes, uint8_t stream)
        : mStartPosition(firstRow),
          kStartPosition(firstColumn),
          mStep(rows),
          kStep(columns),
          srcStride(fromStride),
          dstStride(toStride),
          ifTranspose(transposes),
          sid(stream)
    {
    }

    uint32_t mStartPosition = 0;
    uint32_t kStartPosition = 0;
    cubelab::Wide<uint16_t> mStep = 0;
    cubelab::Wide<uint16_t> kStep = 0;
    int32_t srcStride = 0;
    cubelab::Wide<uint16_t> dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};

/// Scales move in blocks of 32 bytes: x counts them along M or N, y along K. Both strides are along x.
struct LoadData2DMxParams {
    LoadData2DMxParams() = default;
    LoadData2DMxParams(int32_t firstX, int32_t firstY, int32_t countX, int32_t countY, int32_t fromStride,
                       int32_t toStride)
        : xStartPosition(firstX),
          yStartPosition(firstY),
          xStep(countX),
          yStep(countY),
          srcStride(fromStride),
          dstStride(toStride)
    {
    }

    cubelab::Wide<uint16_t> xStartPosition = 0;
    cubelab::Wide<uint16_t> yStartPosition = 0;
    cubelab::Wide<uint8_t> xStep = 0;
    cubelab::Wide<uint8_t> yStep = 0;
    cubelab::Wide<uint16_t> srcStride = 0;
    cubelab::Wide<uint16_t> dstStride = 0;
};

struct LoadData2dTransposeParams {
    LoadData2dTransposeParams() = default;
    LoadData2dTransposeParams(int32_t first, int32_t count, int32_t fromStride, int32_t toGap, int32_t toPartGap,
                              uint8_t backwards = 0)
        : startIndex(first),
          repeatTimes(count),
          srcStride(fromStride),
          dstGap(toGap),
          dstFracGap(toPartGap),
          addrMode(backwards)
    {
    }

    cubelab::Wide<uint16_t> startIndex = 0;  // squares; fractals in V2
    cubelab::Wide<uint8_t> repeatTimes = 0;
    cubelab::Wide<uint16_t> srcStride = 0;  // squares; fractals in V2
    cubelab::Wide<uint16_t> dstGap = 0;
    cubelab::Wide<uint16_t> dstFracGap = 0;
    uint8_t addrMode = 0;
};

struct LoadData2dTransposeParamsV2 : LoadData2dTransposeParams {
    LoadData2dTransposeParamsV2() = default;
    LoadData2dTransposeParamsV2(int32_t first, int32_t count, int32_t fromStride, int32_t toGap, int32_t toPartGap,
                                int32_t fromPartGap, uint8_t backwards = 0)
        : LoadData2dTransposeParams(first, count, fromStride, toGap, toPartGap, backwards), srcFracGap(fromPartGap)
    {
    }

    cubelab::Wide<uint16_t> srcFracGap = 0;
};

}  // namespace AscendC

namespace cubelab::sdk {

/// All of LoadData3DParamsV2 that does not depend on the type. Its unit is the element.
struct ImageParams {
    uint8_t padList[AscendC::PAD_SIZE] = {};  // left, right, top, bottom
    Wide<uint16_t> l1H = 0;
    Wide<uint16_t> l1W = 0;
    Wide<uint16_t> channelSize = 0;
    Wide<uint16_t> kExtension = 0;
    Wide<uint16_t> mExtension = 0;
    Wide<uint16_t> kStartPt = 0;
    Wide<uint16_t> mStartPt = 0;
    uint8_t strideW = 1, strideH = 1;
    uint8_t filterW = 1, filterH = 1;
    uint8_t dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false;
    bool enSmallK = false;
    bool filterSizeW = false, filterSizeH = false;  // each adds 256 to the filter's size
    bool fMatrixCtrl = false;
};

}  // namespace cubelab::sdk

namespace AscendC {

/// Neither architecture has the load that takes this.
template <class T>
struct LoadData3DParamsV1 {
    LoadData3DParamsV1() = default;
    // clang-format off
    LoadData3DParamsV1(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t plane, uint8_t tapW,
                       uint8_t tapH, int16_t left, int16_t top, uint8_t stepW, uint8_t stepH, uint8_t tapsW, uint8_t tapsH,
                       uint8_t spreadW, uint8_t spreadH, uint8_t jump, uint8_t mode, uint8_t count, uint8_t smallC0,
                       cubelab::sdk::PadValue<T> value)
        : padList{pads[0], pads[1], pads[2], pads[3]}, strideW(stepW), strideH(stepH), filterW(tapsW), filterH(tapsH),
          dilationFilterW(spreadW), dilationFilterH(spreadH), jumpStride(jump), repeatMode(mode), repeatTime(count),
          cSize(smallC0), padValue(value), fetchFilterW(tapW), fetchFilterH(tapH), l1H(height), l1W(width),
          c1Index(plane), leftTopW(left), leftTopH(top)
    // clang-format on
    {
    }

    uint8_t padList[PAD_SIZE] = {};
    uint8_t strideW = 0, strideH = 0, filterW = 0, filterH = 0, dilationFilterW = 0, dilationFilterH = 0;
    uint8_t jumpStride = 0, repeatMode = 0, repeatTime = 0, cSize = 0;
    cubelab::sdk::PadValue<T> padValue = {};
    uint8_t fetchFilterW = 0, fetchFilterH = 0;
    uint16_t l1H = 0, l1W = 0, c1Index = 0;
    int16_t leftTopW = 0, leftTopH = 0;
};

template <class T>
struct LoadData3DParamsV2 : cubelab::sdk::ImageParams {
    LoadData3DParamsV2() {}
    LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], int32_t height, int32_t width, int32_t channels, int32_t columns,
                       int32_t rows, int32_t firstColumn, int32_t firstRow, uint8_t stepW, uint8_t stepH, uint8_t tapsW,
                       uint8_t tapsH, uint8_t spreadW, uint8_t spreadH, bool transposes, bool smallK,
                       cubelab::sdk::PadValue<T> value, bool moreTapsW = false, bool moreTapsH = false,
                       bool rightMap = false)
        // clang-format off
        : ImageParams{{pads[0], pads[1], pads[2], pads[3]}, height, width, channels, columns, rows, firstColumn, firstRow,
                      stepW, stepH, tapsW, tapsH, spreadW, spreadH, transposes, smallK, moreTapsW, moreTapsH, rightMap},
          padValue(value)
    // clang-format on
    {
    }

    cubelab::sdk::PadValue<T> padValue = {};
};

struct LoadData3DParamsV2Pro {
    LoadData3DParamsV2Pro() = default;
    LoadData3DParamsV2Pro(int32_t channels, bool transposes, bool smallK, bool moreTapsW, bool moreTapsH, bool rightMap,
                          uint64_t extent, uint64_t filter)
        : channelSize(channels),
          enTranspose(transposes),
          enSmallK(smallK),
          filterSizeW(moreTapsW),
          filterSizeH(moreTapsH),
          fMatrixCtrl(rightMap),
          extConfig(extent),
          filterConfig(filter)
    {
    }

    cubelab::Wide<uint16_t> channelSize = 0;
    bool enTranspose = false, enSmallK = false;
    bool filterSizeW = false, filterSizeH = false;
    bool fMatrixCtrl = false;
    uint64_t extConfig = 0;  // 16 bits each, from the lowest: kExtension, mExtension, kStartPt, mStartPt
    uint64_t filterConfig = 0x010101010101;  // 8 bits each: the strides, filter sizes and dilations, W before H
};

/// Whether a 3D load also sets the registers from its parameters, or uses them as they are.
struct IsResetLoad3dConfig {
    bool isSetFMatrix = true;
    bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct LoadDataRepeatParam {
    LoadDataRepeatParam() = default;
    LoadDataRepeatParam(int32_t stride, int32_t count, uint8_t alongK, int32_t toStride = 0)
        : repeatStride(stride), repeatTime(count), repeatMode(alongK), dstStride(toStride)
    {
    }

    cubelab::Wide<uint16_t> repeatStride = 0;
    cubelab::Wide<uint8_t> repeatTime = 1;
    uint8_t repeatMode = 0, reserved = 0;
    cubelab::Wide<uint16_t> dstStride = 0;
};

struct LoadDataRepeatParamWithStride : LoadDataRepeatParam {
    using LoadDataRepeatParam::LoadDataRepeatParam;
};

/// A block is 32 bytes in L1, and a fractal in L0A and L0B.
template <class T>
struct InitConstValueParams {
    InitConstValueParams() = default;
    InitConstValueParams(int32_t count, int32_t blocks, int32_t gap, T value)
        : repeatTimes(count), blockNum(blocks), dstGap(gap), initValue(value)
    {
    }
    InitConstValueParams(int32_t count, T value) : repeatTimes(count), initValue(value) {}

    cubelab::Wide<uint16_t> repeatTimes = 0;
    cubelab::Wide<uint16_t> blockNum = 0;
    cubelab::Wide<uint16_t> dstGap = 0;
    T initValue = {};
};

}  // namespace AscendC
