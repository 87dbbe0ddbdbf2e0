// Vector calls on registers.
#pragma once

#include "model/rules/rule.h"

namespace cubelab::rules {

}  // namespace cubelab::rules
