// The arithmetic of the vector unit, on packed elements. An element of less than a byte has a byte of its own.
#pragma once

#include <array>
#include <cstddef>

#include "model/isa/vector.h"

namespace cubelab::vector {

inline constexpr int64_t BATCH_LANES = 1024;

/// Null for the scalar.
using Inputs = std::array<const std::byte*, 3>;

/// Of at most BATCH_LANES lanes. `to` may be an input, but may not overlap one otherwise. The caller holds a
/// simd::FloatEnvironment.
void Compute(const isa::Formula& formula, std::byte* to, const Inputs& from, int64_t count);

}  // namespace cubelab::vector
