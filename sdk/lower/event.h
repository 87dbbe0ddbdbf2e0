// Not for kernels to include.
#pragma once

#include "sdk/lower/call.h"
#include "sdk/lower/sync.h"

namespace cubelab::sdk {

// An event that names a pipe which this core lacks is dropped (observed).
void IssueSet(const Call& call, Event event, int32_t id);
void IssueWait(const Call& call, Event event, int32_t id);

}  // namespace cubelab::sdk
