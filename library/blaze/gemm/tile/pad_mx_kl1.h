// The MX formats multiply 64 elements of K at a time, so what follows the last real one in L1 must be zero.
#pragma once

#include "blaze/gemm/tile/zero_l1.h"

namespace Blaze::Gemm::Tile {

/// For a fractal tile at `offset` with room for `side` by `k` rounded up to 64. `side` is M or N, already rounded up.
template <class T, bool K_IS_INNER>
__aicore__ inline void PadMxKL1(int64_t offset, int64_t side, int64_t k)
{
    constexpr int64_t C0 = Tiling::C0_BITS / ELEMENT_BITS<T>;
    const int64_t padded = Tiling::RoundUp(k, Tiling::MX_DEPTH);
    // The copy has filled the last row of fractals along the inner axis. An NZ matrix's own padding is not trusted
    // along the outer axis, and these zeros overwrite it.
    if constexpr (K_IS_INNER) {
        const int64_t filled = Tiling::DivideUp(k, C0);
        ZeroL1(offset + filled * side * BLOCK_BYTES, (padded / C0 - filled) * side);
    } else if (k != padded) {
        AscendC::PipeBarrier<PIPE_MTE2>();
        ZeroL1(offset + k * BLOCK_BYTES, padded - k, side / C0, k);
    }
}

}  // namespace Blaze::Gemm::Tile
