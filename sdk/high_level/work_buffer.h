// The UB in which a high-level call keeps what it has made so far.
#pragma once

#include "sdk/ascendc/tensor.h"

namespace cubelab::sdk::high_level {

struct WorkBuffer {
    /// A call that is given none takes what its TPipe has not handed out.
    WorkBuffer() = default;
    CUBELAB_API WorkBuffer(const AscendC::LocalTensor<uint8_t>& tensor)
        : start(tensor.Operand()), bytes(tensor.GetSize()), isGiven(true)
    {
    }

    Operand start;
    int64_t bytes = 0;
    bool isGiven = false;
};

}  // namespace cubelab::sdk::high_level
