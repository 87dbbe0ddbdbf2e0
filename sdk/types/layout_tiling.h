// The tilings of Pad, UnPad and Transpose.
#pragma once

#include "sdk/types/tiling_struct.h"

// clang-format off
#define CUBELAB_PAD_TILING(F)                                                                                          \
    F(uint32_t, srcHeight) F(uint32_t, srcWidth) F(uint32_t, srcOriWidth) F(uint32_t, widthWithoutLastBlock)           \
    F(uint32_t, blocksPerRow) F(uint32_t, heightTiling) F(uint32_t, heightFractal) F(uint32_t, heightFractalTail)      \
    F(uint32_t, mainLoopOffset) F(uint32_t, tailBlockOffset) F(uint32_t, tmpBuffer1BlockNum)                           \
    F(uint32_t, tmpBuffer1RowNum) F(uint32_t, tmpBuffer2Offset) F(uint32_t, widthTiling) F(uint32_t, widthFractal)     \
    F(uint32_t, widthFractalTail) F(uint32_t, widthFractalTailAlingned) F(uint32_t, brcbTiling)                        \
    F(uint32_t, brcbFractal) F(uint32_t, brcbFractalTail) F(uint32_t, maxRepeatTimes)                                  \
    F(uint32_t, brcbTilingRepeatTimes) F(uint32_t, brcbTilingRepeatTimesTail) F(uint32_t, brcbFractalTailRepeatTimes)  \
    F(uint32_t, brcbFractalTailRepeatTimesTail) F(uint32_t, reserved)
#define CUBELAB_UNPAD_TILING(F)                                                                                        \
    F(uint32_t, srcHeight) F(uint32_t, srcWidth) F(uint32_t, tmpBuffer1BlockNum) F(uint32_t, tmpBuffer1RowNum)         \
    F(uint32_t, tmpBuffer2Offset) F(uint32_t, widthTiling) F(uint32_t, widthFractal) F(uint32_t, widthFractalTail)
#define CUBELAB_TRANSPOSE_TILING(F)                                                                                    \
    F(uint32_t, param0) F(uint32_t, param1) F(uint32_t, param2) F(uint32_t, param3) F(uint32_t, param4)                \
    F(uint32_t, param5) F(uint32_t, param6) F(uint32_t, param7) F(uint32_t, param8) F(uint32_t, param9)                \
    F(uint32_t, param10) F(uint32_t, param11) F(uint32_t, param12) F(uint32_t, param13) F(uint32_t, param14)           \
    F(uint32_t, param15) F(uint32_t, param16) F(uint32_t, param17)
// clang-format on

CUBELAB_TILING_STRUCT(PadTiling, CUBELAB_PAD_TILING)
CUBELAB_TILING_STRUCT(UnPadTiling, CUBELAB_UNPAD_TILING)
CUBELAB_TILING_STRUCT(ConfusionTransposeTiling, CUBELAB_TRANSPOSE_TILING)
