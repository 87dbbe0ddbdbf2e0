// Passes over large data use all of the host's threads.
#pragma once

#include <cstdint>
#include <functional>

namespace cubelab::data {

/// Elements that are worth a thread's while.
inline constexpr int64_t PART_ELEMENTS = 1 << 17;

/// As many as the model has.
int HostThreads();

/// Calls `work(first, end)` for consecutive parts of [0, count), each `partSize` long but the last, in any order and on
/// several threads. An exception stops the work and is passed on.
void ParallelFor(int64_t count, int64_t partSize, const std::function<void(int64_t first, int64_t end)>& work);

}  // namespace cubelab::data
