// What an instruction set provides. Each has a file of its own, and dispatch.cc chooses among them.
#pragma once

#include <cstdint>

#include "model/simd/simd.h"

namespace cubelab::simd {

inline constexpr int64_t BLOCK_BYTES = 32;  // a row of an input fractal
inline constexpr int64_t FRACTAL_ROWS = 16;
inline constexpr int64_t FRACTAL_BYTES = FRACTAL_ROWS * BLOCK_BYTES;
inline constexpr int64_t SUM_ROW_BYTES = FRACTAL_ROWS * 4;  // a row of a fractal of C

using MultiplyRoutine = void (*)(const MultiplyJob&);

/// The routines that compute are called with IEEE's default floating-point environment.
struct Routines {
    void (*ndToNz)(const NdToNzJob&);
    void (*moveFractals)(const FractalJob&);
    void (*drain)(const DrainJob&);
    MultiplyRoutine multiplyFp32;
    MultiplyRoutine multiplyFp16;
    MultiplyRoutine multiplyBf16;
    MultiplyRoutine multiplyInt8;
    MultiplyRoutine multiplyInt4;
};

Routines PortableRoutines();

}  // namespace cubelab::simd
