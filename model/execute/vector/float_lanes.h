#pragma once

#include "model/execute/vector/compute.h"

namespace cubelab::vector {

/// `Compute`, where the numbers are floats.
void ComputeFloats(const isa::Formula& formula, std::byte* to, const Inputs& from, int64_t count);

}  // namespace cubelab::vector
