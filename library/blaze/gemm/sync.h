// The flags that the library's pipes and cores wait on.
#pragma once

#include "kernel_operator.h"
#include "tiling/buffer_plan.h"

namespace Blaze::Gemm {

/// Flags below this belong to the slots of a ring.
inline constexpr int32_t SPARE_FLAG = Tiling::MAX_BUFFERS;

/// The cross-core mode between a cube core and both of its vector cores.
inline constexpr uint8_t WITHIN_BLOCK = 2;

/// Holds the event's second pipe until its first has caught up.
template <AscendC::HardEvent EVENT>
__aicore__ inline void Order(int32_t id = SPARE_FLAG)
{
    AscendC::SetFlag<EVENT>(id);
    AscendC::WaitFlag<EVENT>(id);
}

}  // namespace Blaze::Gemm
