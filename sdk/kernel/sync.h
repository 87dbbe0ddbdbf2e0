// Ordering between the pipes of a core, and between cores.
#pragma once

#include "sdk/kernel/tensor.h"

namespace cubelab::sdk {

/// PIPE_ALL becomes the scalar pipe, which holds back all the others.
constexpr Pipe PipeOf(pipe_t pipe)
{
    return pipe == PIPE_FIX ? Pipe::FIX : pipe == PIPE_ALL ? Pipe::S : static_cast<Pipe>(pipe);
}

constexpr uint8_t EventCode(Pipe from, Pipe to) { return static_cast<int>(from) * PIPE_COUNT + static_cast<int>(to); }

}  // namespace cubelab::sdk

namespace AscendC {

#define CUBELAB_EVENT(from, to) from##_##to = cubelab::sdk::EventCode(cubelab::Pipe::from, cubelab::Pipe::to)
#define CUBELAB_EVENTS(a, b) CUBELAB_EVENT(a, b), CUBELAB_EVENT(b, a)

/// Named for the pipe that sets it and the pipe that waits.
enum class HardEvent : uint8_t {
    CUBELAB_EVENTS(MTE2, MTE1),
    CUBELAB_EVENTS(MTE1, M),
    CUBELAB_EVENTS(MTE2, M),
    CUBELAB_EVENTS(M, FIX),
    CUBELAB_EVENTS(MTE2, FIX),
    CUBELAB_EVENTS(MTE1, FIX),
    CUBELAB_EVENTS(MTE3, FIX),
    CUBELAB_EVENTS(MTE2, V),
    CUBELAB_EVENTS(MTE3, V),
    CUBELAB_EVENTS(MTE1, V),
    CUBELAB_EVENTS(M, V),
    CUBELAB_EVENTS(FIX, V),
    CUBELAB_EVENTS(MTE2, MTE3),
    CUBELAB_EVENTS(MTE1, MTE3),
    CUBELAB_EVENTS(S, V),
    CUBELAB_EVENTS(S, M),
    CUBELAB_EVENTS(S, MTE1),
    CUBELAB_EVENTS(S, MTE2),
    CUBELAB_EVENTS(S, MTE3),
    CUBELAB_EVENTS(S, FIX),
    CUBELAB_EVENT(V, V),
    CUBELAB_EVENT(FIX, FIX),
    MAX = cubelab::PIPE_COUNT * cubelab::PIPE_COUNT,
};

#undef CUBELAB_EVENTS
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

CUBELAB_LOWERING void SetFlag(AscendC::HardEvent event, int32_t id);
CUBELAB_LOWERING void WaitFlag(AscendC::HardEvent event, int32_t id);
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

namespace AscendC {

template <HardEvent EVENT>
CUBELAB_API void SetFlag(int32_t id)
{
    cubelab::sdk::SetFlag(EVENT, id);
}

template <HardEvent EVENT>
CUBELAB_API void WaitFlag(int32_t id)
{
    cubelab::sdk::WaitFlag(EVENT, id);
}

template <pipe_t PIPE>
CUBELAB_API void PipeBarrier()
{
    cubelab::sdk::Barrier(PIPE);
}

template <pipe_t FROM, pipe_t TO>
class TQueSync {
public:
    CUBELAB_API void SetFlag(TEventID id) { AscendC::SetFlag<EVENT>(id); }
    CUBELAB_API void WaitFlag(TEventID id) { AscendC::WaitFlag<EVENT>(id); }

private:
    static constexpr HardEvent EVENT{cubelab::sdk::EventCode(cubelab::sdk::PipeOf(FROM), cubelab::sdk::PipeOf(TO))};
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

CUBELAB_API void pipe_barrier(pipe_t pipe) { cubelab::sdk::Barrier(pipe); }

CUBELAB_API void set_flag(pipe_t from, pipe_t to, int32_t id)
{
    using namespace cubelab::sdk;
    SetFlag(AscendC::HardEvent{EventCode(PipeOf(from), PipeOf(to))}, id);
}

CUBELAB_API void wait_flag(pipe_t from, pipe_t to, int32_t id)
{
    using namespace cubelab::sdk;
    WaitFlag(AscendC::HardEvent{EventCode(PipeOf(from), PipeOf(to))}, id);
}
