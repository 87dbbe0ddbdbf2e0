// A framework's allocator gives each tensor a block of its pool that is larger than the tensor. Bounds are still those
// of the tensor, but an access that stays in the block cannot fault or reach another one.
#pragma once

#include <cstdint>

namespace cubelab {

/// `begin` is the start of an allocation on any device. 0 bytes forget its block, before it is freed.
void SetPooledBlockBytes(uintptr_t begin, int64_t bytes);
/// 0 for an allocation that is in no pool.
int64_t PooledBlockBytes(uintptr_t begin);

}  // namespace cubelab
