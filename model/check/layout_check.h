// Data that is written in one layout and read in another. The check remembers the matrices in L1 and L0C, and where
// each fractal of L0A and L0B came from. Neighbours in an operand of Mmad must then have been neighbours in L1.
#pragma once

#include <vector>

#include "model/check/core_step.h"

namespace cubelab::check {

/// For the buffers of one cube core, during one launch.
class LayoutCheck {
public:
    void Execute(const CoreStep& step);

private:
    /// Columns of fractals, `pitch` bytes apart.
    struct Tile {
        ByteExtent extent;
        int64_t rows;
        int64_t columns;
        int64_t pitch;
        CallSite site;
        int bits = 0;          // of an element; 0 after a Fill
        bool isMatrix = true;  // false for a plain copy, whose runs may mean anything
        int64_t number = 0;
    };

    /// Where a fractal of L0A or L0B came from; after a transposition, where its square began.
    struct Source {
        int64_t tile = 0;  // 0 when unknown
        int32_t address = 0;
        bool isTransposed = false;
        const void* site = nullptr;
    };

    static constexpr int L0_FRACTALS = 128;
    static constexpr int MAX_TILES = 32;

    static const Tile* TileAt(const std::vector<Tile>& tiles, int64_t address);

    Source& SourceOf(Space space, int64_t address);
    /// Null when it is unknown, or so old that it has been forgotten.
    const Tile* TileOf(const Source& source) const;
    void WriteL1(const CoreStep& step, const Touch& touch);
    void WriteL0(const CoreStep& step, const Touch& touch);
    void CheckNeighbour(const CoreStep& step, const Operand& start, Axis axis, bool isDepth);
    void CheckGemv(const CoreStep& step, const isa::Mmad& mmad);
    void Multiply(const CoreStep& step, const isa::Mmad& mmad, const ByteExtent& written);
    void CheckPitch(const CoreStep& step, const Tile& tile, int64_t pitch);

    std::vector<Tile> l1_;
    std::vector<Tile> l0c_;
    std::vector<Tile> recentL1_ = std::vector<Tile>(MAX_TILES);  // by number, since L1 is refilled before Mmad runs
    int64_t tileCount_ = 0;
    std::array<std::array<Source, L0_FRACTALS>, 2> sources_;
};

}  // namespace cubelab::check
