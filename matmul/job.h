// What the Matmul object asks of a cube core. These are plain values, so a vector core can send them through GM.
//
// B is handled as the transpose of A, so both have a side (M or N) and a depth (K).
#pragma once

#include "matmul/constant_tiling.h"

/// Marks functions that issue instructions or assert. Inlining them lets a finding name the kernel's own line.
#ifdef __OPTIMIZE__
#define CUBELAB_MATMUL_TRACED __attribute__((always_inline))
#else
#define CUBELAB_MATMUL_TRACED
#endif
#define CUBELAB_MATMUL_INLINE __aicore__ inline CUBELAB_MATMUL_TRACED

namespace AscendC::CubelabMatmul {

using Cube::BLOCK_BYTES;
using Cube::BytesOf;
using Cube::ON_2201;
using Tiling::FRACTAL_ROWS;

/// The highest event id. A TPipe hands out ids from 0, so Matmul's count down from here.
inline constexpr int32_t LAST_FLAG = 7;

enum class Place : uint8_t { None, Gm, L1, Ub, Constant };

/// A matrix or a row. A constant is kept in `address`.
struct Source {
    uint64_t address = 0;
    uint32_t pitch = 0;  // bytes between lines, or between the panels of a fractal matrix
    Place place = Place::None;
    bool depthIsInner = false;
};

/// L1 holds an operand in `slots` packets of base blocks.
struct Caching {
    uint16_t sideBlocks = 1;
    uint16_t depthBlocks = 1;
    uint16_t slots = 1;
};

/// What one Iterate computes: a base block of C, over some or all of the base blocks of K.
struct Tile {
    int32_t row = 0, column = 0, m = 0, n = 0;
    int32_t firstBlock = 0, blocks = 0;
};

/// The tiles of one core's C, in order.
struct Walk {
    int32_t m = 0, n = 0, k = 0;
    uint16_t baseM = 0, baseN = 0, baseK = 0;
    uint16_t band = 1;  // the width, in tiles, of the bands in which C is walked
    bool alongN = false;
    bool partial = false;  // each block of K is a tile of its own
    Triangle triangle = Triangle::Whole;

    __aicore__ inline int32_t Parts() const { return partial ? DivideUp(k, baseK) : 1; }

    __aicore__ inline int32_t End() const
    {
        return m > 0 && n > 0 && k > 0 ? DivideUp(m, baseM) * DivideUp(n, baseN) * Parts() : 0;
    }

    __aicore__ inline Tile At(int32_t index) const
    {
        const int32_t length = alongN ? DivideUp(n, baseN) : DivideUp(m, baseM);
        const int32_t breadth = alongN ? DivideUp(m, baseM) : DivideUp(n, baseN);
        const int32_t bandStart = index / Parts() / (band * length) * band;
        const int32_t inBand = index / Parts() - bandStart * length;
        const int32_t width = Smaller(band, breadth - bandStart);
        const int32_t along = inBand / width;
        const int32_t across = bandStart + inBand % width;
        Tile tile = {(alongN ? across : along) * baseM, (alongN ? along : across) * baseN};
        tile.m = Smaller(baseM, m - tile.row);
        tile.n = Smaller(baseN, n - tile.column);
        tile.firstBlock = index % Parts();
        tile.blocks = partial ? 1 : DivideUp(k, baseK);
        return tile;
    }

    /// The first index from `index` on that the triangle includes, or End().
    __aicore__ inline int32_t From(int32_t index) const
    {
        for (; triangle != Triangle::Whole && index < End(); ++index) {
            const Tile tile = At(index);
            const int32_t aboveDiagonal = tile.column / baseN - tile.row / baseM;
            if (triangle == Triangle::Upper ? aboveDiagonal >= 0 : aboveDiagonal <= 0) {
                break;
            }
        }
        return index;
    }
};

struct Job {
    Source a, b, scaleA, scaleB, bias, quant;  // for a sparse B, scaleB is its index
    uint64_t userInfo = 0, userData = 0;
    Walk walk;
    Caching cacheA, cacheB;
    uint8_t l0Slots = 1, l0cSlots = 1;
    bool hf32 = false, hf32TiesAway = false;
};

/// Where tiles go. Without a pitch each is stored densely, straight after the last.
struct Target {
    uint64_t address = 0;
    uint32_t pitch = 0;
    Place place = Place::None;
    uint8_t atomic = 0;
    uint8_t subBlock = 0;
    Split split = Split::None;
};

/// Multiplies the tiles [first, end) and stores each. Without tiles it stores the last one that was multiplied.
struct Request {
    static constexpr int32_t OWN_L0C = -1;

    Target target;
    int32_t first = 0, end = 0;
    int32_t l0c = OWN_L0C;
    bool accumulates = false;
    bool fresh = false;  // what L1 holds is out of date
};

/// Everything that the template arguments of Matmul decide.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE, const auto& MM_CFG, class MM_CB, class POLICY>
struct Traits {
    using A = A_TYPE;
    using B = B_TYPE;
    using C = C_TYPE;
    using Bias = BIAS_TYPE;
    using Callbacks = MM_CB;
    static constexpr bool HAS_OWN_MODULES = !IS_BUILT_IN<POLICY>;
    using Policy = Std::conditional_t<HAS_OWN_MODULES, BuiltInPolicy<>, POLICY>;
    using Sum = typename GetMmDstType<typename A::T>::Type;

    static constexpr MatmulApiStaticTiling TILING = AsStaticTiling(MM_CFG);
    static constexpr MatmulConfig CONFIG = TILING.cfg;
    static constexpr bool MICRO = HAS_SCALES<A>;
    static constexpr bool SPARSE = IS_SPARSE<B>;
    static constexpr bool LOADS_PACKETS = CONFIG.doMultiDataLoad || CONFIG.doSpecialMDL;
    /// Both vector cores make the same calls, and the cube does the work once.
    static constexpr bool JOINT = A::ibShare && B::ibShare;
    /// BIAS_TYPE defaults to C_TYPE, so it may be unusable in an object that has no bias.
    static constexpr bool TAKES_BIAS =
        CONFIG.enableSetBias &&
        (Std::is_same_v<typename Bias::T, Sum> ||
         (Std::is_same_v<Sum, float> &&
          (Std::is_same_v<typename Bias::T, half> || (!ON_2201 && Std::is_same_v<typename Bias::T, bfloat16_t>))));

    static_assert(!CONFIG.intraBlockPartSum, "Matmul does not support intraBlockPartSum");
    static_assert(!CONFIG.isCO1Shared, "Matmul does not support isCO1Shared");
    static_assert(CONFIG.decompMode == DecompressionMode::DECOMP_NONE, "neither dav-2201 nor dav-3510 has decompMode");
    static_assert(!SPARSE || ON_2201, "dav-3510 has no sparse Matmul");
    static_assert(!SPARSE ||
                      (Std::is_same_v<typename A::T, int8_t> && Std::is_same_v<typename B::T, int8_t> && B::isTrans &&
                       B::pos == TPosition::GM && B::layout == LayoutMode::NONE && CONFIG.doMultiDataLoad),
                  "a sparse Matmul is MDL, of int8_t and without batches, and its B is transposed in GM");
    static_assert(MICRO == HAS_SCALES<B>, "an MX Matmul takes MatmulTypeWithScale for both A and B");
    static_assert(!ON_2201 || C::format != CubeFormat::COLUMN_MAJOR, "dav-2201 cannot write a COLUMN_MAJOR C");
};

/// Where the elements of C lie. All offsets are in bytes.
template <class Types>
struct ResultLayout {
    using T = typename Types::C::T;
    static constexpr CubeFormat FORMAT = Types::C::format;
    static constexpr int64_t SIZE = sizeof(T);
    static constexpr bool FRACTAL = FORMAT == CubeFormat::NZ;
    static constexpr bool COLUMNS = FORMAT == CubeFormat::COLUMN_MAJOR;
    static constexpr bool SPLITS_CHANNELS = FRACTAL && Types::CONFIG.isEnableChannelSplit && Std::is_same_v<T, float>;
    static constexpr int64_t C0 = SIZE == 4 && !SPLITS_CHANNELS ? FRACTAL_ROWS : BLOCK_BYTES / SIZE;

    static_assert(FRACTAL || COLUMNS || FORMAT == CubeFormat::ND || FORMAT == CubeFormat::ND_ALIGN,
                  "C is ND, ND_ALIGN, NZ or COLUMN_MAJOR");

    /// A line is a row, a column, or a panel of fractals.
    __aicore__ static constexpr int64_t Lines(int64_t m, int64_t n)
    {
        return FRACTAL ? DivideUp(n, C0) : COLUMNS ? n : m;
    }

    /// The panels of a whole C have just its rows, so the last fractal of each may be short (observed).
    __aicore__ static constexpr int64_t Pitch(int64_t m, int64_t n)
    {
        return FRACTAL   ? RoundUp(m, SPLITS_CHANNELS ? FRACTAL_ROWS : 1) * C0 * SIZE
               : COLUMNS ? m * SIZE
                         : RoundUp(n * SIZE, FORMAT == CubeFormat::ND_ALIGN ? BLOCK_BYTES : 1);
    }

    /// The columns that are computed and stored for a tile of `n`. Those that ND_ALIGN adds hold zeros.
    __aicore__ static constexpr int64_t Columns(int64_t n)
    {
        return FORMAT == CubeFormat::ND_ALIGN ? RoundUp(n, Smaller(BLOCK_BYTES / SIZE, FRACTAL_ROWS)) : n;
    }

    /// A tile that is written by itself has whole fractals.
    __aicore__ static constexpr int64_t PitchOf(const Tile& tile)
    {
        return Pitch(RoundUp(tile.m, FRACTAL ? FRACTAL_ROWS : 1), tile.n);
    }

    __aicore__ static constexpr int64_t Bytes(const Tile& tile) { return Lines(tile.m, tile.n) * PitchOf(tile); }

    __aicore__ static constexpr int64_t Offset(int64_t row, int64_t column, int64_t pitch)
    {
        return FRACTAL   ? column / C0 * pitch + row * C0 * SIZE
               : COLUMNS ? column * pitch + row * SIZE
                         : row * pitch + column * SIZE;
    }
};

}  // namespace AscendC::CubelabMatmul
