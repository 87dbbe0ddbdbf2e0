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

namespace vector {
CUBELAB_VECTOR_LOWERING void SyncThroughMemory(const Operand& workspace, int32_t cores);
CUBELAB_VECTOR_LOWERING void PassToken(const Operand& workspace, int32_t block, int32_t event, bool gives);
}  // namespace vector

}  // namespace cubelab::sdk

namespace AscendC {

CUBELAB_LOWERING MutexID AllocMutexID();
CUBELAB_LOWERING void ReleaseMutexID(MutexID id);

}  // namespace AscendC
