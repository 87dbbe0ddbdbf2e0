#pragma once

#include "model/execute/execute.h"
#include "model/simd/simd.h"

namespace cubelab {

/// Storage for operands outside the chip's buffers.
struct alignas(64) Fractal {
    Fractal() {}  // NOLINT(modernize-use-equals-default): that would zero the bytes

    std::byte bytes[FRACTAL_BYTES];
};

simd::MultiplyJob JobOf(const isa::Mmad& mmad, const MemoryView& memory);

}  // namespace cubelab
