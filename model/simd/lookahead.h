// On the card, MTE2 fetches the next tile while the cube multiplies. Here the two take turns, so a copy from global
// memory would wait for the host's DRAM with nothing else to do. Instead NdToNz guesses which tile comes next, and
// Multiply prefetches it a few lines at a time. A prefetch cannot fault, so a wrong guess costs only bandwidth.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cubelab::simd {

class Lookahead {
public:
    struct Tile {
        uintptr_t begin = 0;
        int64_t rows = 0;
        int64_t rowBytes = 0;
        int64_t pitch = 0;
    };

    /// The calling host thread's: it is that thread's cache that gets filled.
    static Lookahead& OfThread();

    /// `tile` is being copied. If it adjoins a recent tile, the next is expected to adjoin it on the far side.
    void Observe(const Tile& tile);

    /// The rows that are expected and not yet prefetched.
    std::span<const Tile> Expected() const { return std::span(expected_).first(expectedCount_); }

    /// A small unit of arithmetic is about to be done. Prefetches its share of the expected rows, on the assumption
    /// that as many units lie between two copies as last time.
    void Step()
    {
        ++steps_;
        credit_ += expectedLines_;
        if (credit_ > 0) {
            FetchRows();
        }
    }

private:
    static constexpr int64_t LINE_BYTES = 64;
    static constexpr int STREAMS = 4;  // A, B, and two more such as scales

    enum class Heading : uint8_t { Unknown, Right, Down };

    struct Stream {
        Tile last;
        Heading heading = Heading::Unknown;
        uint64_t seen = 0;  // when
    };

    Stream& Follow(const Tile& tile);
    void FetchRows();

    std::array<Stream, STREAMS> streams_;
    uint64_t clock_ = 0;

    std::array<Tile, STREAMS> expected_;
    int expectedCount_ = 0;
    int64_t expectedLines_ = 0;

    int64_t steps_ = 0;  // since the last copy
    int64_t stepsLastTime_ = 0;
    int64_t credit_ = 0;  // lines that are due, times stepsLastTime_
};

}  // namespace cubelab::simd
