#pragma once

#include <deque>

#include "model/machine/core.h"
#include "model/machine/cross_flags.h"

namespace cubelab {

/// Says who waits for what, starting from the core that is most likely the cause. At least one core is unfinished.
Finding ExplainDeadlock(const std::deque<Core>& cores, CrossFlags& flags);

}  // namespace cubelab
