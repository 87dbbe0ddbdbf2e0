#pragma once

#include "model/timing/trace.h"

namespace cubelab::profile {

/// Which block of cores wrote each part of an allocation, seen as a matrix with the pitch of its stores.
struct TileMap {
    static constexpr int NOBODY = -1;

    int64_t rows = 0;
    int64_t columns = 0;  // elements
    int width = 0;        // of the picture
    int height = 0;
    std::vector<int> slots;  // row by row
};

TileMap MapTiles(const timing::Trace& trace, int allocation);

}  // namespace cubelab::profile
