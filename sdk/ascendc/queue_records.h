// What the lowerings of the TPipe, its queues and its pools share. Not for kernels to include.
#pragma once

#include <span>

#include "sdk/ascendc/queue_state.h"
#include "sdk/lower/ledger.h"

namespace cubelab::sdk {

AscendC::TPipe& PipeOfCore(const Call& call);
/// Hands out `count` buffers of `bytes` each, and returns the address of the first.
int32_t HandOut(const Call& call, Pool& pool, Space space, int32_t count, int64_t bytes);
/// Reports the buffer that is one too many for the TPipe.
void ExpectRecords(const Call& call, const Pool& pool, int32_t count);

/// Negative when all are in use, which has then been reported.
int8_t TakeQueueEventId(const Call& call, Pool& pool, Event event);

QueueBuffer FreshBuffer(const Queue& queue, uint32_t address, uint32_t bytes);
/// Empties the queue, and gives it records that are not the TPipe's.
void GiveRecords(const Call& call, Queue& queue, QueueBuffer* records, int32_t count);
/// Waits for the last readers of those that are free.
void SettleFree(const Call& call, Pool& pool, std::span<QueueBuffer> buffers);

}  // namespace cubelab::sdk
