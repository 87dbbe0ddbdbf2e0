#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "model/check/byte_extent.h"
#include "model/numeric/integer.h"

namespace cubelab::check {

/// Some of the bytes of a memory. It starts empty. Kernels mostly move whole fractals, so only a granule that is partly
/// in the set has a bit for each byte.
class ByteSet {
public:
    explicit ByteSet(int64_t bytes)
        : fills_(bytes / GRANULE + 1),
          words_(std::make_unique_for_overwrite<uint64_t[]>(fills_.size() * GRANULE / WORD))
    {
    }

    bool HasAll(const ByteExtent& extent) const { return IsUniform(extent, Fill::All); }
    bool HasAny(const ByteExtent& extent) const { return !IsUniform(extent, Fill::None); }

    void Add(const ByteExtent& extent) { Set(extent, Fill::All); }
    void Remove(const ByteExtent& extent) { Set(extent, Fill::None); }
    void Clear() { std::ranges::fill(fills_, Fill::None); }

    /// The first byte of [from, end) that is in the set, or that is not; `end` when there is none.
    int64_t Next(int64_t from, int64_t end, bool isIn) const;

    /// Calls `visit(begin, end)` for each run of `extent` that is not in the set.
    template <class Visit>
    void ForEachGap(const ByteExtent& extent, Visit visit) const
    {
        extent.ForEachRun([&](int64_t begin, int64_t end) {
            while ((begin = Next(begin, end, false)) < end) {
                const int64_t stop = Next(begin, end, true);
                visit(std::exchange(begin, stop), stop);
            }
        });
    }

private:
    static constexpr uint64_t GRANULE = 512;
    static constexpr uint64_t WORD = 64;

    /// How much of a granule is in the set. `Some` is never all or none of it; the others extend to a word's bits.
    enum class Fill : int8_t { None = 0, Some = 1, All = -1 };

    template <class OnPart, class OnWhole>
    static void Split(const ByteExtent& extent, OnPart onPart, OnWhole onWhole);
    bool IsUniform(const ByteExtent& extent, Fill fill) const;
    void Set(const ByteExtent& extent, Fill fill);
    void SetPart(uint64_t begin, uint64_t end, Fill fill);
    uint64_t WordAt(uint64_t byte) const;

    std::vector<Fill> fills_;
    std::unique_ptr<uint64_t[]> words_;  // untouched, and so free, until a fill is `Some`
};

}  // namespace cubelab::check
