#pragma once

#include <cstdint>

namespace cubelab {

/// Where a value between two numbers goes. `Odd` takes the neighbour whose code is odd.
enum class Rounding : uint8_t { NearestEven, Down, Up, NearestAway, TowardZero, Odd };

}  // namespace cubelab
