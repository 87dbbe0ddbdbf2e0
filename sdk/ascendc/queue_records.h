// What the TPipe's lowerings share with those of its pools. Not for kernels to include.
#pragma once

#include <span>

#include "sdk/ascendc/queue_state.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {

QueueBuffer FreshBuffer(const Queue& queue, uint32_t address, uint32_t bytes);
/// Empties the queue, and gives it records that are not the TPipe's.
void GiveRecords(const Call& call, Queue& queue, QueueBuffer* records, int32_t count);
/// Waits for the last readers of those that are free.
void SettleFree(const Call& call, Pool& pool, std::span<QueueBuffer> buffers);

}  // namespace cubelab::sdk
