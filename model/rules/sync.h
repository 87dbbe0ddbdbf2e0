// Flags, barriers, mutexes and signals between cores.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

}  // namespace cubelab::rules
