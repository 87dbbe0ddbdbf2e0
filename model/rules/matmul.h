// The high-level Matmul and its tiling.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

}  // namespace cubelab::rules
