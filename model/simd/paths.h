// Which instruction set runs the functions of simd.h. All give the same bits, so this matters only to tests and
// timings.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cubelab::simd {

/// What a path's loops may be compiled for. Each has those before it, and NEON counts as portable.
enum class Width : uint8_t { Portable, Avx2, Avx512, Avx512Dot };

/// The paths that this host can run, slowest first. Their names are "portable", "avx2", "avx512", "avx512-vnni",
/// "avx512-bf16" (which has VNNI too), "neon" and "neon-dot".
std::vector<std::string_view> Paths();

/// The path in use: at first the one that CUBELAB_SIMD names, or else the fastest.
std::string_view CurrentPath();
Width CurrentWidth();

/// Changes the path for all threads. False, with no change, when `name` is not among Paths().
bool SelectPath(std::string_view name);

}  // namespace cubelab::simd
