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

/// Tells the pipe that fills some buffers when the pipe that reads them is done. A buffer is known by its flag's id.
template <AscendC::HardEvent FREED>
class FreeFlags {
public:
    __aicore__ inline void Acquire(int32_t id)
    {
        if ((pending_ >> id & 1) != 0) {
            AscendC::WaitFlag<FREED>(id);
            pending_ ^= 1U << id;
        }
    }

    __aicore__ inline void Release(int32_t id)
    {
        Acquire(id);
        AscendC::SetFlag<FREED>(id);
        pending_ |= 1U << id;
    }

    /// Leaves no flag set.
    __aicore__ inline void AcquireAll()
    {
        for (int32_t id = 0; pending_ != 0; ++id) {
            Acquire(id);
        }
    }

private:
    uint32_t pending_ = 0;
};

}  // namespace Blaze::Gemm
