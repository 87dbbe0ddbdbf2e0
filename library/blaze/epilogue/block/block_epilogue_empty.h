// No epilogue: the cube cores store C themselves, and the kernel needs no vector core.
#pragma once

#include "blaze/gemm/block/direct_output.h"
#include "blaze/gemm/kernel/cube_side.h"

namespace Blaze::Gemm::Block {

struct BlockEpilogueEmpty {
    struct Params {};
    static constexpr bool FUSED = false;

    template <class Mmad, class Scheduler>
    __aicore__ inline static void Run(const Launch& launch, const Params& /*params*/,
                                      const typename Scheduler::Params& order)
    {
        static_assert(!Mmad::WIDENS_B,
                      "the vector cores widen 4-bit weights: use BlockEpilogueVector<> in a mixed kernel");
        if ASCEND_IS_AIC {
            const Tiling::GemmConfig& config = launch.config;
            ascendc_assert(
                config.schedule.splitK == 1 && !config.schedule.streamK && config.padA == Tiling::Padding::None &&
                    config.padB == Tiling::Padding::None,
                "splitting K and padding need the vector cores: use BlockEpilogueVector<> in a mixed kernel");
            DirectOutput<Mmad> output(launch);
            Kernel::MultiplyTiles<Mmad, Scheduler>(launch, order, output);
        }
    }
};

}  // namespace Blaze::Gemm::Block

namespace Blaze::Epilogue::Block {
using Gemm::Block::BlockEpilogueEmpty;
}
