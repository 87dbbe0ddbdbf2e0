// The flags that the library's pipes and cores wait on.
#pragma once

#include "kernel_operator.h"
#include "tiling/buffer_plan.h"

namespace Blaze::Cube {

/// The lowest event id that no buffer uses: each slot of a ring of buffers has the id of its own number.
inline constexpr int32_t SPARE_FLAG = Tiling::MAX_BUFFERS;

/// The cross-core mode between a cube core and both of its vector cores.
inline constexpr uint8_t WITHIN_BLOCK = 2;

/// Makes the event's second pipe wait until its first has finished all that was issued so far.
template <AscendC::HardEvent EVENT>
__aicore__ inline void Order(int32_t id = SPARE_FLAG)
{
    AscendC::SetFlag<EVENT>(id);
    AscendC::WaitFlag<EVENT>(id);
}

/// Keeps a pipe from refilling a buffer that another pipe still reads. Call Acquire before filling a buffer, and
/// Release after the last read of it. Each buffer has an event id of its own.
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

    /// Waits for every released buffer, so that no flag stays set.
    __aicore__ inline void AcquireAll()
    {
        for (int32_t id = 0; pending_ != 0; ++id) {
            Acquire(id);
        }
    }

private:
    uint32_t pending_ = 0;
};

}  // namespace Blaze::Cube
