// The sizes of the buffers and of a register, as constants. The driver takes the former from the chip table.
#pragma once

#include "sdk/types/front.h"

#ifdef CUBELAB_ARCH
#if !CUBELAB_3510 && !defined(KFC_L1_RESERVER_SIZE)
#define KFC_L1_RESERVER_SIZE 128
#endif

namespace AscendC {

// Unlike ASC_UB_SIZE, the first includes what the system reserves on dav-2201.
inline constexpr uint32_t TOTAL_UB_SIZE = CUBELAB_UB_BYTES;
#if CUBELAB_3510
inline constexpr uint32_t TOTAL_L1_SIZE = CUBELAB_L1_BYTES;
#else
inline constexpr uint32_t TOTAL_L1_SIZE = CUBELAB_L1_BYTES - KFC_L1_RESERVER_SIZE;
#endif
inline constexpr uint32_t TOTAL_L0A_SIZE = CUBELAB_L0A_BYTES;
inline constexpr uint32_t TOTAL_L0B_SIZE = CUBELAB_L0B_BYTES;
inline constexpr uint32_t TOTAL_L0C_SIZE = CUBELAB_L0C_BYTES;

// The vendor's functions answer 0 on dav-2201.
constexpr uint32_t GetUBSizeInBytes() { return CUBELAB_3510 ? TOTAL_UB_SIZE : 0; }
constexpr uint32_t GetRuntimeUBSize() { return GetUBSizeInBytes(); }

}  // namespace AscendC
#endif

namespace cubelab::sdk {
inline constexpr uint32_t REGISTER_BYTES = 256;
}

namespace AscendC {

#if CUBELAB_3510_OR_HOST
inline constexpr uint32_t VECTOR_REG_WIDTH = cubelab::sdk::REGISTER_BYTES;
#endif
#if CUBELAB_3510
inline constexpr uint32_t ONE_BLOCK_SIZE = cubelab::BLOCK_BYTES;
#endif

constexpr uint32_t GetVecLen() { return CUBELAB_3510 ? cubelab::sdk::REGISTER_BYTES : 0; }

}  // namespace AscendC
