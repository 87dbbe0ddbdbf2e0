// Vector clocks for the streams, the events and the host. All host threads share one clock: how they wait for each
// other cannot be seen.
#pragma once

#include <cstdint>
#include <map>

namespace cubelab::check {

using StreamId = const void*;
/// For each stream, the last tick whose work is known to be done. An event holds one.
using StreamClock = std::map<StreamId, int64_t>;

class StreamClocks {
public:
    /// The tick of new work. A stream keeps its tick until someone has been told of it.
    int64_t Advance(StreamId stream);
    /// All that the stream has been given so far, and has waited for.
    StreamClock Record(StreamId stream);
    /// A null stream is the host, here and below.
    void Wait(StreamId stream, const StreamClock& clock);
    void WaitForAll();
    /// Whether what `stream` is given next comes after that tick of `other`.
    bool Follows(StreamId stream, StreamId other, int64_t tick) const;

private:
    struct Stream {
        int64_t tick = 0;
        bool isRecorded = true;
        StreamClock waitedFor;
    };

    std::map<StreamId, Stream> streams_;
    StreamClock host_;
};

}  // namespace cubelab::check
