#pragma once

#include "bench/problem.h"

namespace cubelab::bench {

/// Converts to or from fp32, with SIMD and on as many threads as the model has.
void Convert(const Matrix& from, const Matrix& to);

}  // namespace cubelab::bench
