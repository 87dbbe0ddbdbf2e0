// Writes zeros to L1, which the Tensor API has no route for.
#pragma once

#include "cube/elements.h"

namespace Blaze::Cube {

/// Zeros `runs` runs of `blocks` blocks, `gap` blocks apart.
__aicore__ inline void ZeroL1(int64_t offset, int64_t blocks, int64_t runs = 1, int64_t gap = 0)
{
    if (blocks > 0) {
        const auto count = static_cast<uint32_t>((runs * (blocks + gap) - gap) * BLOCK_BYTES / sizeof(uint16_t));
        AscendC::InitConstValue(AscendC::LocalTensor<uint16_t>(AscendC::TPosition::A1, offset, count),
                                AscendC::InitConstValueParams<uint16_t>(runs, blocks, gap, 0));
    }
}

/// Zeros a fractal tile from `k` up to the next multiple of 64, since the MX formats multiply 64 elements of K at a
/// time. `side` is the tile's M or N, already rounded up.
template <class T, bool K_IS_INNER>
__aicore__ inline void PadMxKL1(int64_t offset, int64_t side, int64_t k)
{
    constexpr int64_t C0 = Tiling::C0_BITS / ELEMENT_BITS<T>;
    const int64_t padded = Tiling::RoundUp(k, Tiling::MX_DEPTH);
    // Along the inner axis, the copy has zeroed the rest of each line's last block, so only whole panels are left.
    // Along the outer axis an NZ source brings its own padding, which may hold anything, so that is overwritten.
    if constexpr (K_IS_INNER) {
        const int64_t filled = Tiling::DivideUp(k, C0);
        ZeroL1(offset + filled * side * BLOCK_BYTES, (padded / C0 - filled) * side);
    } else if (k != padded) {
        AscendC::PipeBarrier<PIPE_MTE2>();
        ZeroL1(offset + k * BLOCK_BYTES, padded - k, side / C0, k);
    }
}

}  // namespace Blaze::Cube
