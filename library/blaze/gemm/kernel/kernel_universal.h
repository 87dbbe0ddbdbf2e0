// GemmUniversal: a kernel from a problem shape, a block, an epilogue and a scheduler. The block's policy selects the
// specialisation.
#pragma once

#include "blaze/epilogue/block/block_epilogue_empty.h"
#include "blaze/gemm/block/block_scheduler.h"
#include "tensor_api/tensor.h"

namespace Blaze::Gemm::Kernel {

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler, class Enable = void>
class GemmUniversal {
    static_assert(always_false_v<BlockMmad>,
                  "no kernel for this DispatchPolicy: include its blaze/gemm/kernel/ header");
};

template <class BlockMmad, class... Schedules>
using ForSchedule = AscendC::Std::enable_if_t<
    AscendC::Std::is_one_of_v<typename BlockMmad::DispatchPolicy::ScheduleType, Schedules...>>;

template <class BlockEpilogue>
using EpilogueOrEmpty =
    AscendC::Std::conditional_t<AscendC::Std::is_void_v<BlockEpilogue>, Block::BlockEpilogueEmpty, BlockEpilogue>;

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class TunableKernel {
    using Epilogue = EpilogueOrEmpty<BlockEpilogue>;

    static constexpr GroupAxis AXIS = BlockScheduler::GROUP_AXIS;
    static constexpr bool SCALES_IN_FIXPIPE = BlockMmad::DispatchPolicy::SCALING == Scaling::Fixpipe;

    template <class Pattern>
    static constexpr bool CUTS_ANYWHERE = !IsNzOrZn<Pattern>::value;
    static_assert(AXIS != GroupAxis::M ||
                      (CUTS_ANYWHERE<typename BlockMmad::LayoutA> && CUTS_ANYWHERE<typename BlockMmad::LayoutC>),
                  "groups along M start at any row, so A and C cannot be NZ or ZN");
    static_assert(AXIS != GroupAxis::K ||
                      (CUTS_ANYWHERE<typename BlockMmad::LayoutA> && CUTS_ANYWHERE<typename BlockMmad::LayoutB>),
                  "groups along K start at any depth, so A and B cannot be NZ or ZN");
    static_assert(AXIS != GroupAxis::K || BlockMmad::DispatchPolicy::SCALING != Scaling::Micro ||
                      (TagToTrans<typename BlockMmad::LayoutA>::value &&
                       !TagToTrans<typename BlockMmad::LayoutB>::value),
                  "MX groups along K need K as the outer axis: A in DN and B in ND");

public:
    struct Params {
        ProblemShape problemShape;
        GemmOperands mmadParams;
        Tiling::GemmConfig config;
        typename Epilogue::Params epilogueParams;
        typename BlockScheduler::Params schedulerParams;
    };

    /// The problem to choose a configuration and size the workspace for.
    BLAZE_HOST_DEVICE static Tiling::GemmProblem Problem(const ProblemShape& shape, const GemmOperands& operands = {})
    {
        using AscendC::Std::get;
        Tiling::GemmProblem problem =
            BlockMmad::Problem(get<0>(shape), get<1>(shape), get<2>(shape), get<3>(shape), operands.bias != nullptr);
        problem.channelScales = SCALES_IN_FIXPIPE && operands.scaleB != nullptr;
        problem.fused = Epilogue::FUSED;
        return problem;
    }

    __aicore__ inline void operator()(const Params& params) const
    {
        const Tiling::GemmProblem problem = Problem(params.problemShape, params.mmadParams);
        Check(problem, params.config);
        ascendc_assert(!AscendC::Std::is_void_v<typename BlockMmad::BiasType> || params.mmadParams.bias == nullptr,
                       "there is a bias, but BlockMmad has no BiasType");
        Epilogue::template Run<BlockMmad, BlockScheduler>(Resolve(problem, params.config, params.mmadParams, AXIS),
                                                          params.epilogueParams, params.schedulerParams);
    }

private:
    __aicore__ inline static void Check(const Tiling::GemmProblem& problem, const Tiling::GemmConfig& config)
    {
        const bool cutsDepth = config.schedule.splitK > 1 || config.schedule.streamK;
        ascendc_assert(Tiling::IsWellFormed(problem, config) && Tiling::Fits(problem, config, CORE_BUFFERS),
                       "this configuration cannot run: Blaze::Tiling::Refusal says why");
        ascendc_assert(config.cores == AscendC::GetBlockNum(), "launch config.cores blocks");
        ascendc_assert(!cutsDepth || (AXIS == GroupAxis::None && !SCALES_IN_FIXPIPE),
                       "K cannot be split with groups, or with Scaling::Fixpipe");
        ascendc_assert(
            AXIS == GroupAxis::None || (config.padA != Tiling::Padding::Tiles && config.padB != Tiling::Padding::Tiles),
            "groups do not start at whole tiles: pad rows instead");
    }
};

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class GemmUniversal<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler, ForSchedule<BlockMmad, KernelMmadTunable>>
    : public TunableKernel<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler> {};

}  // namespace Blaze::Gemm::Kernel
