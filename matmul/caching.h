// How many base blocks of A and B stay in L1. The host's tiling and constant tiling both choose here.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/buffer_plan.h"

namespace AscendC::CubelabMatmul {

namespace Tiling = Blaze::Tiling;

using Tiling::DivideUp;
using Tiling::Larger;
using Tiling::RoundUp;
using Tiling::Smaller;

/// The depths that a fractal of a sparse B covers, and the bytes of B that have a byte of its index.
inline constexpr int64_t SPARSE_DEPTH = 64;
inline constexpr int64_t BYTES_PER_INDEX_BYTE = 4;

/// One operand's share of L1.
struct L1Share {
    int64_t blockBytes;
    int64_t tiles;  // along M for A, along N for B
    int64_t step = 0;
    int64_t slots = 0;

    BLAZE_HOST_DEVICE constexpr int64_t Bytes() const { return blockBytes * step * slots; }
};

BLAZE_HOST_DEVICE constexpr Tiling::GemmConfig SingleBlocks(const TCubeTiling& tiling)
{
    Tiling::GemmConfig config;
    config.l1 = config.l0 = {static_cast<uint32_t>(tiling.baseM), static_cast<uint32_t>(tiling.baseN),
                             static_cast<uint32_t>(tiling.baseK)};
    config.pipeline.l1Buffers = config.pipeline.l0Buffers = 1;
    return config;
}

/// Given the base block and the order, fills in the steps, depths and double buffers for one core's `problem`. Both
/// operands are double buffered, and the one that successive tiles share stays whole if it fits. Returns false if L1
/// cannot hold one base block of each.
BLAZE_HOST_DEVICE constexpr bool ChooseCaching(const Tiling::GemmProblem& problem, const Tiling::Hardware& hardware,
                                               TCubeTiling& tiling)
{
    constexpr int64_t LONGEST_STEP = 4;
    const Tiling::BufferPlan block = Tiling::PlanBuffers(problem, SingleBlocks(tiling));
    const int64_t rowBytes = block.l1Bias.slotBytes + block.l1ChannelScales.slotBytes;
    const int64_t blocks = DivideUp(problem.k, tiling.baseK);
    L1Share a = {block.l1A.slotBytes + block.l1ScaleA.slotBytes, DivideUp(problem.m, tiling.baseM)};
    L1Share b = {block.l1B.slotBytes + block.l1ScaleB.slotBytes, DivideUp(problem.n, tiling.baseN)};
    const int64_t room = hardware.l1 - rowBytes;
    const int64_t pairs = room / (a.blockBytes + b.blockBytes);
    if (pairs < 1) {
        return false;
    }
    int64_t step = LONGEST_STEP;
    while (step > 1 && 2 * Smaller(step, blocks) > pairs) {
        step /= 2;
    }
    a.step = b.step = Smaller(step, blocks);
    a.slots = b.slots = Smaller(pairs, 2);

    const bool sharesA = tiling.iterateOrder == 1 ? b.tiles > 1 : a.tiles == 1;
    L1Share& shared = sharesA ? a : b;
    const L1Share& streamed = sharesA ? b : a;
    const int64_t wholeCopies = (room - streamed.Bytes()) / (blocks * shared.blockBytes);
    if (streamed.tiles > 1 && wholeCopies > 0) {
        shared.step = blocks;
        shared.slots = Smaller(Smaller(wholeCopies, shared.tiles), 2);
    }

    tiling.stepM = tiling.stepN = 1;
    tiling.stepKa = a.step;
    tiling.stepKb = b.step;
    tiling.depthA1 = a.step * a.slots;
    tiling.depthB1 = b.step * b.slots;
    tiling.dbL0A = 2 * block.l0A.slotBytes <= hardware.l0A ? 2 : 1;
    tiling.dbL0B = 2 * block.l0B.slotBytes <= hardware.l0B ? 2 : 1;
    tiling.dbL0C = 2 * block.l0C.slotBytes <= hardware.l0C ? 2 : 1;
    tiling.shareL1Size = a.Bytes() + b.Bytes() + rowBytes;
    tiling.shareL0CSize = tiling.dbL0C * block.l0C.slotBytes;
    return true;
}

/// A matrix that is both column-major and transposed is stored as ND.
BLAZE_HOST_DEVICE constexpr Tiling::Format FormatFrom(bool fractal, bool columnMajor, bool transposed)
{
    using Tiling::Format;
    return fractal ? (transposed ? Format::ZN : Format::NZ) : columnMajor != transposed ? Format::DN : Format::ND;
}

}  // namespace AscendC::CubelabMatmul
