// Hands 4-bit weights that the vector cores have widened to 8 bits over to their cube core.
//
// The vector cores build the L1 image of each step's B. On dav-3510 they write it to L1 themselves; on dav-2201 to a
// slot in the workspace, from which the cube core copies it. The cross-core flag with the slot's number says "ready"
// in one direction and "free" in the other.
#pragma once

#include "blaze/gemm/launch.h"

namespace Blaze::Gemm::Block {

class WidenedSlots {
public:
    static constexpr bool IN_L1 = BLAZE_ON_3510;

    __aicore__ inline WidenedSlots() {}
    __aicore__ inline WidenedSlots(const Launch& launch, int64_t core)
        : l1_(Tiling::PlanBuffers(launch.problem, launch.config).l1B),
          images_(launch.workspace + Tiling::PlanWorkspace(launch.problem, launch.config).widened.At(core * l1_.slots))
    {
    }

    __aicore__ inline int64_t InL1(int32_t slot) const { return l1_.At(slot); }
    __aicore__ inline GM_ADDR InGm(int32_t slot) const { return images_ + slot * l1_.slotBytes; }

    // The cube core calls these, in this order for each step.

    __aicore__ inline static void Free(int32_t slot)
    {
        AscendC::CrossCoreSetFlag<WITHIN_BLOCK, IN_L1 ? PIPE_MTE1 : PIPE_MTE2>(slot);
    }

    __aicore__ inline void OnLoad(int32_t slot, int64_t bytes) const
    {
        if constexpr (!IN_L1) {
            AscendC::CrossCoreWaitFlag<WITHIN_BLOCK, PIPE_MTE2>(slot);
            AscendC::DataCopy(AscendC::LocalTensor<int8_t>(AscendC::TPosition::B1, InL1(slot), bytes),
                              GlobalAt<int8_t>(InGm(slot)), bytes);
            Free(slot);
        }
    }

    __aicore__ inline static void BeforeReading(int32_t slot)
    {
        if constexpr (IN_L1) {
            AscendC::CrossCoreWaitFlag<WITHIN_BLOCK, PIPE_MTE1>(slot);
        }
    }

    __aicore__ inline static void AfterReading(int32_t slot)
    {
        if constexpr (IN_L1) {
            Free(slot);
        }
    }

private:
    Tiling::Ring l1_;
    GM_ADDR images_ = nullptr;
};

}  // namespace Blaze::Gemm::Block
