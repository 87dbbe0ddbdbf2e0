#include "model/check/host/coverage.h"

namespace cubelab::check {
namespace {

constexpr size_t MAX_PIECES = 32;

}  // namespace

bool Absorb(ByteExtent& whole, const ByteExtent& part)
{
    if (whole.Covers(part)) {
        return true;
    }
    if (whole.depth != part.depth || whole.depth > 1) {
        return false;
    }
    if (whole.depth == 0) {
        if (part.begin > whole.end || whole.begin > part.end) {
            return false;
        }
        const int64_t begin = std::min(whole.begin, part.begin);
        whole = ByteExtent::Dense(begin, std::max(whole.end, part.end) - begin);
        return true;
    }
    // Two tiles of one matrix: side by side, or one below the other.
    const Axis rows = whole.axes[0];
    const bool isBeside = part.axes[0].count == rows.count && part.begin == whole.begin + whole.runBytes;
    const bool isBelow = part.runBytes == whole.runBytes && part.begin == whole.begin + rows.count * rows.stride;
    if (part.axes[0].stride != rows.stride || (!isBeside && !isBelow)) {
        return false;
    }
    whole = ByteExtent::Dense(whole.begin, whole.runBytes + (isBeside ? part.runBytes : 0));
    whole.Repeat({rows.count + (isBeside ? 0 : part.axes[0].count), rows.stride});
    return true;
}

template <class Visit>
void Coverage::ForEachPartInside(const ByteExtent& extent, Visit visit) const
{
    if (extent.end <= memoryBytes_) {
        return visit(extent);
    }
    extent.ForEachRun([&](int64_t begin, int64_t end) {
        if (begin < memoryBytes_) {
            visit(ByteExtent::Dense(begin, std::min(end, memoryBytes_) - begin));
        }
    });
}

void Coverage::Add(const ByteExtent& extent)
{
    ForEachPartInside(extent, [&](const ByteExtent& part) {
        // Once the pieces have overflowed they are scattered, and a search would seldom pay.
        const auto end = rest_ ? pieces_.rbegin() + 1 : pieces_.rend();
        if (std::any_of(pieces_.rbegin(), end, [&](ByteExtent& piece) { return Absorb(piece, part); })) {
            return;
        }
        if (pieces_.size() == MAX_PIECES) {
            ByteSet& rest = rest_ ? *rest_ : rest_.emplace(memoryBytes_);
            std::ranges::for_each(pieces_, [&](const ByteExtent& piece) { rest.Add(piece); });
            pieces_.clear();
        }
        pieces_.push_back(part);
    });
}

bool Coverage::Overlaps(const ByteExtent& extent) const
{
    bool overlaps = false;
    ForEachPartInside(extent, [&](const ByteExtent& part) {
        overlaps = overlaps || (rest_ && rest_->HasAny(part)) ||
                   std::ranges::any_of(pieces_, [&](const ByteExtent& piece) { return Overlap(piece, part); });
    });
    return overlaps;
}

}  // namespace cubelab::check
