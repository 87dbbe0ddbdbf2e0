// Ordering between the pipes of a core, and between cores.
#pragma once

#include "sdk/kernel/tensor.h"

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

CUBELAB_LOWERING void SetFlag(Event event, int32_t id);
CUBELAB_LOWERING void WaitFlag(Event event, int32_t id);
CUBELAB_LOWERING void Barrier(pipe_t pipe);
CUBELAB_LOWERING void Lock(Pipe pipe, int32_t id);
CUBELAB_LOWERING void Unlock(Pipe pipe, int32_t id);

namespace cross {
CUBELAB_LOWERING void Set(int mode, pipe_t pipe, int32_t id);
CUBELAB_LOWERING void Wait(int mode, pipe_t pipe, int32_t id);
CUBELAB_LOWERING void SyncAll(bool vectorsOnly, AscendC::SyncAllConfig config);
}  // namespace cross

namespace vector {
CUBELAB_LOWERING void SyncThroughMemory(const Operand& workspace, int32_t cores);
CUBELAB_LOWERING void PassToken(const Operand& workspace, int32_t block, int32_t event, bool gives);
}  // namespace vector

}  // namespace cubelab::sdk

CUBELAB_API void pipe_barrier(pipe_t pipe) { cubelab::sdk::Barrier(pipe); }

CUBELAB_API void set_flag(pipe_t from, pipe_t to, int32_t id)
{
    cubelab::sdk::SetFlag({cubelab::sdk::PipeOf(from), cubelab::sdk::PipeOf(to)}, id);
}

CUBELAB_API void wait_flag(pipe_t from, pipe_t to, int32_t id)
{
    cubelab::sdk::WaitFlag({cubelab::sdk::PipeOf(from), cubelab::sdk::PipeOf(to)}, id);
}

namespace AscendC {

template <HardEvent EVENT>
CUBELAB_API void SetFlag(int32_t id)
{
    using Known = cubelab::sdk::KnownEvent<EVENT>;
    cubelab::sdk::SetFlag({Known::FROM, Known::TO}, id);
}

template <HardEvent EVENT>
CUBELAB_API void WaitFlag(int32_t id)
{
    using Known = cubelab::sdk::KnownEvent<EVENT>;
    cubelab::sdk::WaitFlag({Known::FROM, Known::TO}, id);
}

template <pipe_t PIPE>
CUBELAB_API void PipeBarrier()
{
    cubelab::sdk::Barrier(PIPE);
}

template <pipe_t FROM, pipe_t TO>
class TQueSync {
public:
    CUBELAB_API void SetFlag(TEventID id) { set_flag(FROM, TO, id); }
    CUBELAB_API void WaitFlag(TEventID id) { wait_flag(FROM, TO, id); }
};

class Mutex {
public:
    template <pipe_t PIPE>
    CUBELAB_API static void Lock(MutexID id)
    {
        cubelab::sdk::Lock(cubelab::sdk::PipeOf(PIPE), id);
    }

    template <pipe_t PIPE>
    CUBELAB_API static void Unlock(MutexID id)
    {
        cubelab::sdk::Unlock(cubelab::sdk::PipeOf(PIPE), id);
    }
};

CUBELAB_LOWERING MutexID AllocMutexID();
CUBELAB_LOWERING void ReleaseMutexID(MutexID id);

template <uint8_t MODE, pipe_t PIPE>
CUBELAB_API void CrossCoreSetFlag(uint16_t id)
{
    cubelab::sdk::cross::Set(MODE, PIPE, id);
}

template <uint8_t MODE = 0, pipe_t PIPE = PIPE_S>
CUBELAB_API void CrossCoreWaitFlag(uint16_t id)
{
    cubelab::sdk::cross::Wait(MODE, PIPE, id);
}

template <bool VECTORS_ONLY = true, const SyncAllConfig& CONFIG = DEFAULT_SYNC_ALL_CONFIG>
CUBELAB_API void SyncAll()
{
    cubelab::sdk::cross::SyncAll(VECTORS_ONLY, CONFIG);
}

/// The first `cores` vector cores, or all, meet through `workspace`: 32 bytes for each, zero at first.
template <bool VECTORS_ONLY = true>
CUBELAB_API void SyncAll(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& /*scratch*/,
                         int32_t cores = 0)
{
    static_assert(VECTORS_ONLY, "SyncAll through a workspace is for vector cores only");
    cubelab::sdk::vector::SyncThroughMemory(workspace.Operand(), cores);
}

/// A signal from one vector core to another through `workspace`: 32 bytes for each core and event, zero at first.
template <bool VECTORS_ONLY = true>
CUBELAB_API void IBSet(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& /*scratch*/, int32_t block,
                       int32_t event)
{
    cubelab::sdk::vector::PassToken(workspace.Operand(), block, event, true);
}

template <bool VECTORS_ONLY = true>
CUBELAB_API void IBWait(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& /*scratch*/, int32_t block,
                        int32_t event)
{
    cubelab::sdk::vector::PassToken(workspace.Operand(), block, event, false);
}

/// The model's cores signal each other directly, and need no address for it.
CUBELAB_API void SetSyncBaseAddr(uint64_t /*address*/) {}

}  // namespace AscendC
