#pragma once

#include <cstddef>
#include <span>

namespace cubelab {

/// The stack of the core that this thread is running. Most of a kernel's traced accesses are to it, and need no more
/// than this. Read it only in a function that cannot move to another thread first.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local std::span<std::byte> runningStack;

}  // namespace cubelab
