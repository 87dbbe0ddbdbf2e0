#pragma once

#include <atomic>
#include <cstdint>

namespace cubelab {

/// The bytes of the largest GM allocation that any device of this process has had. No right offset is larger.
inline std::atomic<int64_t> largestAllocationBytes = 0;

}  // namespace cubelab
