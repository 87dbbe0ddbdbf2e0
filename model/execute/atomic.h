#pragma once

#include <cstddef>

#include "model/isa/transfer.h"

namespace cubelab {

/// Combines `bytes` of values with those at `to`, safely against other cores that do the same.
void StoreAtomically(std::byte* to, const std::byte* from, int64_t bytes, isa::Atomic atomic);

}  // namespace cubelab
