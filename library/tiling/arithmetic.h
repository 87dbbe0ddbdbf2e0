// Integer helpers for code that runs both on the host and on the cores.
#pragma once

#include <cstdint>

#ifdef __CCE__
#define BLAZE_HOST_DEVICE __host__ __aicore__ inline
#else
#define BLAZE_HOST_DEVICE inline
#endif

namespace Blaze::Tiling {

BLAZE_HOST_DEVICE constexpr int64_t DivideUp(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }
BLAZE_HOST_DEVICE constexpr int64_t RoundUp(int64_t value, int64_t unit) { return DivideUp(value, unit) * unit; }
BLAZE_HOST_DEVICE constexpr bool IsMultiple(int64_t value, int64_t unit) { return value > 0 && value % unit == 0; }
BLAZE_HOST_DEVICE constexpr int64_t Smaller(int64_t a, int64_t b) { return a < b ? a : b; }
BLAZE_HOST_DEVICE constexpr int64_t Larger(int64_t a, int64_t b) { return a < b ? b : a; }

}  // namespace Blaze::Tiling
