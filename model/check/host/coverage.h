// The bytes of one memory that some work touches. Most kernels touch a few blocks, which are kept as they are. Beyond
// that they go into a ByteSet, so the size is bounded by that of the memory.
#pragma once

#include <optional>
#include <span>

#include "model/check/byte_set.h"

namespace cubelab::check {

/// Grows `whole` by `part`, if the two make one extent.
bool Absorb(ByteExtent& whole, const ByteExtent& part);

class Coverage {
public:
    explicit Coverage(int64_t memoryBytes) : memoryBytes_(memoryBytes) {}

    /// Extents start in the memory, and may run on past its end.
    void Add(const ByteExtent& extent);
    bool Overlaps(const ByteExtent& extent) const;
    /// The latest part of what was added.
    std::span<const ByteExtent> RecentPieces() const { return pieces_; }

private:
    template <class Visit>
    void ForEachPartInside(const ByteExtent& extent, Visit visit) const;

    int64_t memoryBytes_;
    std::vector<ByteExtent> pieces_;
    std::optional<ByteSet> rest_;
};

}  // namespace cubelab::check
