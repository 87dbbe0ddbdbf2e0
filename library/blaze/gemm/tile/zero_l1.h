// Filling L1, which the Tensor API has no route for.
#pragma once

#include "blaze/gemm/operands.h"

namespace Blaze::Gemm::Tile {

inline constexpr int64_t BLOCK_BYTES = 32;

/// Zeros `runs` runs of `blocks` blocks, `gap` blocks apart.
__aicore__ inline void ZeroL1(int64_t offset, int64_t blocks, int64_t runs = 1, int64_t gap = 0)
{
    if (blocks > 0) {
        const auto count = static_cast<uint32_t>((runs * (blocks + gap) - gap) * BLOCK_BYTES / sizeof(uint16_t));
        AscendC::InitConstValue(AscendC::LocalTensor<uint16_t>(AscendC::TPosition::A1, offset, count),
                                AscendC::InitConstValueParams<uint16_t>(runs, blocks, gap, 0));
    }
}

}  // namespace Blaze::Gemm::Tile
