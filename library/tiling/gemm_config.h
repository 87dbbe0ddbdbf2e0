// Everything about a matmul kernel that can change without compiling it again. A plain value: pass it to the kernel.
#pragma once

#include <cstdint>

namespace Blaze::Tiling {

struct TileShape {
    uint32_t m = 0;
    uint32_t n = 0;
    uint32_t k = 0;
};

/// The operand whose whole depth stays in L1 for as long as successive tiles share it.
enum class FullLoad : uint8_t { None, A, B };

/// How one core streams its tiles through L1 and L0. The defaults are plain ping-pong.
struct Pipeline {
    uint32_t l1Buffers = 2;   // 1 to 4
    uint32_t l0Buffers = 2;   // of L0A and L0B: 1 to 4
    uint32_t l0cBuffers = 1;  // 1 or 2
    bool preload = false;     // load the next tile's first operands before this tile ends
    bool shuffleK = false;    // each core starts at another depth, so that cores read different addresses
    bool unitFlag = false;    // Fixpipe follows the last Mmad fractal by fractal
    FullLoad fullLoad = FullLoad::None;
};

enum class TileOrder : uint8_t {
    Swizzle,        // bands of swizzleOffset tiles, walked there and back
    Serpentine,     // bands of one tile
    SlidingWindow,  // bands that make one round of tiles square; the last band takes up the remainder
    Rectangles,     // each core owns one fixed rectangle of C
};

/// How the products of the parts of K are added up.
enum class Reduction : uint8_t {
    Workspace,  // by the vector cores, in a fixed order
    Atomic,     // by Fixpipe, into a C of the accumulator's type
};

/// Which core computes which part of the problem.
struct Schedule {
    TileOrder order = TileOrder::Swizzle;
    uint32_t swizzleOffset = 3;
    uint32_t swizzleDirection = 0;  // 0: a band is rows of tiles; 1: columns
    uint32_t l2Rows = 0;            // finish blocks of so many tiles one after another; 0: the whole axis
    uint32_t l2Columns = 0;
    uint32_t tailM = 1;  // cut the tiles of the last round into up to so many pieces, for the cores that would idle
    uint32_t tailN = 1;
    uint32_t splitK = 1;   // cut the depth of every tile into so many parts
    bool streamK = false;  // share the depth of the last round's tiles evenly among all cores
    Reduction reduction = Reduction::Workspace;
};

/// How the vector cores lay out an ND or DN operand anew in the workspace, before the cube reads it.
enum class Padding : uint8_t {
    None,
    Rows,   // every row starts at a multiple of 512 bytes
    Tiles,  // every L1 tile is contiguous
};

struct GemmConfig {
    TileShape l1;
    TileShape l0;  // m and n are those of l1
    Pipeline pipeline;
    Schedule schedule;
    uint32_t cores = 0;  // cube cores: the blocks to launch
    bool hf32 = false;   // round fp32 operands to HF32
    Padding padA = Padding::None;
    Padding padB = Padding::None;
};

}  // namespace Blaze::Tiling
