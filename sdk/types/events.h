// The pipes and the events between them.
#pragma once

#include "sdk/types/front.h"

namespace cubelab::sdk {

/// PIPE_ALL becomes the scalar pipe, which holds back all the others.
constexpr Pipe PipeOf(pipe_t pipe)
{
    return pipe == PIPE_FIX ? Pipe::FIX : pipe == PIPE_ALL ? Pipe::S : static_cast<Pipe>(pipe);
}

}  // namespace cubelab::sdk

// clang-format off
#define CUBELAB_EVENTS(EVENT)                                                                                          \
    EVENT(MTE2, MTE1) EVENT(MTE1, MTE2) EVENT(MTE1, M) EVENT(M, MTE1) EVENT(MTE2, V) EVENT(V, MTE2) EVENT(MTE3, V)     \
    EVENT(V, MTE3) EVENT(M, V) EVENT(V, M) EVENT(V, V) EVENT(MTE3, MTE1) EVENT(MTE1, MTE3) EVENT(MTE1, V)              \
    EVENT(MTE2, M) EVENT(M, MTE2) EVENT(V, MTE1) EVENT(M, FIX) EVENT(FIX, M) EVENT(MTE3, MTE2) EVENT(MTE2, MTE3)       \
    EVENT(S, V) EVENT(V, S) EVENT(S, MTE2) EVENT(MTE2, S) EVENT(S, MTE3) EVENT(MTE3, S) EVENT(MTE2, FIX)               \
    EVENT(FIX, MTE2) EVENT(FIX, S) EVENT(M, S) EVENT(FIX, MTE3) EVENT(MTE1, FIX) EVENT(FIX, MTE1) EVENT(FIX, FIX)
// clang-format on

namespace AscendC {

/// Named for the pipe that sets it and the pipe that waits.
#define CUBELAB_EVENT(from, to) from##_##to,
enum class HardEvent : uint8_t { CUBELAB_EVENTS(CUBELAB_EVENT) MAX };
#undef CUBELAB_EVENT

using TEventID = int8_t;
using MutexID = uint8_t;

struct SyncAllConfig {
    pipe_t triggerPipe;
    pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

}  // namespace AscendC

namespace cubelab::sdk {

/// Any two pipes. HardEvent names only some.
struct Event {
    Pipe from;
    Pipe to;

    constexpr int Index() const { return static_cast<int>(from) * PIPE_COUNT + static_cast<int>(to); }
};

constexpr Event EventOf(AscendC::HardEvent event)
{
    switch (event) {
#define CUBELAB_EVENT(from, to) \
    case AscendC::HardEvent::from##_##to: return {Pipe::from, Pipe::to};
        CUBELAB_EVENTS(CUBELAB_EVENT)
#undef CUBELAB_EVENT
        default: return {Pipe::S, Pipe::S};
    }
}
#undef CUBELAB_EVENTS

template <AscendC::HardEvent EVENT>
struct KnownEvent {
    static_assert(EVENT < AscendC::HardEvent::MAX, "this is no HardEvent");
    static constexpr Pipe FROM = EventOf(EVENT).from;
    static constexpr Pipe TO = EventOf(EVENT).to;
};

}  // namespace cubelab::sdk
