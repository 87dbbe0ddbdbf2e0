// The sizes that both kernel_operator.h and the host's tiling headers name.
#pragma once

#include "model/chip/hardware.h"

namespace AscendC {

inline constexpr uint16_t ONE_BLK_SIZE = cubelab::BLOCK_BYTES;
inline constexpr int32_t BLOCK_CUBE = cubelab::FRACTAL_ROWS;
inline constexpr int32_t CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;

}  // namespace AscendC
