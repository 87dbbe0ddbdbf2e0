// The work buffers of the reductions, in bytes. The host's size functions and the calls' own checks both come here. Not
// for kernels to include.
#pragma once

#include <algorithm>
#include <bit>

#include "model/numeric/integer.h"
#include "sdk/high_level/rows/reduce.h"

namespace cubelab::sdk::high_level {

/// A reduction first folds an axis to the largest power of two below its length.
constexpr int64_t FirstFold(int64_t length) { return length <= 1 ? 1 : std::bit_floor<uint64_t>(length - 1); }

struct AxisShape {
    int64_t rows;
    int64_t columns;
    DType type;
    bool isLastAxis;
};

constexpr int64_t AxisWorkBytes(AxisReduction reduction, const AxisShape& shape, bool reusesSource)
{
    using enum AxisReduction;
    const auto [rows, columns, type, isLastAxis] = shape;
    // The vendor's sizes count any other type as one byte.
    const int64_t elementBytes = type == DType::Fp32 || type == DType::Int32 ? 4 : type == DType::Fp16 ? 2 : 1;
    const bool adds = reduction == ReduceSum || reduction == ReduceMean;
    const int64_t rowBytes = columns * (adds ? 4 : elementBytes);
    if (!isLastAxis) {
        return reusesSource ? 0 : FirstFold(rows) * RoundUp(rowBytes, BLOCK_BYTES);
    }
    // Bytes are compared as halves.
    if ((reduction == ReduceAny || reduction == ReduceAll) && elementBytes == 1) {
        return 2 * RoundUp(columns, BLOCK_BYTES) + rows * BLOCK_BYTES;
    }
    if (reusesSource) {
        return reduction == ReduceProd ? 256 : 0;
    }
    const int64_t folded = FirstFold(rows > 1 ? columns : columns + 1);
    if (reduction == ReduceProd) {
        return 4 * std::max<int64_t>(folded, 8) + rows * BLOCK_BYTES + 256;
    }
    if (adds) {
        return rowBytes <= 256 ? 0 : rows * folded * 4;
    }
    return rowBytes <= BLOCK_BYTES ? 0 : rows * (rowBytes < 256 ? BLOCK_BYTES : 256);
}

constexpr int64_t SumWorkBytes(int64_t columns, int64_t elementBytes)
{
    return RoundUp(DivideUp(columns * elementBytes, 256) * elementBytes, BLOCK_BYTES);
}

constexpr int64_t MeanWorkBytes(int64_t columns, int64_t elementBytes, int64_t sumBytes)
{
    const int64_t widened = sumBytes > elementBytes ? RoundUp(columns, BLOCK_BYTES / elementBytes) * sumBytes : 0;
    return RoundUp(DivideUp(columns * sumBytes, 256), BLOCK_BYTES) + widened;
}

constexpr int64_t XorSumWorkBytes(int64_t count, bool reusesSource)
{
    return (reusesSource ? 2 : 3) * std::max<int64_t>(2 * count, 256);
}

}  // namespace cubelab::sdk::high_level
