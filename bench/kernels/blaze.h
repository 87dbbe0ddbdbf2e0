// Assembles and configures the library's kernels, as a user of it would.
#pragma once

#include <memory>

#include "bench/kernels/waiting.h"
#include "blaze/blaze.h"
#include "tiling/gemm_tiling.h"

namespace cubelab::bench {

using ND = AscendC::Te::NDExtLayoutPtn;

template <class In, class Out, class Epilogue = Blaze::Gemm::Block::BlockEpilogueEmpty,
          class Policy = Blaze::Gemm::MatmulTunable<>>
using Assembled = Blaze::Gemm::Kernel::GemmUniversal<Blaze::Gemm::MatmulShape,
                                                     Blaze::Gemm::Block::BlockMmad<Policy, In, ND, In, ND, Out, ND>,
                                                     Epilogue, Blaze::Gemm::Block::BlockSchedulerTunable>;

/// `start` launches the kernel with its parameters.
template <class Matmul, class Start>
Work Configured(const Operands& on, uint32_t side, Start start)
{
    using namespace Blaze::Tiling;
    const Blaze::Gemm::MatmulShape shape = {int64_t{on.m}, int64_t{on.n}, int64_t{on.k}, 1};
    const GemmProblem problem = Matmul::Problem(shape);
    const Hardware hardware = QueryHardware(platform_ascendc::PlatformAscendC(*on.chip));
    GemmConfig config = OpenConfig();
    config.l1.m = config.l1.n = side;
    config = ChooseConfig(problem, hardware, config);
    void* workspace = nullptr;
    if (aclrtMalloc(&workspace, WorkspaceBytes(problem, config) + 1, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
        throw std::bad_alloc();
    }
    const typename Matmul::Params params = {
        shape, {on.a, on.b, on.c, nullptr, static_cast<uint8_t*>(workspace), on.scalesOfA, on.scalesOfB}, config};
    return AndWait([=, kept = std::shared_ptr<void>(workspace, aclrtFree)] { start(config.cores, params); });
}

}  // namespace cubelab::bench
