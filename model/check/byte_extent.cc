#include "model/check/byte_extent.h"

#include <ranges>
#include <utility>

namespace cubelab::check {
namespace {

/// The inner `depth` axes of an extent, moved to `begin`.
struct Part {
    const ByteExtent* whole;
    int depth;
    int64_t begin;
    int64_t span;

    Axis Outer() const { return depth > 0 ? whole->axes[depth - 1] : Axis{}; }
    Part Inner(int64_t index) const
    {
        return {whole, depth - 1, begin + index * Outer().stride, span - (Outer().count - 1) * Outer().stride};
    }
};

bool PartsOverlap(Part a, Part b)
{
    if (a.depth + b.depth == 0) {
        return a.begin < b.begin + b.span && b.begin < a.begin + a.span;
    }
    if (a.Outer().stride < b.Outer().stride) {
        std::swap(a, b);
    }
    const Axis axis = a.Outer();
    int64_t lowest = 0;
    // With equal strides only the difference of the two indices matters.
    if (b.Outer().stride == axis.stride) {
        lowest = 1 - b.Outer().count;
        b = b.Inner(0);
    }
    const int64_t first = std::max(lowest, DivideDown(b.begin - a.begin - a.Inner(0).span, axis.stride) + 1);
    const int64_t last = std::min(axis.count - 1, DivideDown(b.begin + b.span - 1 - a.begin, axis.stride));
    for (int64_t index = first; index <= last; ++index) {
        if (PartsOverlap(a.Inner(index), b)) {
            return true;
        }
    }
    return false;
}

}  // namespace

void ByteExtent::Repeat(Axis axis)
{
    const int64_t reach = (axis.count - 1) * axis.stride;
    (reach < 0 ? begin : end) += reach;
    axis.stride = std::abs(axis.stride);
    if (reach == 0) {
        return;
    }
    int place = depth++;
    for (; place > 0 && axes[place - 1].stride > axis.stride; --place) {
        axes[place] = axes[place - 1];
    }
    axes[place] = axis;

    const int given = std::exchange(depth, 0);
    for (int index = 0; index < given; ++index) {
        const Axis next = axes[index];
        if (depth == 0 && next.stride <= runBytes) {
            runBytes += (next.count - 1) * next.stride;
        } else if (depth > 0 && next.stride == axes[depth - 1].count * axes[depth - 1].stride) {
            axes[depth - 1].count *= next.count;
        } else {
            axes[depth++] = next;
        }
    }
}

bool RunsOverlap(const ByteExtent& a, const ByteExtent& b)
{
    return PartsOverlap({&a, a.depth, a.begin, a.end - a.begin}, {&b, b.depth, b.begin, b.end - b.begin});
}

ByteExtent CommonSpan(const ByteExtent& a, const ByteExtent& b)
{
    int64_t first = INT64_MAX;
    int64_t last = INT64_MIN;
    a.ForEachRun([&](int64_t begin, int64_t end) {
        // The number of bytes that can be cut from one end of the run without reaching `b`.
        const auto clear = [&](bool fromBegin) {
            const auto cuts = std::views::iota(int64_t{1}, end - begin);
            const auto misses = [&](int64_t cut) {
                return !Overlap(ByteExtent::Dense(fromBegin ? begin : end - cut, cut), b);
            };
            return std::ranges::partition_point(cuts, misses) - cuts.begin();
        };
        if (Overlap(ByteExtent::Dense(begin, end - begin), b)) {
            first = std::min<int64_t>(first, begin + clear(true));
            last = std::max<int64_t>(last, end - clear(false));
        }
    });
    return ByteExtent::Dense(first, last - first);
}

}  // namespace cubelab::check
