// A region in a normal form, in which two can be compared exactly without visiting their runs.
#pragma once

#include "model/isa/region.h"

namespace cubelab::check {

struct ByteExtent {
    int64_t begin = 0;
    int64_t end = 0;
    int64_t runBytes = 0;
    int depth = 0;                  // the axes in use
    std::array<Axis, 4> axes = {};  // positive strides, rising; one more than a region has, for Repeated

    static ByteExtent Dense(int64_t begin, int64_t bytes) { return {begin, begin + bytes, bytes}; }

    /// Addresses count from `base`.
    static ByteExtent Of(const Region& region, int64_t base = 0)
    {
        ByteExtent extent = Dense(region.start.address - base, region.runBytes);
        for (const Axis& axis : region.axes) {
            if (axis.count > 1) {
                extent.Repeat(axis);
            }
        }
        return extent;
    }

    /// Adds copies of itself along `axis`.
    void Repeat(Axis axis);
    void Shift(int64_t bytes)
    {
        begin += bytes;
        end += bytes;
    }

    bool HasShapeOf(const ByteExtent& other) const
    {
        const auto same = [](Axis a, Axis b) { return a.count == b.count && a.stride == b.stride; };
        return runBytes == other.runBytes && depth == other.depth &&
               std::equal(axes.begin(), axes.begin() + depth, other.axes.begin(), same);
    }
    bool operator==(const ByteExtent& other) const { return begin == other.begin && HasShapeOf(other); }

    /// May miss a cover that is neither dense nor equal.
    bool Covers(const ByteExtent& other) const
    {
        return depth == 0 ? begin <= other.begin && other.end <= end : *this == other;
    }

    /// Calls `visit(begin, end)` for each run.
    template <class Visit>
    void ForEachRun(Visit visit) const
    {
        if (depth == 0) {
            return visit(begin, end);
        }
        std::array<int64_t, 4> index = {};
        for (int64_t at = begin;;) {
            for (int64_t run = 0; run < axes[0].count; ++run) {
                visit(at + run * axes[0].stride, at + run * axes[0].stride + runBytes);
            }
            int axis = 1;
            for (; axis < depth && ++index[axis] == axes[axis].count; index[axis++] = 0) {
                at -= (axes[axis].count - 1) * axes[axis].stride;
            }
            if (axis == depth) {
                return;
            }
            at += axes[axis].stride;
        }
    }
};

/// Rounds towards minus infinity; `divisor` is positive.
constexpr int64_t DivideDown(int64_t value, int64_t divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }

bool RunsOverlap(const ByteExtent& a, const ByteExtent& b);

inline bool Overlap(const ByteExtent& a, const ByteExtent& b)
{
    return a.begin < b.end && b.begin < a.end && (a.depth + b.depth == 0 || RunsOverlap(a, b));
}

/// From the first byte that both have to the end of the last. They overlap.
ByteExtent CommonSpan(const ByteExtent& a, const ByteExtent& b);

}  // namespace cubelab::check
