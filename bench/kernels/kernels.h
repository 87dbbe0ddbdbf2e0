// The launches that are timed. cubelab-c++ compiles them with no option but the architecture, so that they get what a
// user's kernel gets. Each function prepares a launch on all cores; the result starts it, waits, and throws if it
// failed.
#pragma once

#include <cstdint>
#include <functional>

#include "model/numeric/dtype.h"

namespace cubelab {
struct Chip;
}

namespace cubelab::bench {

using Work = std::function<void()>;

/// C[M, N] = A[M, K] * B[K, N], all row-major.
struct Operands {
    const Chip* chip;
    DType input;
    uint8_t* a;
    uint8_t* b;
    uint8_t* c;
    uint32_t m;
    uint32_t n;
    uint32_t k;
    uint8_t* scalesOfA = nullptr;  // of the MX formats: [M][K / 64][2]
    uint8_t* scalesOfB = nullptr;  // [K / 64][N][2]
};

// For dav-2201.
Work EmptyKernel();
/// The kernel of examples/basic_matmul_kernel.h.
Work ExampleMatmul(const Operands& operands);
/// With tiles of `side` x `side`, or those that the library chooses.
Work BlazeMatmul(const Operands& operands, uint32_t side = 0);
/// In fp16.
Work BlazeMatmulWithGelu(const Operands& operands);

/// For dav-3510: fp16, or e4m3 or e2m1 with their scales, to fp16.
Work BlazeMatmulOn3510(const Operands& operands);

}  // namespace cubelab::bench
