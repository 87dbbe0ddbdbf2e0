#include "model/check/host/stream_clocks.h"

#include <algorithm>
#include <utility>

namespace cubelab::check {
namespace {

bool Has(const StreamClock& clock, StreamId stream, int64_t tick)
{
    const auto known = clock.find(stream);
    return tick <= (known == clock.end() ? 0 : known->second);
}

}  // namespace

int64_t StreamClocks::Advance(StreamId stream)
{
    Stream& state = streams_[stream];
    return state.tick += std::exchange(state.isRecorded, false) ? 1 : 0;
}

StreamClock StreamClocks::Record(StreamId stream)
{
    Stream& state = streams_[stream];
    state.isRecorded = true;
    std::erase_if(state.waitedFor, [&](const auto& entry) { return Has(host_, entry.first, entry.second); });
    StreamClock clock = state.waitedFor;
    clock[stream] = state.tick;
    return clock;
}

void StreamClocks::Wait(StreamId stream, const StreamClock& clock)
{
    StreamClock& own = stream == nullptr ? host_ : streams_[stream].waitedFor;
    for (const auto& [other, tick] : clock) {
        own[other] = std::max(own[other], tick);
    }
}

void StreamClocks::WaitForAll()
{
    for (auto& [stream, state] : streams_) {
        state = {.tick = host_[stream] = state.tick, .isRecorded = true, .waitedFor = {}};
    }
}

bool StreamClocks::Follows(StreamId stream, StreamId other, int64_t tick) const
{
    const auto state = streams_.find(stream);
    return stream == other || Has(host_, other, tick) ||
           (state != streams_.end() && Has(state->second.waitedFor, other, tick));
}

}  // namespace cubelab::check
