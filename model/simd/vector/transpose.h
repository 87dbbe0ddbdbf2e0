// Transposing in registers. Shuffles that stay within 16-byte lanes are the cheap ones, so the loads do the rest.
#pragma once

#include "model/simd/vector/target.h"

CUBELAB_SIMD_BEGIN

/// Elements in a 16-byte lane.
template <class Tag>
inline constexpr int LANE_CELLS = 16 / sizeof(hn::TFromD<Tag>);

/// A vector whose 16-byte lanes lie `stride` apart in memory.
template <class Tag>
HWY_INLINE hn::Vec<Tag> LoadLanes(Tag tag, const std::byte* from, int64_t stride)
{
    if constexpr (BYTES<Tag> == 16) {
        return Load(tag, from);
    } else {
        const hn::Half<Tag> half;
        const auto lower = LoadLanes(half, from, stride);
        return hn::Combine(tag, LoadLanes(half, from + BYTES<Tag> / 32 * stride, stride), lower);
    }
}

/// Takes 16 bytes from each of as many rows as a vector has elements, and gives each column as a vector.
/// Every LANE_CELLS rows, the next row is `laneStride` after the first of them.
template <class Tag>
HWY_INLINE void LoadColumns(Tag tag, hn::Vec<Tag> (&columns)[LANE_CELLS<Tag>], const std::byte* from,
                            int64_t laneStride, int64_t pitch = BLOCK_BYTES)
{
    constexpr int COUNT = LANE_CELLS<Tag>;
    CUBELAB_UNROLL
    for (int i = 0; i < COUNT; ++i) {
        columns[i] = LoadLanes(tag, from + i * pitch, laneStride);
    }
    // Each perfect shuffle rotates the bits of (row, column) by one place.
    CUBELAB_UNROLL
    for (int round = 1; round < COUNT; round *= 2) {
        hn::Vec<Tag> shuffled[COUNT];
        CUBELAB_UNROLL
        for (int i = 0; i < COUNT / 2; ++i) {
            shuffled[2 * i] = hn::InterleaveLower(tag, columns[i], columns[i + COUNT / 2]);
            shuffled[2 * i + 1] = hn::InterleaveUpper(tag, columns[i], columns[i + COUNT / 2]);
        }
        CUBELAB_UNROLL
        for (int i = 0; i < COUNT; ++i) {
            columns[i] = shuffled[i];
        }
    }
}

CUBELAB_SIMD_END
