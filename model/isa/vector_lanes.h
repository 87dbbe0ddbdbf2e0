// How every vector instruction addresses UB. It works in repeats of lanes; a mask says which lanes take part, and each
// operand says where a lane's element lies. The executor, the footprints and the data flow all walk these structs.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "model/isa/operand.h"
#include "model/numeric/integer.h"

namespace cubelab::isa {

inline constexpr int64_t REPEAT_BLOCKS = 8;
inline constexpr int64_t REPEAT_BYTES = REPEAT_BLOCKS * BLOCK_BYTES;
inline constexpr int64_t MASK_LANES = 128;

/// One bit for each lane, the low word first.
using LaneMask = std::array<uint64_t, 2>;
inline constexpr LaneMask ALL_LANES = {UINT64_MAX, UINT64_MAX};

constexpr LaneMask FirstLanes(uint64_t count)
{
    const auto low = [](uint64_t bits) { return bits >= 64 ? UINT64_MAX : (uint64_t{1} << bits) - 1; };
    return {low(count), count > 64 ? low(count - 64) : 0};
}

struct Lanes {
    int32_t perRepeat = 0;
    int32_t repeats = 0;
    int32_t inLastRepeat = 0;
    LaneMask mask = ALL_LANES;  // lanes beyond it take part

    static Lanes Repeated(int64_t perRepeat, int64_t repeats, LaneMask mask = ALL_LANES)
    {
        return {static_cast<int32_t>(perRepeat), static_cast<int32_t>(repeats), static_cast<int32_t>(perRepeat), mask};
    }

    static Lanes Counted(int64_t perRepeat, int64_t count)
    {
        Lanes lanes = Repeated(perRepeat, DivideUp(count, perRepeat));
        lanes.inLastRepeat = static_cast<int32_t>(count - (lanes.repeats - 1) * perRepeat);
        return lanes;
    }

    int64_t In(int64_t repeat) const { return repeat == repeats - 1 ? inLastRepeat : perRepeat; }
    /// Masked lanes included.
    int64_t Total() const { return repeats == 0 ? 0 : (int64_t{repeats} - 1) * perRepeat + inLastRepeat; }
    bool IsUnmasked() const { return Next(0, false) >= perRepeat; }
    bool Empty() const { return repeats == 0 || Next(0, true) >= In(0); }

    /// The first lane from `lane` on that takes part, or that does not.
    int64_t Next(int64_t lane, bool takesPart) const
    {
        for (; lane < MASK_LANES; lane = RoundUp(lane + 1, 64)) {
            const uint64_t rest = (takesPart ? mask[lane / 64] : ~mask[lane / 64]) >> (lane % 64);
            if (rest != 0) {
                return lane + std::countr_zero(rest);
            }
        }
        return takesPart ? lane : INT32_MAX;
    }

    /// Calls `visit(first, count)` for each run of lanes in [begin, end) that take part.
    template <class Visit>
    void ForEachRun(int64_t begin, int64_t end, Visit visit) const
    {
        for (int64_t first = Next(begin, true); first < end;) {
            const int64_t stop = std::min(Next(first, false), end);
            visit(first, stop - first);
            first = Next(stop, true);
        }
    }

    template <class Visit>
    void ForEachLane(int64_t begin, int64_t end, Visit visit) const
    {
        ForEachRun(begin, end, [&](int64_t first, int64_t count) {
            for (int64_t lane = first; lane < first + count; ++lane) {
                visit(lane);
            }
        });
    }
};

/// Where the lanes of one repeat lie.
struct LaneStrides {
    int32_t laneStrideBits = 0;  // within a block; 0 gives all of its lanes one element
    int32_t blockStride = 0;     // bytes
    uint16_t lanesPerBlock = 1;
    uint16_t bits = 0;  // of an element; 1 for the results of comparisons

    /// In bits from the first lane.
    int64_t OffsetOf(int64_t lane) const
    {
        return IsEven() ? lane * laneStrideBits
                        : lane / lanesPerBlock * blockStride * 8 + lane % lanesPerBlock * laneStrideBits;
    }

    /// Whether one stride leads through all lanes.
    bool IsEven() const { return int64_t{blockStride} * 8 == int64_t{lanesPerBlock} * laneStrideBits; }
    /// Whether they are an array of whole bytes.
    bool IsPacked() const { return laneStrideBits == bits && bits >= 8 && IsEven(); }

    /// How many of `count` lanes from `first` on are reached with the lane stride alone.
    int64_t EvenLanes(int64_t first, int64_t count) const
    {
        return IsEven() ? count : std::min(count, lanesPerBlock - first % lanesPerBlock);
    }
};

struct LaneOperand : LaneStrides {
    Operand start;
    int32_t repeatStride = 0;  // bytes

    /// Whole blocks of elements, with strides in bytes.
    static LaneOperand Blocks(const Operand& start, int64_t blockStride, int64_t repeatStride)
    {
        const auto bits = static_cast<uint16_t>(Bits(start.type));
        return {{bits, static_cast<int32_t>(blockStride), static_cast<uint16_t>(C0(start.type)), bits},
                start,
                static_cast<int32_t>(repeatStride)};
    }

    /// Elements at even distances, with strides in elements.
    static LaneOperand Elements(const Operand& start, int64_t laneStride, int64_t repeatStride)
    {
        LaneOperand operand = Blocks(start, laneStride * BLOCK_BYTES, BytesOf(start.type, repeatStride));
        operand.laneStrideBits *= static_cast<int32_t>(laneStride);
        return operand;
    }

    static LaneOperand OneBitEach(Operand start, int64_t repeatStride)
    {
        start.type = DType::Uint8;
        return {{1, BLOCK_BYTES, 8 * BLOCK_BYTES, 1}, start, static_cast<int32_t>(repeatStride)};
    }

    /// In bits from the start of UB.
    int64_t BitOf(int64_t repeat, int64_t lane) const
    {
        return (start.address + repeat * repeatStride) * 8 + OffsetOf(lane);
    }

    /// Whether the elements of all repeats follow one another without a gap.
    bool IsContiguous(const Lanes& lanes) const
    {
        return IsEven() && laneStrideBits == bits &&
               (lanes.repeats <= 1 || int64_t{repeatStride} * 8 == int64_t{lanes.perRepeat} * bits);
    }
};

}  // namespace cubelab::isa
