// Copies between GM, UB and L1.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

}  // namespace cubelab::rules
