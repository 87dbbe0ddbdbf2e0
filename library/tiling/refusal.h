// Why a configuration cannot run, in words that say what to change.
#pragma once

#include <string>

#include "tiling/budget.h"

namespace Blaze::Tiling {

inline std::string ToString(TileShape tile)
{
    return std::to_string(tile.m) + "x" + std::to_string(tile.n) + "x" + std::to_string(tile.k);
}

namespace Detail {

inline std::string Outside(const char* what, int64_t value, int64_t least, int64_t most)
{
    if (value >= least && value <= most) {
        return "";
    }
    return std::string(what) + " is " + std::to_string(value) + ", but must be from " + std::to_string(least) + " to " +
           std::to_string(most);
}

inline std::string Misaligned(const char* what, int64_t value, int64_t unit, int64_t most)
{
    if (value > 0 && value <= most && value % unit == 0) {
        return "";
    }
    return std::string(what) + " is " + std::to_string(value) + ", but must be a multiple of " + std::to_string(unit) +
           " from " + std::to_string(unit) + " to " + std::to_string(most / unit * unit) +
           " for these types and layouts; try " +
           std::to_string(Smaller(Larger(RoundUp(value, unit), unit), most / unit * unit));
}

inline std::string Unless(bool holds, const char* reason) { return holds ? "" : reason; }

inline std::string BrokenRule(const GemmProblem& problem, const GemmConfig& config, const Hardware& hardware)
{
    const TileShape unit = Alignment(problem);
    const Schedule& schedule = config.schedule;
    const bool cutsDepth = schedule.splitK > 1 || schedule.streamK;
    const std::string reasons[] = {
        Unless(problem.m >= 0 && problem.n >= 0 && problem.k >= 0 && problem.batch >= 0,
               "M, N, K and the batch count must not be negative"),
        Unless(!problem.c.IsTransposed(), "C must be ND or NZ"),
        Outside("the number of cores", config.cores, 1, hardware.cores),
        Outside("the number of L1 buffers", config.pipeline.l1Buffers, 1, MAX_BUFFERS),
        Outside("the number of L0 buffers", config.pipeline.l0Buffers, 1, MAX_BUFFERS),
        Outside("the number of L0C buffers", config.pipeline.l0cBuffers, 1, MAX_L0C_BUFFERS),
        Misaligned("the L1 tile's M", config.l1.m, unit.m, MAX_MMAD_SIDE),
        Misaligned("the L1 tile's N", config.l1.n, unit.n, MAX_MMAD_SIDE),
        Misaligned("the L1 tile's K", config.l1.k, unit.k, MAX_COPY_ROWS),
        Misaligned("the L0 tile's K", config.l0.k, unit.k, Smaller(config.l1.k, MAX_MMAD_SIDE)),
        config.l0.m == config.l1.m && config.l0.n == config.l1.n
            ? ""
            : "the L0 tile " + ToString(config.l0) + " must have the M and N of the L1 tile; try " +
                  ToString({config.l1.m, config.l1.n, config.l0.k}),
        Unless(schedule.swizzleOffset >= 1, "the swizzle offset must be at least 1"),
        Outside("the swizzle direction", schedule.swizzleDirection, 0, 1),
        Unless(schedule.tailM >= 1 && schedule.tailN >= 1 && schedule.splitK >= 1,
               "a tile cannot be split into 0 parts; 1 leaves it whole"),
        Unless(schedule.splitK == 1 || !schedule.streamK, "split-K and stream-K exclude each other"),
        Unless(!cutsDepth || schedule.order != TileOrder::Rectangles,
               "a core that owns a rectangle takes its whole depth: choose another order to split K"),
        Unless(!cutsDepth || !problem.channelScales,
               "Fixpipe cannot scale the parts of a split K: dequantise in the epilogue instead"),
        Unless(!cutsDepth || schedule.reduction != Reduction::Atomic || (problem.c.bits == 32 && !problem.fused),
               "atomics add into a C of fp32 or int32, with no epilogue: reduce in the workspace instead"),
        Unless((config.padA == Padding::None || !problem.a.IsFractal()) &&
                   (config.padB == Padding::None || !problem.b.IsFractal()),
               "an NZ or ZN operand is padded already"),
        Unless(
            (config.padA != Padding::Tiles && config.padB != Padding::Tiles) || schedule.order != TileOrder::Rectangles,
            "rectangles do not start at whole tiles: pad rows instead, or choose another order"),
        Unless(!WidensB(problem) || (config.pipeline.fullLoad != FullLoad::B && config.padB == Padding::None),
               "4-bit weights are widened step by step, so B takes neither a full load nor padding"),
        Unless(!config.hf32 || problem.a.bits == 32, "HF32 needs fp32 operands"),
    };
    for (const std::string& reason : reasons) {
        if (!reason.empty()) {
            return reason;
        }
    }
    return "";
}

}  // namespace Detail

/// Empty if the kernel can run with this configuration.
inline std::string Refusal(const GemmProblem& problem, const GemmConfig& config, const Hardware& hardware)
{
    std::string reason = Detail::BrokenRule(problem, config, hardware);
    if (!reason.empty() || Fits(problem, config, hardware)) {
        return reason;
    }
    reason = "the tiles L1 " + ToString(config.l1) + ", L0 " + ToString(config.l0) + " do not fit: ";
    for (const BufferUse& use : Budget(problem, config, hardware)) {
        if (!use.Fits()) {
            reason += std::string(use.buffer) + " needs " + std::to_string(use.needed) + " bytes and has " +
                      std::to_string(use.capacity) + "; ";
        }
    }
    if (GemmConfig smaller = config; ShrinkToFit(problem, smaller, hardware)) {
        return reason + "L1 " + ToString(smaller.l1) + " with L0 " + ToString(smaller.l0) + " fits";
    }
    return reason + "no tile fits while a full load keeps all of K in L1";
}

}  // namespace Blaze::Tiling
