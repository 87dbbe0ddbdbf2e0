// Ordering between the pipes of a core, and between cores.
#pragma once

#include "sdk/types/events.h"

namespace cubelab::sdk {

CUBELAB_LOWERING void SetFlag(const char* api, Event event, int32_t id);
CUBELAB_LOWERING void WaitFlag(const char* api, Event event, int32_t id);
CUBELAB_LOWERING void Barrier(const char* api, pipe_t pipe);
CUBELAB_LOWERING void Lock(Pipe pipe, int32_t id);
CUBELAB_LOWERING void Unlock(Pipe pipe, int32_t id);

namespace cross {
CUBELAB_CROSS_LOWERING void Set(const char* api, int mode, pipe_t pipe, int32_t id);
CUBELAB_CROSS_LOWERING void Wait(const char* api, int mode, pipe_t pipe, int32_t id);
CUBELAB_CROSS_LOWERING void SyncAll(bool vectorsOnly, AscendC::SyncAllConfig config);
}  // namespace cross

/// One core's view of a GroupBarrier. Each index has a line of the workspace, with the counts of arrivals and of waits.
struct BarrierGroup {
    static constexpr int64_t LINE_BYTES = 512;

    uint8_t* workspace;
    uint32_t arriving;
    uint32_t waiting;
    uint32_t rounds = 0;  // that this core has entered
    bool hasArrived = false;

    constexpr uint32_t Lines() const { return arriving > waiting ? arriving : waiting; }
};

namespace vector {
CUBELAB_VECTOR_LOWERING void ArriveAtGroup(BarrierGroup& group, uint32_t index);
CUBELAB_VECTOR_LOWERING void AwaitGroup(BarrierGroup& group, uint32_t index);
CUBELAB_VECTOR_LOWERING void StartTurns(const Operand& workspace, const Operand& scratch);
CUBELAB_VECTOR_LOWERING void AwaitTurn(const Operand& workspace, const Operand& scratch);
CUBELAB_VECTOR_LOWERING void EndTurn(const Operand& workspace, const Operand& scratch);
CUBELAB_VECTOR_LOWERING void SyncThroughMemory(const Operand& workspace, const Operand& scratch, int32_t cores,
                                               bool vectorsOnly);
CUBELAB_VECTOR_LOWERING void PassToken(const Operand& workspace, const Operand& scratch, int32_t block, int32_t event,
                                       bool gives);
}  // namespace vector

}  // namespace cubelab::sdk

namespace AscendC {

CUBELAB_LOWERING MutexID AllocMutexID();
CUBELAB_LOWERING void ReleaseMutexID(MutexID id);

}  // namespace AscendC
