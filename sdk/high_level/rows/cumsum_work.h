// The work buffer of CumSum, for the kernel's side and the host's.
#pragma once

#include "model/numeric/integer.h"

namespace cubelab::sdk::high_level {

/// Along the last axis, CumSum transposes a multiple of this many rows at a time.
inline constexpr int64_t CUMSUM_ROWS = 16;

/// For that many rows at once. Halves are summed as floats.
constexpr int64_t CumSumWorkBytes(int64_t rows, int64_t columns, int64_t elementBytes, bool isLastAxis)
{
    const bool isHalf = elementBytes == 2;
    if (isLastAxis) {
        return RoundUp(rows, CUMSUM_ROWS) * columns * (isHalf ? 3 : 2) * elementBytes;
    }
    return isHalf ? rows * columns * 4 : 0;
}

}  // namespace cubelab::sdk::high_level
