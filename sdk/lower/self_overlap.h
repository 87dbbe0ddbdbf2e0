// Whether one instruction writes a byte twice. The card promises no order among the writes of an instruction.
#pragma once

#include <initializer_list>

#include "model/isa/region.h"

namespace cubelab::sdk {

/// For runs on a grid of at most five loops, exactly. A loop that writes the same source to the same place is harmless.
bool OverlapsItself(int64_t runBytes, std::initializer_list<PairedAxis> loops);

}  // namespace cubelab::sdk
