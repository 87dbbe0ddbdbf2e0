// The work buffers that the SoftMax family asks for on dav-3510, in floats. There they hold all rows at once. The
// host's size functions and the calls' own checks both come here. Not for kernels to include.
#pragma once

#include "model/numeric/integer.h"

namespace cubelab::sdk::high_level {

constexpr int64_t WideFlashV3Floats(int64_t m, int64_t k, bool isUpdate) { return m * (64 + k + (isUpdate ? 8 : 0)); }

constexpr int64_t WideGradientFloats(int64_t m, bool isFront) { return (isFront ? 1 : 2) * RoundUp(m, 64); }

}  // namespace cubelab::sdk::high_level
