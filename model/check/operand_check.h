#pragma once

#include "model/check/step.h"

namespace cubelab::check {

/// The rules that an instruction can break by itself: the bounds of its tensors, alignment, and documented ranges.
void CheckOperands(const Step& step);

}  // namespace cubelab::check
