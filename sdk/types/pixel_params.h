// The parameters of LoadImageToLocal, and of the preprocessing (AIPP) that it applies.
#pragma once

#include "sdk/types/front.h"

namespace AscendC {

enum class AippInputFormat : uint8_t { YUV420SP_U8, XRGB8888_U8, RGB888_U8 = 4, YUV400_U8 = 9 };

template <class T>
struct AippPaddingParams {
    uint32_t paddingMode = 0;  // constants, the edge, the strip along the edge, that strip mirrored
    T paddingValueCh0 = {}, paddingValueCh1 = {}, paddingValueCh2 = {}, paddingValueCh3 = {};
};

struct AippSwapParams {
    bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};

struct AippSingleLineParams {
    bool isSingleLineCopy = false;
};

struct AippDataTypeConvParams {
    uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
    half dtcMinCh0 = {}, dtcMinCh1 = {}, dtcMinCh2 = {};
    half dtcVarCh0 = 1, dtcVarCh1 = 1, dtcVarCh2 = 1;
    uint32_t dtcRoundMode = 0;  // for another chip
};

template <class T>
struct AippChannelPaddingParams {
    uint32_t cPaddingMode = 0;  // to 32 bytes, or to 4 channels
    T cPaddingValue = {};
};

struct AippColorSpaceConvParams {
    bool isEnableCsc = false;
    int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
    int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
    int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
    uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
    uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <class T>
struct AippParams {
    AippPaddingParams<T> paddingParams;
    AippSwapParams swapParams;
    AippSingleLineParams singleLineParams;
    AippDataTypeConvParams dtcParams;
    AippChannelPaddingParams<T> cPaddingParams;
    AippColorSpaceConvParams cscParams;
};

/// The unit is the pixel.
struct LoadImageToLocalParams {
    LoadImageToLocalParams() = default;
    // clang-format off
    LoadImageToLocalParams(int32_t width, int32_t height, int32_t firstColumn, int32_t firstRow, int32_t pitch,
                           int32_t top, int32_t bottom, int32_t left, int32_t right)
        : horizSize(width), vertSize(height), horizStartPos(firstColumn), vertStartPos(firstRow), srcHorizSize(pitch),
          topPadSize(top), botPadSize(bottom), leftPadSize(left), rightPadSize(right)
    // clang-format on
    {
    }

    cubelab::Wide<uint16_t> horizSize = 0, vertSize = 0, horizStartPos = 0, vertStartPos = 0, srcHorizSize = 0;
    cubelab::Wide<uint8_t> topPadSize = 0, botPadSize = 0;
    cubelab::Wide<uint16_t> leftPadSize = 0, rightPadSize = 0;
    uint8_t sid = 0;
};

}  // namespace AscendC
