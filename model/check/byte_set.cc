#include "model/check/byte_set.h"

#include <bit>
#include <span>

namespace cubelab::check {
namespace {

constexpr uint64_t ALL_BITS = ~uint64_t{0};

/// Calls `visit(byte, mask)` for each word that has bits of [begin, end).
template <class Visit>
void ForEachWord(uint64_t begin, uint64_t end, Visit visit)
{
    for (uint64_t stop = 0; begin < end; begin = stop) {
        stop = std::min(end, (begin | 63) + 1);
        visit(begin, ALL_BITS >> (64 - (stop - begin)) << begin % 64);
    }
}

}  // namespace

/// `onPart` gets bytes within one granule, and `onWhole` a range of granules.
template <class OnPart, class OnWhole>
void ByteSet::Split(const ByteExtent& extent, OnPart onPart, OnWhole onWhole)
{
    extent.ForEachRun([&](uint64_t begin, uint64_t end) {
        const uint64_t first = (begin + GRANULE - 1) / GRANULE;
        const uint64_t stop = end / GRANULE;
        if (begin % GRANULE != 0) {
            onPart(begin, std::min(end, first * GRANULE));
        }
        if (first < stop) {
            onWhole(first, stop);
        }
        if (end % GRANULE != 0 && first <= stop) {
            onPart(stop * GRANULE, end);
        }
    });
}

uint64_t ByteSet::WordAt(uint64_t byte) const
{
    const Fill fill = fills_[byte / GRANULE];
    return fill == Fill::Some ? words_[byte / WORD] : static_cast<uint64_t>(fill);
}

bool ByteSet::IsUniform(const ByteExtent& extent, Fill fill) const
{
    uint64_t differences = 0;
    Split(
        extent,
        [&](uint64_t begin, uint64_t end) {
            if (fills_[begin / GRANULE] != fill) {
                ForEachWord(begin, end, [&](uint64_t byte, uint64_t mask) {
                    differences |= (WordAt(byte) ^ static_cast<uint64_t>(fill)) & mask;
                });
            }
        },
        [&](uint64_t first, uint64_t stop) {
            uint8_t others = 0;
            for (const Fill each : std::span(fills_).subspan(first, stop - first)) {
                others |= static_cast<uint8_t>(each) ^ static_cast<uint8_t>(fill);
            }
            differences |= others;
        });
    return differences == 0;
}

void ByteSet::Set(const ByteExtent& extent, Fill fill)
{
    Split(
        extent, [&](uint64_t begin, uint64_t end) { SetPart(begin, end, fill); },
        [fill, fills = fills_.data()](uint64_t first, uint64_t stop) {
            // Most runs are one fractal, which is not worth a call.
            fills[first] = fill;
            std::fill(fills + first + 1, fills + stop, fill);
        });
}

void ByteSet::SetPart(uint64_t begin, uint64_t end, Fill fill)
{
    Fill& granule = fills_[begin / GRANULE];
    if (granule == fill || begin == end) {
        return;
    }
    const std::span<uint64_t, GRANULE / WORD> words(&words_[begin / GRANULE * (GRANULE / WORD)], GRANULE / WORD);
    if (granule != Fill::Some) {
        std::ranges::fill(words, static_cast<uint64_t>(granule));
    }
    const auto bits = static_cast<uint64_t>(fill);
    ForEachWord(begin, end, [&](uint64_t byte, uint64_t mask) {
        words_[byte / WORD] = (words_[byte / WORD] & ~mask) | (bits & mask);
    });
    granule = std::ranges::all_of(words, [&](uint64_t word) { return word == bits; }) ? fill : Fill::Some;
}

int64_t ByteSet::Next(int64_t from, int64_t end, bool isIn) const
{
    const Fill skipped = isIn ? Fill::None : Fill::All;
    while (from < end) {
        if (fills_[from / GRANULE] == skipped) {
            from = RoundUp(from + 1, GRANULE);
        } else if (const uint64_t rest = (WordAt(from) ^ static_cast<uint64_t>(skipped)) >> from % WORD; rest != 0) {
            return std::min(end, from + std::countr_zero(rest));
        } else {
            from = RoundUp(from + 1, WORD);
        }
    }
    return end;
}

}  // namespace cubelab::check
