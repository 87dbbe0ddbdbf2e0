// The sizes that both kernel_operator.h and the host's tiling headers name.
#pragma once

#include "model/chip/hardware.h"

namespace AscendC {

// The vendor's types differ between the two, and templates deduce theirs from them. So neither is inline.
#ifdef __aicore__
constexpr uint16_t ONE_BLK_SIZE = cubelab::BLOCK_BYTES;
constexpr int32_t BLOCK_CUBE = cubelab::FRACTAL_ROWS;
#else
constexpr uint32_t ONE_BLK_SIZE = cubelab::BLOCK_BYTES;
constexpr uint32_t BLOCK_CUBE = cubelab::FRACTAL_ROWS;
#endif
inline constexpr int32_t CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;

}  // namespace AscendC
