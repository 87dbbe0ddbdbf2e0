// Prefetches an operand that is a plain matrix, one patch ahead of its packing. The host has few buffers for lines on
// their way from memory, and a prefetch that finds none free stalls the multiplying. So they go a few at a time,
// between the tiles. Patches are small: rows that are a power of two apart evict each other from the cache.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "model/numeric/integer.h"
#include "model/simd/routines.h"

namespace cubelab::simd {

inline constexpr int64_t LINE_BYTES = 64;

/// A size or a place in a matrix as it is stored.
struct RowsAndBytes {
    int64_t rows = 0;
    int64_t bytes = 0;
};

class Lookahead {
public:
    Lookahead() = default;

    /// Covers the matrix in `turns` turns, from its second patch on. The depth changes last.
    Lookahead(const PlainRows& plain, RowsAndBytes matrix, RowsAndBytes patch, int64_t turns)
        : plain_(plain),
          matrix_(matrix),
          patch_(patch),
          rate_(DivideUp(matrix.rows * matrix.bytes * ONE_LINE, LINE_BYTES * turns))
    {
        // The memory of a matrix of fractals runs across its lines.
        if (plain.blockStride != BLOCK_BYTES) {
            plain_.pitch = plain.blockStride;
            plain_.depthIsContiguous = !plain.depthIsContiguous;
            for (RowsAndBytes* extent : {&matrix_, &patch_}) {
                *extent = {DivideUp(extent->bytes, BLOCK_BYTES), extent->rows * BLOCK_BYTES};
            }
        }
        NextPatch();
    }

    [[gnu::always_inline]] void Turn()
    {
        int64_t credit = credit_ + rate_;
        const std::byte* row = row_;
        int64_t at = at_;
        for (; credit >= ONE_LINE; credit -= ONE_LINE) {
            // Where a row is not aligned, the patch before has brought the line of its first byte.
            __builtin_prefetch(row + at + LINE_BYTES - 1, 0, 2);
            at += LINE_BYTES;
            if (at >= left_.bytes) {
                at = 0;
                row += plain_.pitch;
                if (--left_.rows == 0) [[unlikely]] {
                    NextPatch();
                    row = row_;
                }
            }
        }
        credit_ = credit;
        row_ = row;
        at_ = at;
    }

private:
    static constexpr int64_t ONE_LINE = 256;  // of credit

    void NextPatch()
    {
        const auto side = plain_.depthIsContiguous ? &RowsAndBytes::rows : &RowsAndBytes::bytes;
        const auto depth = plain_.depthIsContiguous ? &RowsAndBytes::bytes : &RowsAndBytes::rows;
        corner_.*side += patch_.*side;
        if (corner_.*side >= matrix_.*side) {
            corner_.*side = 0;
            corner_.*depth += patch_.*depth;
        }
        if (corner_.*depth >= matrix_.*depth) {
            rate_ = 0;
            corner_ = {};
        }
        left_ = {std::min(patch_.rows, matrix_.rows - corner_.rows),
                 std::min(patch_.bytes, matrix_.bytes - corner_.bytes)};
        row_ = plain_.origin + corner_.rows * plain_.pitch + corner_.bytes;
    }

    PlainRows plain_;
    RowsAndBytes matrix_;
    RowsAndBytes patch_;
    int64_t rate_ = 0;
    int64_t credit_ = 0;
    RowsAndBytes corner_;
    RowsAndBytes left_;  // the rows of this patch that are to come
    const std::byte* row_ = nullptr;
    int64_t at_ = 0;
};

}  // namespace cubelab::simd
