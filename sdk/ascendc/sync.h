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

// The older names.

template <pipe_t PIPE, uint8_t MODE = 2>
CUBELAB_API void NotifyEvent(uint16_t id)
{
    cubelab::sdk::cross::Set("NotifyEvent", MODE, PIPE, id);
}

template <pipe_t PIPE = PIPE_S, uint8_t MODE = 0>
CUBELAB_API void WaitEvent(uint16_t id)
{
    cubelab::sdk::cross::Wait("WaitEvent", MODE, PIPE, id);
}

/// The flags of SyncAll.
inline constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;
inline constexpr uint16_t SYNC_MODE_SHIFT_VALUE = 4, SYNC_FLAG_SHIFT_VALUE = 8;
#if CUBELAB_3510
inline constexpr uint16_t SYNC_FLAG_ID_MAX = 16;
#endif

/// The word that the raw cross-core signal takes.
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t id)
{
    return 1 | (mode % 4) << SYNC_MODE_SHIFT_VALUE | (id % 16) << SYNC_FLAG_SHIFT_VALUE;
}

template <bool VECTORS_ONLY = true, const SyncAllConfig& CONFIG = DEFAULT_SYNC_ALL_CONFIG>
CUBELAB_API void SyncAll()
{
    cubelab::sdk::cross::SyncAll(VECTORS_ONLY, CUBELAB_VALUE_OF(CONFIG));
}

/// The first `cores` vector cores, or all, meet through `workspace`: 32 bytes for each, zero at first.
template <bool VECTORS_ONLY = true>
CUBELAB_API void SyncAll(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t cores = 0)
{
    cubelab::sdk::vector::SyncThroughMemory(workspace.Operand(), scratch.Operand(), cores, VECTORS_ONLY);
}

/// A signal from one vector core to another through `workspace`: 32 bytes for each core and event, zero at first.
template <bool VECTORS_ONLY = true>
CUBELAB_API void IBSet(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t block,
                       int32_t event)
{
    cubelab::sdk::vector::PassToken(workspace.Operand(), scratch.Operand(), block, event, true);
}

template <bool VECTORS_ONLY = true>
CUBELAB_API void IBWait(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t block,
                        int32_t event)
{
    cubelab::sdk::vector::PassToken(workspace.Operand(), scratch.Operand(), block, event, false);
}

// Vector cores take turns in the order of their indices. `workspace` has 32 bytes for each, and `scratch` 32 more.

CUBELAB_API void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& workspace,
                                               const LocalTensor<int32_t>& scratch)
{
    cubelab::sdk::vector::StartTurns(workspace.Operand(), scratch.Operand());
}

CUBELAB_API void WaitPreBlock(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch)
{
    cubelab::sdk::vector::AwaitTurn(workspace.Operand(), scratch.Operand());
}

CUBELAB_API void NotifyNextBlock(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch)
{
    cubelab::sdk::vector::EndTurn(workspace.Operand(), scratch.Operand());
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

/// One group of vector cores waits for another, round after round. The workspace is zero at first.
template <PipeMode MODE>
class GroupBarrier {
    static_assert(MODE == PipeMode::MTE3_MODE, "GroupBarrier has only PipeMode::MTE3_MODE");

public:
    CUBELAB_API GroupBarrier(GM_ADDR workspace, uint32_t arriving, uint32_t waiting)
        : group_{workspace, arriving, waiting}
    {
    }

    CUBELAB_API void Arrive(uint32_t index) { cubelab::sdk::vector::ArriveAtGroup(group_, index); }
    CUBELAB_API void Wait(uint32_t index) { cubelab::sdk::vector::AwaitGroup(group_, index); }
    CUBELAB_API uint64_t GetWorkspaceLen() const { return group_.Lines() * cubelab::sdk::BarrierGroup::LINE_BYTES; }

private:
    cubelab::sdk::BarrierGroup group_;
};

// These let the kernels within a SuperKernel overlap. Between launches they do nothing on the card either.

template <pipe_t VECTOR_PIPE = PIPE_MTE3, pipe_t CUBE_PIPE = PIPE_FIX, bool FORCE = false>
CUBELAB_API void SetNextTaskStart()
{
}

template <bool FORCE = false>
CUBELAB_API void WaitPreTaskEnd()
{
}

/// The model's cores signal each other directly, and need no address for it.
CUBELAB_API void SetSyncBaseAddr(uint64_t /*address*/) {}

}  // namespace AscendC
