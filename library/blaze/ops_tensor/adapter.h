// The kernels of ops-tensor, the vendor's library, on this library's main loop. Each translates its Params, whose
// fields and their order are the vendor's, into a problem, a configuration and operands.
//
// A requested tile is rounded up to what the layouts need. One that does not fit is reduced until it does.
#pragma once

#include "blaze/blaze.h"

namespace Blaze::Gemm {

/// Accepted, and without effect.
enum L2CacheMode : uint32_t { L2_CACHE_DEFAULT, A_L2_CACHE_DISABLE, B_L2_CACHE_DISABLE, ALL_L2_CACHE_DISABLE };

namespace OpsTensor {

/// The tiling that a kernel's Params ask for.
struct TilingRequest {
    uint64_t m, n, l0K, l1K;
    uint64_t l1Buffers = 2;
    uint64_t l0cBuffers = 1;
    uint64_t tailM = 1;
    uint64_t tailN = 1;
    bool hf32 = false;
    bool streamK = false;
};

__aicore__ inline uint32_t RoundWithin(int64_t value, int64_t unit, int64_t most)
{
    return Tiling::Smaller(Tiling::RoundUp(Tiling::Larger(value, 1), unit), most / unit * unit);
}

__aicore__ inline Tiling::GemmConfig FitConfig(const Tiling::GemmProblem& problem, const TilingRequest& requested,
                                               uint64_t fullLoad)
{
    const Tiling::TileShape unit = Tiling::Alignment(problem);
    Tiling::GemmConfig config;
    config.l0 = {RoundWithin(requested.m, unit.m, Tiling::MAX_MMAD_SIDE),
                 RoundWithin(requested.n, unit.n, Tiling::MAX_MMAD_SIDE),
                 RoundWithin(requested.l0K, unit.k, Tiling::MAX_MMAD_SIDE)};
    config.l1 = {config.l0.m, config.l0.n, RoundWithin(requested.l1K, unit.k, Tiling::MAX_COPY_ROWS)};
    config.pipeline.l1Buffers = RoundWithin(requested.l1Buffers, 1, Tiling::MAX_BUFFERS);
    config.pipeline.l0cBuffers = requested.l0cBuffers == 2 ? 2 : 1;
    config.pipeline.unitFlag = config.pipeline.l0cBuffers == 1;
    config.pipeline.fullLoad = static_cast<Tiling::FullLoad>(fullLoad);
    config.schedule.order = Tiling::TileOrder::SlidingWindow;
    config.cores = AscendC::GetBlockNum();
    config.schedule.tailM = RoundWithin(requested.tailM, 1, config.cores);
    config.schedule.tailN = RoundWithin(requested.tailN, 1, config.cores);
    config.schedule.streamK = requested.streamK;
    config.hf32 = requested.hf32;
    const bool fits = Tiling::ShrinkToFit(problem, config, CORE_BUFFERS);
    ascendc_assert(fits, "K is too deep for a full load");
    return config;
}

/// A batch count of 0, or none, means one.
template <class ProblemShape>
__aicore__ inline MatmulShape ShapeOf(const ProblemShape& shape)
{
    using AscendC::Std::get;
    int64_t batch = 1;
    if constexpr (AscendC::Std::tuple_size<ProblemShape>::value > 3) {
        batch = Tiling::Larger(get<3>(shape), 1);
    }
    return {get<0>(shape), get<1>(shape), get<2>(shape), batch};
}

template <class Mmad, class Epilogue = Block::BlockEpilogueEmpty, class Scheduler = Block::BlockSchedulerTunable>
__aicore__ inline void Run(const MatmulShape& shape, const GemmOperands& operands, const TilingRequest& requested,
                           const typename Scheduler::Params& order = {})
{
    using Tunable = Kernel::TunableKernel<MatmulShape, Mmad, Epilogue, Scheduler>;
    Tunable{}({shape,
               operands,
               FitConfig(Tunable::Problem(shape, operands), requested, Mmad::DispatchPolicy::FULL_LOAD_MODE),
               {},
               order});
}

template <class MmadParams>
__aicore__ inline GemmOperands OperandsOf(const MmadParams& params)
{
    return {params.aGmAddr, params.bGmAddr, params.cGmAddr, params.biasGmAddr};
}

}  // namespace OpsTensor
}  // namespace Blaze::Gemm
