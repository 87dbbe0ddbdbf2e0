#pragma once

#include <cstdint>

namespace cubelab {

inline constexpr int64_t KIB = 1024;
inline constexpr int64_t MIB = 1024 * KIB;
inline constexpr int64_t GIB = 1024 * MIB;

constexpr int64_t DivideUp(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr int64_t RoundUp(int64_t value, int64_t multiple) { return DivideUp(value, multiple) * multiple; }

}  // namespace cubelab
