// How the SoftMax family splits its rows into pieces. The host works that out, and so may a kernel.
#pragma once

#include "sdk/types/tiling_struct.h"

// clang-format off
#define CUBELAB_SOFTMAX_FIELDS(F)                                                                                      \
    F(uint32_t, srcM) F(uint32_t, srcK) F(uint32_t, srcSize) F(uint32_t, outMaxM) F(uint32_t, outMaxK)                 \
    F(uint32_t, outMaxSize) F(uint32_t, splitM) F(uint32_t, splitK) F(uint32_t, splitSize) F(uint32_t, reduceM)        \
    F(uint32_t, reduceK) F(uint32_t, reduceSize) F(uint32_t, rangeM) F(uint32_t, tailM) F(uint32_t, tailSplitSize)     \
    F(uint32_t, tailReduceSize)
// clang-format on

CUBELAB_TILING_STRUCT(SoftMaxTiling, CUBELAB_SOFTMAX_FIELDS)
CUBELAB_TILING_STRUCT(LogSoftMaxTiling, CUBELAB_SOFTMAX_FIELDS)

namespace cubelab::sdk {

/// `m` rows of `k` elements, and the number of them that a piece has.
struct SoftMaxSplit {
    uint32_t m;
    uint32_t k;
    uint32_t rows;

    /// As many rows as `floats` of work buffer hold.
    static constexpr SoftMaxSplit Fitting(uint32_t m, uint32_t k, uint32_t floats, uint32_t floatsPerRow)
    {
        return {m, k, floats / floatsPerRow < m ? floats / floatsPerRow : m};
    }

    constexpr bool HasBasicBlocks() const { return m % 8 == 0 && k % 64 == 0; }

    /// Several pieces have whole groups of rows.
    constexpr SoftMaxSplit InGroupsOf(uint32_t group) const
    {
        return {m, k, rows < m && rows > group ? rows - rows % group : rows};
    }

    /// Equal pieces, each within the 255 repeats of one instruction, where the shape allows.
    constexpr SoftMaxSplit InBasicBlocks() const
    {
        if (rows <= 8 || !HasBasicBlocks()) {
            return *this;
        }
        uint32_t even = rows - rows % 8;
        while (m % even != 0) {
            even -= 8;
        }
        while (even * k >= 256 * 64) {
            even /= 2;
        }
        return {m, k, even};
    }

    /// A row's sum and maximum each fill a block of `perBlock` elements.
    template <class Tiling = SoftMaxTiling>
    constexpr Tiling ToTiling(uint32_t perBlock) const
    {
        const uint32_t pieces = rows == 0 ? 0 : m / rows;
        const uint32_t tail = rows == 0 ? 0 : m % rows;
        // clang-format off
        return {m, k, m * k,
                m, perBlock, m * perBlock,
                rows, k, rows * k,
                rows, perBlock, rows * perBlock,
                pieces, tail, tail * k, tail * perBlock};
        // clang-format on
    }
};

/// The work buffer of SoftmaxFlashV2 on dav-2201, for one row of an ND tensor.
constexpr uint32_t FlashV2FloatsPerRow(uint32_t k, bool isHalf, uint32_t perBlock, bool isBasicBlock)
{
    return 64 + perBlock + (isHalf ? k + (isBasicBlock ? 0 : perBlock) : 0);
}

}  // namespace cubelab::sdk
