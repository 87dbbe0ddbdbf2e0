// The order in which the tiles of C are numbered. Cores take successive numbers, so the tiles of one round should lie
// close together: they then share rows of A and columns of B through L2.
#pragma once

#include "tiling/arithmetic.h"
#include "tiling/gemm_config.h"

namespace Blaze::Tiling {

/// A place in the grid of tiles, or the grid's size.
struct Cell {
    int64_t row = 0;
    int64_t column = 0;
};

/// Walks bands of `width` rows column by column, every other band backwards. With `widenLast`, the rows that are left
/// over join the last band instead of forming a thin one.
BLAZE_HOST_DEVICE constexpr Cell WalkBands(int64_t index, Cell grid, int64_t width, bool widenLast)
{
    const int64_t bands = widenLast ? Larger(grid.row / width, 1) : DivideUp(grid.row, width);
    const int64_t band = Smaller(index / (width * grid.column), bands - 1);
    const int64_t rows = band == bands - 1 ? grid.row - band * width : width;
    const int64_t inBand = index - band * width * grid.column;
    const int64_t column = inBand / rows;
    return {band * width + inBand % rows, band % 2 == 0 ? column : grid.column - 1 - column};
}

BLAZE_HOST_DEVICE constexpr int64_t BandWidth(const Schedule& schedule, int64_t cores)
{
    if (schedule.order != TileOrder::SlidingWindow) {
        return schedule.order == TileOrder::Swizzle ? schedule.swizzleOffset : 1;
    }
    int64_t side = 1;
    while ((side + 1) * (side + 1) <= cores) {
        ++side;
    }
    return side;
}

/// The tile with the number `index`. Each tile of the grid has exactly one number.
BLAZE_HOST_DEVICE constexpr Cell TileAt(int64_t index, Cell grid, const Schedule& schedule, int64_t cores)
{
    Cell corner;
    Cell block = {schedule.l2Rows == 0 ? grid.row : schedule.l2Rows,
                  schedule.l2Columns == 0 ? grid.column : schedule.l2Columns};
    corner.row = index / (block.row * grid.column) * block.row;
    index -= corner.row * grid.column;
    block.row = Smaller(block.row, grid.row - corner.row);
    corner.column = index / (block.row * block.column) * block.column;
    index -= corner.column * block.row;
    block.column = Smaller(block.column, grid.column - corner.column);

    const int64_t width = BandWidth(schedule, cores);
    const bool widenLast = schedule.order == TileOrder::SlidingWindow;
    if (schedule.swizzleDirection == 0) {
        const Cell cell = WalkBands(index, block, width, widenLast);
        return {corner.row + cell.row, corner.column + cell.column};
    }
    const Cell turned = WalkBands(index, {block.column, block.row}, width, widenLast);
    return {corner.row + turned.column, corner.column + turned.row};
}

}  // namespace Blaze::Tiling
