#pragma once

#include <cstdint>

#include "model/numeric/dtype.h"

namespace cubelab::bench {

/// Launches the kernel of examples/basic_matmul_kernel.h on all cube cores and waits for it. False when it failed.
bool LaunchMatmul(DType input, void* a, void* b, void* c, uint32_t m, uint32_t n, uint32_t k);

}  // namespace cubelab::bench
