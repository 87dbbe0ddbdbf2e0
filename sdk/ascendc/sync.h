// Ordering between the pipes of a core, and between cores.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/sync.h"

namespace AscendC {

template <HardEvent EVENT>
CUBELAB_API void SetFlag(int32_t id)
{
    using Known = cubelab::sdk::KnownEvent<EVENT>;
    cubelab::sdk::SetFlag("SetFlag", {Known::FROM, Known::TO}, id);
}

template <HardEvent EVENT>
CUBELAB_API void WaitFlag(int32_t id)
{
    using Known = cubelab::sdk::KnownEvent<EVENT>;
    cubelab::sdk::WaitFlag("WaitFlag", {Known::FROM, Known::TO}, id);
}

template <pipe_t PIPE>
CUBELAB_API void PipeBarrier()
{
    cubelab::sdk::Barrier("PipeBarrier", PIPE);
}

template <pipe_t FROM, pipe_t TO>
class TQueSync {
public:
    CUBELAB_API void SetFlag(TEventID id)
    {
        cubelab::sdk::SetFlag("SetFlag", {cubelab::sdk::PipeOf(FROM), cubelab::sdk::PipeOf(TO)}, id);
    }
    CUBELAB_API void WaitFlag(TEventID id)
    {
        cubelab::sdk::WaitFlag("WaitFlag", {cubelab::sdk::PipeOf(FROM), cubelab::sdk::PipeOf(TO)}, id);
    }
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

template <uint8_t MODE, pipe_t PIPE>
CUBELAB_API void CrossCoreSetFlag(uint16_t id)
{
    cubelab::sdk::cross::Set("CrossCoreSetFlag", MODE, PIPE, id);
}

template <uint8_t MODE = 0, pipe_t PIPE = PIPE_S>
CUBELAB_API void CrossCoreWaitFlag(uint16_t id)
{
    cubelab::sdk::cross::Wait("CrossCoreWaitFlag", MODE, PIPE, id);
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
