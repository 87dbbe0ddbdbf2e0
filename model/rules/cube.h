// Loads into L0, Mmad and Fixpipe, and the Tensor API.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

}  // namespace cubelab::rules
