// The compiler's built-in variable for the block, and its instruction cache hint.
#pragma once

#include "sdk/lower/system.h"

namespace cubelab::sdk {

/// It is read anew at each use.
struct BlockIndex {
    CUBELAB_API operator int64_t() const { return CoreIndex("block_idx") / SubBlockCount("block_idx"); }
};

}  // namespace cubelab::sdk

/// The same on a cube core and on its vector cores.
inline constexpr cubelab::sdk::BlockIndex block_idx = {};

/// The model has no instruction cache.
CUBELAB_API void icache_preload(int64_t /*length*/) {}
