// Divides a problem into work and gives each core its share. The kernel's schedulers and the host's questions about
// load both come here.
//
// Tiles are dealt to the cores in rounds. Tiles whose depth is cut leave partial sums, each in a slot of its own, and
// the slots of one tile are consecutive.
#pragma once

#include "tiling/gemm_problem.h"
#include "tiling/tile_order.h"

namespace Blaze::Tiling {

inline constexpr int64_t NO_SLOT = -1;

/// C[row, column] of size m x n, over k elements of K from `depth` on.
struct Work {
    int64_t batch = 0;
    int64_t row = 0;
    int64_t column = 0;
    int64_t depth = 0;
    int64_t m = 0;
    int64_t n = 0;
    int64_t k = 0;
    int64_t slot = NO_SLOT;  // where the partial sum goes, if this is not the whole depth
};

/// A tile that is the sum of `parts` slots, from tile.slot on.
struct SplitTile {
    Work tile;
    int64_t parts = 0;
};

class WorkDivision {
public:
    BLAZE_HOST_DEVICE WorkDivision(const GemmProblem& problem, TileShape tile, const Schedule& schedule, int64_t cores)
        : m_(problem.m),
          n_(problem.n),
          k_(problem.k),
          batch_(problem.batch),
          tile_(tile),
          unit_(Alignment(problem)),
          schedule_(schedule),
          cores_(cores),
          grid_{DivideUp(m_, tile.m), DivideUp(n_, tile.n)},
          steps_(DivideUp(k_, tile.k)),
          wholeTiles_(Tiles())
    {
        const int64_t lastRound = Tiles() % cores;
        if (schedule.order == TileOrder::Rectangles) {
            ChooseRectangles();
        } else if (schedule.splitK > 1 && steps_ > 1) {
            wholeTiles_ = 0;
            slices_ = Smaller(schedule.splitK, steps_);
        } else if (schedule.streamK && steps_ > 1 && lastRound != 0) {
            wholeTiles_ -= lastRound;
            share_ = DivideUp(lastRound * steps_, cores);
        } else if (lastRound != 0) {
            ChoosePieces(lastRound);
        }
    }

    /// Of C, in all batches, before any is cut.
    BLAZE_HOST_DEVICE int64_t Tiles() const { return batch_ * grid_.row * grid_.column; }

    /// Sets `work` to what `core` does in its turn number `turn`. False when the core has finished. The work is empty
    /// (m or n is 0) where cutting a small tile left nothing for this core.
    BLAZE_HOST_DEVICE bool At(int64_t core, int64_t turn, Work& work) const
    {
        if (schedule_.order == TileOrder::Rectangles) {
            return InRectangle(core, turn, work);
        }
        const int64_t index = turn * cores_ + core;
        if (index < wholeTiles_) {
            work = Tile(index);
            return true;
        }
        if (share_ != 0) {
            return InStream(core, turn - wholeTiles_ / cores_, work);
        }
        const int64_t parts = slices_ * pieces_.row * pieces_.column;
        const int64_t tile = wholeTiles_ + (index - wholeTiles_) / parts;
        const int64_t part = (index - wholeTiles_) % parts;
        if (tile >= Tiles()) {
            return false;
        }
        work = Tile(tile);
        if (slices_ > 1) {
            CutDepth(work, part * steps_ / slices_, (part + 1) * steps_ / slices_, index);
        } else {
            Cut(work.row, work.m, unit_.m, part % pieces_.row, pieces_.row);
            Cut(work.column, work.n, unit_.n, part / pieces_.row, pieces_.column);
        }
        return true;
    }

    BLAZE_HOST_DEVICE int64_t SplitTiles() const { return slices_ > 1 || share_ != 0 ? Tiles() - wholeTiles_ : 0; }

    BLAZE_HOST_DEVICE SplitTile SplitTileAt(int64_t index) const
    {
        SplitTile split = {Tile(wholeTiles_ + index), slices_};
        split.tile.slot = index * slices_;
        if (share_ != 0) {
            const int64_t firstCore = index * steps_ / share_;
            split.tile.slot = index + firstCore;
            split.parts = ((index + 1) * steps_ - 1) / share_ - firstCore + 1;
        }
        return split;
    }

    BLAZE_HOST_DEVICE int64_t Slots() const { return share_ != 0 ? SplitTiles() + cores_ - 1 : SplitTiles() * slices_; }

private:
    BLAZE_HOST_DEVICE Work Tile(int64_t index) const
    {
        const int64_t perBatch = grid_.row * grid_.column;
        const Cell cell = TileAt(index % perBatch, grid_, schedule_, cores_);
        const int64_t row = cell.row * tile_.m;
        const int64_t column = cell.column * tile_.n;
        return {index / perBatch, row, column, 0, Smaller(tile_.m, m_ - row), Smaller(tile_.n, n_ - column), k_};
    }

    /// Narrows a range to one of `parts` pieces that start at multiples of `unit` and differ by at most one unit.
    BLAZE_HOST_DEVICE static void Cut(int64_t& start, int64_t& size, int64_t unit, int64_t part, int64_t parts)
    {
        const int64_t units = DivideUp(size, unit);
        const int64_t first = Smaller(part * units / parts * unit, size);
        start += first;
        size = Smaller((part + 1) * units / parts * unit, size) - first;
    }

    BLAZE_HOST_DEVICE void CutDepth(Work& work, int64_t firstStep, int64_t endStep, int64_t slot) const
    {
        work.depth = firstStep * tile_.k;
        work.k = Smaller(endStep * tile_.k, k_) - work.depth;
        work.slot = slot;
    }

    BLAZE_HOST_DEVICE void ChoosePieces(int64_t lastRound)
    {
        const int64_t coresEach = cores_ / lastRound;
        pieces_ = {Smaller(schedule_.tailM, DivideUp(Smaller(tile_.m, m_), unit_.m)),
                   Smaller(schedule_.tailN, DivideUp(Smaller(tile_.n, n_), unit_.n))};
        while (pieces_.row * pieces_.column > coresEach) {
            --(pieces_.row > pieces_.column ? pieces_.row : pieces_.column);
        }
        wholeTiles_ -= lastRound;
    }

    /// The steps of the last round's tiles stand in one line, and each core takes `share_` of them.
    BLAZE_HOST_DEVICE bool InStream(int64_t core, int64_t turn, Work& work) const
    {
        const int64_t tile = core * share_ / steps_ + turn;
        const int64_t first = Larger(core * share_ - tile * steps_, 0);
        const int64_t end = Smaller((core + 1) * share_ - tile * steps_, steps_);
        if (tile >= SplitTiles() || first >= end) {
            return false;
        }
        work = Tile(wholeTiles_ + tile);
        CutDepth(work, first, end, tile + core);
        return true;
    }

    /// The grid of cores whose largest rectangle is smallest, and then squarest.
    BLAZE_HOST_DEVICE void ChooseRectangles()
    {
        Cell best = {m_ + unit_.m, n_ + unit_.n};
        for (int64_t down = 1; down <= cores_; ++down) {
            const Cell size = {RoundUp(DivideUp(m_, down), unit_.m), RoundUp(DivideUp(n_, cores_ / down), unit_.n)};
            const int64_t saved = best.row * best.column - size.row * size.column;
            if (saved > 0 || (saved == 0 && size.row + size.column < best.row + best.column)) {
                best = size;
                pieces_ = {down, cores_ / down};
            }
        }
    }

    BLAZE_HOST_DEVICE bool InRectangle(int64_t core, int64_t turn, Work& work) const
    {
        Work own = {0, 0, 0, 0, m_, n_, k_};
        Cut(own.row, own.m, unit_.m, core % pieces_.row, pieces_.row);
        Cut(own.column, own.n, unit_.n, core / pieces_.row, pieces_.column);
        const Cell grid = {DivideUp(own.m, tile_.m), DivideUp(own.n, tile_.n)};
        const int64_t perBatch = grid.row * grid.column;
        if (turn >= batch_ * perBatch) {
            return false;
        }
        const Cell cell = TileAt(turn % perBatch, grid, schedule_, cores_);
        work = own;
        work.batch = turn / perBatch;
        work.row += cell.row * tile_.m;
        work.column += cell.column * tile_.n;
        work.m = Smaller(tile_.m, own.m - cell.row * tile_.m);
        work.n = Smaller(tile_.n, own.n - cell.column * tile_.n);
        return true;
    }

    int64_t m_, n_, k_, batch_;
    TileShape tile_, unit_;
    Schedule schedule_;
    int64_t cores_;
    Cell grid_;
    int64_t steps_;         // of tile_.k along K
    int64_t wholeTiles_;    // the first tiles, which are not cut
    Cell pieces_ = {1, 1};  // of each remaining tile, or of C for rectangles
    int64_t slices_ = 1;    // of each tile's depth
    int64_t share_ = 0;     // steps for each core under stream-K
};

}  // namespace Blaze::Tiling
