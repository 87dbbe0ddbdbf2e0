#pragma once

#include <bit>
#include <cstring>

#include "model/check/extent.h"
#include "model/host/mapping.h"

namespace cubelab::check {

/// A bit for each byte of a memory. It starts empty, and costs memory only where it is used.
class ByteSet {
public:
    static constexpr int64_t WORD = 64;

    explicit ByteSet(int64_t bytes) : mapping_(Mapping::Required((bytes / WORD + 1) * sizeof(uint64_t))) {}

    uint64_t Word(int64_t index) const { return Words()[index]; }
    bool Has(int64_t byte) const { return ((Word(byte / WORD) >> (byte % WORD)) & 1) != 0; }

    /// Calls `visit(index, mask)` for the words that hold these bytes.
    template <class Visit>
    static void ForEachWord(const Extent& extent, Visit visit)
    {
        extent.ForEachRun([&](uint64_t begin, uint64_t end) {
            uint64_t index = begin / WORD;
            const uint64_t stop = end / WORD;
            const uint64_t head = ~uint64_t{0} << (begin % WORD);
            const uint64_t tail = ~(~uint64_t{0} << (end % WORD));
            if (index == stop) {
                return visit(index, head & tail);
            }
            if (begin % WORD != 0) {
                visit(index++, head);
            }
            for (; index < stop; ++index) {
                visit(index, ~uint64_t{0});
            }
            if (tail != 0) {
                visit(stop, tail);
            }
        });
    }

    bool HasAll(const Extent& extent) const
    {
        uint64_t missing = 0;
        ForEachWord(extent, [&, words = Words()](uint64_t index, uint64_t mask) { missing |= ~words[index] & mask; });
        return missing == 0;
    }

    bool HasAny(const Extent& extent) const
    {
        uint64_t present = 0;
        ForEachWord(extent, [&, words = Words()](uint64_t index, uint64_t mask) { present |= words[index] & mask; });
        return present != 0;
    }

    void Add(const Extent& extent)
    {
        usedEnd_ = std::max(usedEnd_, extent.end);
        ForEachWord(extent, [words = Words()](uint64_t index, uint64_t mask) { words[index] |= mask; });
    }

    void Remove(const Extent& extent)
    {
        ForEachWord(extent, [words = Words()](uint64_t index, uint64_t mask) { words[index] &= ~mask; });
    }

    /// Removes those bytes of `extent` that `other` has.
    void Remove(const Extent& extent, const ByteSet& other)
    {
        ForEachWord(extent, [words = Words(), others = other.Words()](uint64_t index, uint64_t mask) {
            words[index] &= ~(others[index] & mask);
        });
    }

    void Clear() { std::memset(Words(), 0, DivideUp(std::exchange(usedEnd_, 0), WORD) * sizeof(uint64_t)); }

    /// The first byte of [from, end) that is in the set, or that is not; `end` when there is none.
    int64_t Next(int64_t from, int64_t end, bool isIn) const
    {
        for (; from < end; from = RoundUp(from + 1, WORD)) {
            if (const uint64_t rest = (isIn ? Word(from / WORD) : ~Word(from / WORD)) >> (from % WORD); rest != 0) {
                return std::min(end, from + std::countr_zero(rest));
            }
        }
        return end;
    }

    /// Calls `visit(begin, end)` for each run of `extent` that is not in the set.
    template <class Visit>
    void ForEachGap(const Extent& extent, Visit visit) const
    {
        extent.ForEachRun([&](int64_t begin, int64_t end) {
            while ((begin = Next(begin, end, false)) < end) {
                const int64_t stop = Next(begin, end, true);
                visit(std::exchange(begin, stop), stop);
            }
        });
    }

private:
    uint64_t* Words() const { return reinterpret_cast<uint64_t*>(mapping_.Begin()); }

    Mapping mapping_;
    int64_t usedEnd_ = 0;
};

}  // namespace cubelab::check
