// TPipe, queues, buffers and tensors, and the system's calls.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

}  // namespace cubelab::rules
