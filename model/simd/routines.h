// What an instruction set provides. Each has a file of its own, and dispatch.cc chooses among them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/simd/paths.h"
#include "model/simd/simd.h"

namespace cubelab::simd {

inline constexpr int64_t BLOCK_BYTES = 32;  // a row of an input fractal
inline constexpr int64_t FRACTAL_ROWS = 16;
inline constexpr int64_t FRACTAL_BYTES = FRACTAL_ROWS * BLOCK_BYTES;
inline constexpr int64_t SUM_ROW_BYTES = FRACTAL_ROWS * 4;  // a row of a fractal of C

using MultiplyRoutine = void (*)(const MultiplyJob&);

/// The routines that compute are called with IEEE's default floating-point environment, and Multiply with
/// m and n above 0, and integer sums that cannot saturate.
struct Routines {
    void (*ndToNz)(const NdToNzJob&);
    void (*moveFractals)(const FractalJob&);
    void (*drain)(const DrainJob&);
    void (*widen)(const WidenJob&);
    MultiplyRoutine multiplyFp32;
    MultiplyRoutine multiplyFp16;
    MultiplyRoutine multiplyBf16;
    MultiplyRoutine multiplyInt8;
    MultiplyRoutine multiplyInt4;
};

struct Path {
    std::string_view name;
    Routines routines;
    Width width = Width::Portable;
};

/// What the host can run, slowest first.
std::vector<Path> DetectPaths();

Routines PortableRoutines();

// Call these only on a host that has the instructions. An extension replaces some routines of its base.
#if defined(__x86_64__)
Routines Avx2Routines();
Routines Avx512Routines();
Routines WithAvx512Vnni(Routines base);
Routines WithAvx512Bf16(Routines base);
#elif defined(__aarch64__)
Routines NeonRoutines();
Routines WithNeonDot(Routines base);
#endif

}  // namespace cubelab::simd
