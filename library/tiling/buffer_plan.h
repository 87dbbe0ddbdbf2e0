// The on-chip buffers of a tiling. The kernel places its buffers by this plan and the host budgets by it, so the two
// cannot disagree.
#pragma once

#include "tiling/gemm_problem.h"

namespace Blaze::Tiling {

inline constexpr uint32_t MAX_MMAD_SIDE = 4095;
inline constexpr uint32_t MAX_COPY_ROWS = 16384;
inline constexpr uint32_t MAX_BUFFERS = 4;
inline constexpr uint32_t MAX_L0C_BUFFERS = 2;

/// Buffers are those of one cube core. In bytes.
struct Hardware {
    uint32_t cores = 0;
    int64_t l1 = 0;
    int64_t l0A = 0;
    int64_t l0B = 0;
    int64_t l0C = 0;
    int64_t biasTable = 0;
    int64_t fixpipe = 0;
    int64_t l2 = 0;
};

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
    const int64_t depthA = RoundUp(wholeA ? Larger(problem.k, 1) : config.l1.k, granule.k);
    const int64_t depthB = RoundUp(wholeB ? Larger(problem.k, 1) : config.l1.k, granule.k);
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

/// Whether the kernel's loops can follow the configuration at all. Refusal knows these rules and more, with reasons.
BLAZE_HOST_DEVICE constexpr bool IsWellFormed(const GemmProblem& problem, const GemmConfig& config)
{
    const TileShape unit = Alignment(problem);
    const Pipeline& pipeline = config.pipeline;
    return IsMultiple(config.l1.m, unit.m) && IsMultiple(config.l1.n, unit.n) && IsMultiple(config.l1.k, unit.k) &&
           IsMultiple(config.l0.k, unit.k) && pipeline.l1Buffers - 1 < MAX_BUFFERS &&
           pipeline.l0Buffers - 1 < MAX_BUFFERS && pipeline.l0cBuffers - 1 < MAX_L0C_BUFFERS &&
           config.schedule.swizzleOffset != 0 && config.schedule.tailM != 0 && config.schedule.tailN != 0 &&
           !(WidensB(problem) && (pipeline.fullLoad == FullLoad::B || config.padB != Padding::None));
}

BLAZE_HOST_DEVICE constexpr bool Fits(const GemmProblem& problem, const GemmConfig& config, const Hardware& hardware)
{
    const BufferPlan plan = PlanBuffers(problem, config);
    return plan.L1Bytes() <= hardware.l1 && plan.l0A.End() <= hardware.l0A && plan.l0B.End() <= hardware.l0B &&
           plan.l0C.End() <= hardware.l0C && plan.biasTable.End() <= hardware.biasTable &&
           plan.fixpipe.End() <= hardware.fixpipe;
}

/// Makes the tiles as little smaller as it takes to fit, giving up depth before area. False if no tile fits.
BLAZE_HOST_DEVICE constexpr bool ShrinkToFit(const GemmProblem& problem, GemmConfig& config, const Hardware& hardware)
{
    const TileShape unit = Alignment(problem);
    GemmConfig trial = config;
    trial.l1.k = trial.l0.k = unit.k;
    while (!Fits(problem, trial, hardware)) {
        const BufferPlan plan = PlanBuffers(problem, trial);
        const FullLoad tooLarge = plan.L1Bytes() > hardware.l1 ? config.pipeline.fullLoad : FullLoad::None;
        const bool tooWide = tooLarge == FullLoad::B || plan.biasTable.End() > hardware.biasTable ||
                             plan.fixpipe.End() > hardware.fixpipe;
        const bool tooTall = tooLarge == FullLoad::A || (!tooWide && trial.l1.m >= trial.l1.n);
        if (trial.l1.m > unit.m && (tooTall || trial.l1.n <= unit.n)) {
            trial.l1.m = trial.l0.m -= unit.m;
        } else if (trial.l1.n > unit.n) {
            trial.l1.n = trial.l0.n -= unit.n;
        } else {
            return false;
        }
    }
    for (trial.l1.k = config.l1.k; !Fits(problem, trial, hardware);) {
        trial.l1.k -= unit.k;
    }
    for (trial.l0.k = Smaller(config.l0.k, trial.l1.k); !Fits(problem, trial, hardware);) {
        trial.l0.k -= unit.k;
    }
    config = trial;
    return true;
}

}  // namespace Blaze::Tiling
