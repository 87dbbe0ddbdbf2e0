#include "model/simd/lookahead.h"

#include <algorithm>
#include <utility>

#include "model/numeric/integer.h"

namespace cubelab::simd {

Lookahead& Lookahead::OfThread()
{
    thread_local Lookahead lookahead;
    return lookahead;
}

Lookahead::Stream& Lookahead::Follow(const Tile& tile)
{
    for (Stream& stream : streams_) {
        const Tile& last = stream.last;
        const bool isRight = tile.begin == last.begin + last.rowBytes;
        if (tile.pitch == last.pitch && (isRight || tile.begin == last.begin + last.rows * last.pitch)) {
            stream.heading = isRight ? Heading::Right : Heading::Down;
            return stream;
        }
    }
    // A new run of tiles probably goes the way that the latest of its shape went.
    const Stream* like = nullptr;
    for (const Stream& stream : streams_) {
        const Tile& last = stream.last;
        if (tile.pitch == last.pitch && tile.rows == last.rows && tile.rowBytes == last.rowBytes &&
            (like == nullptr || stream.seen > like->seen)) {
            like = &stream;
        }
    }
    Stream& oldest = *std::ranges::min_element(streams_, {}, &Stream::seen);
    oldest.heading = like == nullptr ? Heading::Unknown : like->heading;
    return oldest;
}

void Lookahead::Observe(const Tile& tile)
{
    if (steps_ > 0) {
        stepsLastTime_ = std::exchange(steps_, 0);
        expectedCount_ = 0;
        expectedLines_ = 0;
        credit_ = 0;
    }
    Stream& stream = Follow(tile);
    stream.last = tile;
    stream.seen = ++clock_;
    if (stream.heading == Heading::Unknown || expectedCount_ == STREAMS || stepsLastTime_ == 0) {
        return;
    }
    Tile& next = expected_[expectedCount_++] = tile;
    next.begin += stream.heading == Heading::Right ? tile.rowBytes : tile.rows * tile.pitch;
    const bool isAligned = (next.begin | next.pitch) % LINE_BYTES == 0;
    expectedLines_ += tile.rows * (DivideUp(tile.rowBytes, LINE_BYTES) + (isAligned ? 0 : 1));
}

void Lookahead::FetchRows()
{
    for (int i = 0; i < expectedCount_; ++i) {
        for (Tile& tile = expected_[i]; tile.rows > 0; --tile.rows, tile.begin += tile.pitch) {
            if (credit_ <= 0) {
                return;
            }
            int64_t lines = 0;
            const uintptr_t end = tile.begin + tile.rowBytes;
            for (uintptr_t line = tile.begin / LINE_BYTES * LINE_BYTES; line < end; line += LINE_BYTES, ++lines) {
                __builtin_prefetch(reinterpret_cast<const void*>(line), 0, 2);
            }
            credit_ -= lines * stepsLastTime_;
        }
    }
    credit_ = expectedLines_ = 0;
}

}  // namespace cubelab::simd
