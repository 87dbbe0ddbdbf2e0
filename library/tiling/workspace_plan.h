// What a kernel keeps in its workspace in GM. The kernel and the host both follow this plan.
#pragma once

#include "tiling/buffer_plan.h"
#include "tiling/work_division.h"

namespace Blaze::Tiling {

/// Tiles that a cube core may be ahead of its vector cores.
inline constexpr int64_t HANDOVER_SLOTS = 2;

/// A matrix as it lies in memory: `panels` side by side, each of `lines` lines that are `pitch` elements apart.
struct Storage {
    int64_t lines = 0;
    int64_t pitch = 0;
    int64_t panels = 1;

    BLAZE_HOST_DEVICE constexpr int64_t Elements() const { return panels * lines * pitch; }
};

BLAZE_HOST_DEVICE constexpr Storage StorageOf(Matrix matrix, int64_t rows, int64_t columns)
{
    const int64_t outer = matrix.IsTransposed() ? columns : rows;
    const int64_t inner = matrix.IsTransposed() ? rows : columns;
    return matrix.IsFractal() ? Storage{RoundUp(outer, FRACTAL_ROWS), RoundUp(inner, matrix.C0())}
                              : Storage{outer, RoundUp(inner, Larger(8 / matrix.bits, 1))};
}

BLAZE_HOST_DEVICE constexpr Storage Padded(Storage plain, Matrix matrix, Padding padding, int64_t tileRows,
                                           int64_t tileColumns)
{
    if (padding == Padding::Tiles) {
        const int64_t width = matrix.IsTransposed() ? tileRows : tileColumns;
        return {plain.lines, width, DivideUp(plain.pitch, width)};
    }
    return {plain.lines, RoundUp(plain.pitch, padding == Padding::Rows ? GM_BURST_BYTES * 8 / matrix.bits : 1)};
}

/// The copy of an operand that the cube reads in its place: one slot for each batch, or no bytes if there is none.
struct Restaged {
    Storage storage;
    Ring ring;
};

namespace Detail {

/// Whether the sums could leave int32, if the operands are integers. The cube saturates them, and neither the vector
/// cores' Add nor an atomic is known to, so the parts of such sums are kept in the workspace and added with care.
BLAZE_HOST_DEVICE constexpr bool MaySaturate(const GemmProblem& problem)
{
    return problem.a.bits <= 8 && !problem.microScales &&
           (problem.biasBits != 0 || problem.k > INT32_MAX >> (problem.a.bits + problem.b.bits - 2));
}

}  // namespace Detail

struct WorkspacePlan {
    Restaged a, b;
    Ring widened;   // 4-bit weights on their way from the vector cores to L1
    Ring handover;  // whole tiles on their way to the vector cores
    Ring partials;  // the parts of tiles whose depth is cut
};

BLAZE_HOST_DEVICE WorkspacePlan PlanWorkspace(const GemmProblem& problem, const GemmConfig& config)
{
    const bool copiesA = config.padA != Padding::None;
    const bool copiesB = config.padB != Padding::None;
    const int64_t tileBytes = RoundUp(ACCUMULATOR_BYTES * config.l1.m * config.l1.n, GM_BURST_BYTES);
    const bool keepsPartials = config.schedule.reduction == Reduction::Workspace || Detail::MaySaturate(problem);

    WorkspacePlan plan;
    plan.a.storage =
        Padded(StorageOf(problem.a, problem.m, problem.k), problem.a, config.padA, config.l1.m, config.l1.k);
    plan.b.storage =
        Padded(StorageOf(problem.b, problem.k, problem.n), problem.b, config.padB, config.l1.k, config.l1.n);
    plan.a.ring = {0, copiesA ? RoundUp(problem.a.Bytes(plan.a.storage.Elements()), GM_BURST_BYTES) : 0, problem.batch};
    plan.b.ring = {plan.a.ring.End(), copiesB ? RoundUp(problem.b.Bytes(plan.b.storage.Elements()), GM_BURST_BYTES) : 0,
                   problem.batch};
    plan.widened = {plan.b.ring.End(), PlanBuffers(problem, config).l1B.slotBytes,
                    WidensB(problem) ? config.pipeline.l1Buffers * config.cores : 0};
    plan.handover = {plan.widened.End(), tileBytes, problem.fused ? HANDOVER_SLOTS * config.cores : 0};
    plan.partials = {plan.handover.End(), tileBytes,
                     keepsPartials ? WorkDivision(problem, config.l1, config.schedule, config.cores).Slots() : 0};
    return plan;
}

BLAZE_HOST_DEVICE int64_t WorkspaceBytes(const GemmProblem& problem, const GemmConfig& config)
{
    return PlanWorkspace(problem, config).partials.End();
}

}  // namespace Blaze::Tiling
