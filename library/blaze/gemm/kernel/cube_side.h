// What a cube core does in every kernel.
#pragma once

#include "blaze/gemm/launch.h"

namespace Blaze::Gemm::Kernel {

template <class Mmad, class Scheduler, class Output>
__aicore__ inline void MultiplyTiles(const Launch& launch, const typename Scheduler::Params& order, Output& output)
{
    // With the unit flag, Mmad should produce fractals in the order in which Fixpipe takes them.
    AscendC::SetMMLayoutTransform(!launch.problem.c.IsFractal());
    AscendC::SetHF32Mode(launch.config.hf32);
    {
        Scheduler scheduler(launch.problem, launch.config, order, AscendC::GetBlockIdx());
        typename Mmad::template Loop<Output> loop(launch, output);
        for (Tiling::Work work; scheduler.Next(work);) {
            loop(work);
        }
    }
    AscendC::SetHF32Mode(false);
    AscendC::SetMMLayoutTransform(false);
}

}  // namespace Blaze::Gemm::Kernel
