// The on-chip buffers of a tiling. The kernel places its buffers by this plan and the host budgets by it, so the two
// cannot disagree.
#pragma once

#include "tiling/gemm_problem.h"

namespace Blaze::Tiling {

inline constexpr uint32_t MAX_BUFFERS = 4;
inline constexpr uint32_t MAX_L0C_BUFFERS = 2;

/// Equal slots side by side, used in turn. In bytes.
struct Ring {
    int64_t start = 0;
    int64_t slotBytes = 0;
    int64_t slots = 1;

    BLAZE_HOST_DEVICE constexpr int64_t At(int64_t slot) const { return start + slot * slotBytes; }
    BLAZE_HOST_DEVICE constexpr int64_t End() const { return At(slots); }
};

struct BufferPlan {
    Ring l1A, l1B, l1ScaleA, l1ScaleB, l1Bias, l1ChannelScales;
    Ring l0A, l0B, l0C, biasTable, fixpipe;

    BLAZE_HOST_DEVICE constexpr int64_t L1Bytes() const { return l1ChannelScales.End(); }
};

BLAZE_HOST_DEVICE constexpr BufferPlan PlanBuffers(const GemmProblem& problem, const GemmConfig& config)
{
    constexpr int64_t TABLE_UNIT = 128;  // the bias table and the Fixpipe buffer are filled in bursts of up to this
    constexpr int64_t MX_ALIGNMENT = 1024;
    const Pipeline& pipeline = config.pipeline;
    const TileShape granule = Granule(problem);
    const int64_t m = RoundUp(config.l1.m, granule.m);
    const int64_t n = RoundUp(config.l1.n, granule.n);
    const bool wholeA = pipeline.fullLoad == FullLoad::A;
    const bool wholeB = pipeline.fullLoad == FullLoad::B;
    const int64_t depthA = RoundUp(wholeA ? problem.k : config.l1.k, granule.k);
    const int64_t depthB = RoundUp(wholeB ? problem.k : config.l1.k, granule.k);
    const int64_t slotsA = wholeA ? 1 : pipeline.l1Buffers;
    const int64_t slotsB = wholeB ? 1 : pipeline.l1Buffers;
    const int64_t l0Unit = problem.microScales ? MX_ALIGNMENT : 1;

    BufferPlan plan;
    plan.l1A = {0, problem.a.Bytes(m * depthA), slotsA};
    plan.l1B = {plan.l1A.End(), problem.a.Bytes(n * depthB), slotsB};  // narrower weights are widened on the way
    plan.l1ScaleA = {plan.l1B.End(), problem.microScales ? m * depthA / MX_GROUP : 0, slotsA};
    plan.l1ScaleB = {plan.l1ScaleA.End(), problem.microScales ? n * depthB / MX_GROUP : 0, slotsB};
    plan.l1Bias = {plan.l1ScaleB.End(), RoundUp(n * problem.biasBits / 8, TABLE_UNIT), pipeline.l1Buffers};
    plan.l1ChannelScales = {plan.l1Bias.End(), problem.channelScales ? n * CHANNEL_SCALE_BYTES : 0, 1};
    plan.l0A = {0, RoundUp(problem.a.Bytes(m * config.l0.k), l0Unit), pipeline.l0Buffers};
    plan.l0B = {0, RoundUp(problem.a.Bytes(n * config.l0.k), l0Unit), pipeline.l0Buffers};
    plan.l0C = {0, m * n * ACCUMULATOR_BYTES, pipeline.l0cBuffers};
    plan.biasTable = {0, problem.biasBits == 0 ? 0 : RoundUp(n * ACCUMULATOR_BYTES, TABLE_UNIT), 1};
    plan.fixpipe = {0, plan.l1ChannelScales.slotBytes, 1};
    return plan;
}

}  // namespace Blaze::Tiling
