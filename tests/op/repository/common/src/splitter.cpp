#include <algorithm>

#include "shared_tiling.h"

namespace team {

Splitter::Splitter(int64_t tile) : tile_(tile) {}

Splitter::~Splitter() = default;

uint32_t Splitter::Blocks(int64_t count) const
{
    return std::clamp<int64_t>((count + tile_ - 1) / tile_, LEAST_BLOCKS, MOST_BLOCKS);
}

}  // namespace team
