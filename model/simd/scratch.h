#pragma once

#include <cstddef>
#include <cstdint>

namespace cubelab::simd {

/// At least `bytes` bytes that belong to the calling host thread, aligned to a cache line. They are valid until the
/// next call, and hold nothing from the last. All of a thread's cores share them, so they stay in its cache.
std::byte* Scratch(int64_t bytes);

}  // namespace cubelab::simd
