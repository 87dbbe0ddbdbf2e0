// The vendor's general constants. Few are documented, but shipping code uses them.
#pragma once

#include "sdk/ascendc/workspace.h"
#include "sdk/types/sizes.h"
#include "sdk/types/traits.h"

namespace AscendC {

// Elements in a block and in a repeat.
inline constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
inline constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr uint32_t ONE_BLK_HALF_NUM = 16, ONE_BLK_FLOAT_NUM = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128, ONE_REPEAT_FLOAT_SIZE = 64;
inline constexpr uint32_t HALF_REPEAT_SIZE = 128, FLOAT_REPEAT_SIZE = 64;
inline constexpr uint32_t MAX_REPEAT_HALF_SIZE = 128 * 255, MAX_REPEAT_FLOAT_SIZE = 64 * 255;
inline constexpr uint32_t BRCB_BROADCAST_NUMBER = 8, BRCB_MAX_REPEAT_SIZE = 8 * 255;
inline constexpr int32_t DEFAULT_BLOCK_SIZE = 256, FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
inline constexpr uint32_t INT4_TWO = 2;

inline constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
inline constexpr int32_t DEFAULT_REDUCE_DST_REP_STRIDE = 1, MIN_BLOCK_LEN = 1;
inline constexpr int32_t HALF_FACTOR = 2, DOUBLE_FACTOR = 2, K_MAX_DIM = 8, QUE_MAX_EVENT = 8;
inline constexpr uint32_t F32_INF = 0x7f800000, F32_NEG_INF = 0xff800000, F32_NAN = 0x7fc00000;

inline constexpr uint32_t CACHE_LINE_SIZE = 64, TMP_UB_SIZE = 8 * 1024;
inline constexpr size_t RESERVED_WORKSPACE = cubelab::sdk::SYSTEM_WORKSPACE_BYTES;
#ifdef CUBELAB_ARCH
// dav-2201 keeps its temporary space inside TOTAL_UB_SIZE, and dav-3510 beyond it.
inline constexpr uint32_t TMP_UB_OFFSET = TOTAL_UB_SIZE - (CUBELAB_3510 ? 0 : TMP_UB_SIZE);
inline constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;
#endif
#if CUBELAB_3510
inline constexpr uint32_t B64_DATA_NUM_PER_REPEAT = 32, VECTOR_REG_WIDTH_2XVL = 512;
#endif

}  // namespace AscendC
