// NdToNz and MoveFractals.
#pragma once

#include <algorithm>
#include <cstring>

#include "model/simd/vector/target.h"
#include "model/simd/vector/transpose.h"

CUBELAB_SIMD_BEGIN

/// Copies the whole blocks of `ROWS` rows. Columns of blocks are often a power of two apart, and so compete for one
/// set of the cache: taking rows together finishes each line that is written before it can be evicted.
template <int ROWS>
HWY_INLINE void CopyRows(const NdToNzJob& job, int64_t firstRow)
{
    // Rows are too short for the hardware's prefetcher, and the columns too many.
    const int64_t fromAhead = firstRow + 2 * ROWS <= job.rows ? ROWS * job.fromRowStride : 0;
    const int64_t toAhead = 2 * ROWS * job.toRowStride;
    const std::byte* from = job.from + firstRow * job.fromRowStride;
    std::byte* to = job.to + firstRow * job.toRowStride;
    for (int64_t block = 0; block < job.rowBytes / BLOCK_BYTES; ++block) {
        CUBELAB_UNROLL
        for (int row = 0; row < ROWS; ++row) {
            if (block % 2 == 0) {
                __builtin_prefetch(from + row * job.fromRowStride + fromAhead);
            }
            if (row % 2 == 0) {
                __builtin_prefetch(to + row * job.toRowStride + toAhead, 1);
            }
            std::memcpy(to + row * job.toRowStride, from + row * job.fromRowStride, BLOCK_BYTES);
        }
        from += BLOCK_BYTES;
        to += job.toColumnStride;
    }
}

inline void CopyNdToNz(const NdToNzJob& shared)
{
    const NdToNzJob job = shared;  // a copy, which stores of bytes cannot alias
    constexpr int GROUP = 4;
    int64_t row = 0;
    for (; row + GROUP <= job.rows; row += GROUP) {
        CopyRows<GROUP>(job, row);
    }
    for (; row < job.rows; ++row) {
        CopyRows<1>(job, row);
    }
    const int64_t blocks = job.rowBytes / BLOCK_BYTES;
    const int64_t rest = job.rowBytes % BLOCK_BYTES;
    for (row = 0; row < job.rows && rest > 0; ++row) {
        std::byte* to = job.to + row * job.toRowStride + blocks * job.toColumnStride;
        std::memset(to, 0, BLOCK_BYTES);
        std::memcpy(to, job.from + row * job.fromRowStride + blocks * BLOCK_BYTES, rest);
    }
}

/// Transposes a square of `Cell`s. With a `SPREAD` of 2, the rows that come out go to every second row.
template <class Cell, int SPREAD = 1>
HWY_INLINE void TransposeSquare(std::byte* to, int64_t toPartStride, const std::byte* from, int64_t fromPartStride)
{
    using Tag = BlockTag<Cell>;
    constexpr int PER_BLOCK = BLOCK_BYTES / sizeof(Cell);
    constexpr int SIDE = std::max<int>(PER_BLOCK, FRACTAL_ROWS);
    const auto offset = [](int row, int column, int64_t partStride) {
        return (row / FRACTAL_ROWS + column / PER_BLOCK) * partStride + row % FRACTAL_ROWS * BLOCK_BYTES +
               column % PER_BLOCK * int64_t{sizeof(Cell)};
    };
    CUBELAB_UNROLL
    for (int column = 0; column < SIDE; column += LANE_CELLS<Tag>) {
        CUBELAB_UNROLL
        for (int row = 0; row < SIDE; row += hn::MaxLanes(Tag())) {
            hn::Vec<Tag> columns[LANE_CELLS<Tag>];
            LoadColumns(Tag(), columns, from + offset(row, column, fromPartStride),
                        offset(LANE_CELLS<Tag>, 0, fromPartStride));
            CUBELAB_UNROLL
            for (int i = 0; i < LANE_CELLS<Tag>; ++i) {
                Store(to + offset((column + i) * SPREAD, row, toPartStride), columns[i]);
            }
        }
    }
}

/// Transposes every 2 x 2 of nibbles in place. What remains is to transpose the bytes of the even rows, and of the odd.
inline void TransposeNibbles(std::byte* to, int64_t toPartStride, const std::byte* from, int64_t fromPartStride)
{
    using Tag = BlockTag<uint8_t>;
    const auto low = hn::Set(Tag(), 0x0f);
    alignas(BLOCK_BYTES) std::byte squares[2][2 * FRACTAL_BYTES];
    for (int pair = 0; pair < 2 * FRACTAL_ROWS; ++pair) {
        const std::byte* rows = from + 2 * pair / FRACTAL_ROWS * fromPartStride + 2 * pair % FRACTAL_ROWS * BLOCK_BYTES;
        for (int at = 0; at < BLOCK_BYTES; at += BYTES<Tag>) {
            const auto even = Load(Tag(), rows + at);
            const auto odd = Load(Tag(), rows + BLOCK_BYTES + at);
            Store(squares[0] + pair * BLOCK_BYTES + at, hn::Or(hn::And(low, even), hn::ShiftLeft<4>(odd)));
            Store(squares[1] + pair * BLOCK_BYTES + at, hn::Or(hn::ShiftRight<4>(even), hn::AndNot(low, odd)));
        }
    }
    for (int parity = 0; parity < 2; ++parity) {
        TransposeSquare<uint8_t, 2>(to + parity * BLOCK_BYTES, toPartStride, squares[parity], FRACTAL_BYTES);
    }
}

HWY_INLINE void CopyFractal(std::byte* to, int64_t /*toPartStride*/, const std::byte* from, int64_t /*fromPartStride*/)
{
    CUBELAB_UNROLL
    for (int at = 0; at < FRACTAL_BYTES; at += BYTES<WordTag>) {
        Store(to + at, Load(WordTag(), from + at));
    }
}

template <auto MOVE>
void MoveGrid(const FractalJob& shared)
{
    const FractalJob job = shared;
    for (int64_t outer = 0; outer < job.outer.count; ++outer) {
        std::byte* to = job.to + outer * job.outer.toStride;
        const std::byte* from = job.from + outer * job.outer.fromStride;
        for (int64_t inner = 0; inner < job.inner.count; ++inner) {
            MOVE(to + inner * job.inner.toStride, job.toPartStride, from + inner * job.inner.fromStride,
                 job.fromPartStride);
        }
    }
}

inline void CopyFractals(const FractalJob& job)
{
    switch (job.transposeBits) {
        case 4: MoveGrid<TransposeNibbles>(job); break;
        case 8: MoveGrid<TransposeSquare<uint8_t>>(job); break;
        case 16: MoveGrid<TransposeSquare<uint16_t>>(job); break;
        case 32: MoveGrid<TransposeSquare<uint32_t>>(job); break;
        default: MoveGrid<CopyFractal>(job); break;
    }
}

CUBELAB_SIMD_END
