// The instructions of the vector unit. Repeats run in order, and each reads its sources before it writes.
#pragma once

#include <optional>

#include "model/isa/vector_lanes.h"
#include "model/isa/vector_rows.h"
#include "model/numeric/rounding.h"

namespace cubelab::isa {

/// How a result becomes an element.
struct Conversion {
    Rounding rounding = Rounding::NearestEven;
    bool saturatesFloats = false;  // below 32 bits, an overflow gives the largest number and NaN gives 0
    bool wrapsIntegers = false;    // where they would saturate; within one type they always wrap
    bool isHybrid = false;         // hifloat8's own rounding
};

/// What becomes of one lane.
struct Formula {
    uint64_t scalar = 0;  // repeated to fill the word
    VectorOp op = VectorOp::Move;
    DType to = DType::Uint8;
    std::array<DType, 3> from = {DType::Uint8, DType::Uint8, DType::Uint8};
    bool relu = false;
    Conversion conversion = {};
    bool flushes = false;  // subnormal inputs and results become zeros of their sign
    uint8_t cycles = 1;    // for each 256 bytes of its widest operand

    bool IsCopy() const { return op == VectorOp::Move && from[0] == to && !relu; }
};

/// Computes each lane of `to` from the same lane of its inputs.
struct VectorMap {
    Lanes lanes;
    LaneOperand to;
    std::array<std::optional<LaneOperand>, 3> from;  // an input that is absent is the scalar
    uint64_t scalar = 0;
    DType scalarType = DType::Uint8;
    VectorOp op = VectorOp::Move;
    bool relu = false;
    Conversion conversion = {};
    bool flushes = false;
    uint8_t cycles = 1;

    Formula GetFormula() const
    {
        const auto type = [&](int input) { return from[input] ? from[input]->start.type : scalarType; };
        const std::array types = {type(0), op == VectorOp::AddLaneNumber ? DType::Int32 : type(1), type(2)};
        return {scalar, op, to.start.type, types, relu, conversion, flushes, cycles};
    }
};

/// Reduces each group of neighbouring lanes. A sum is a binary tree, rounded at every step.
struct VectorReduce {
    /// How the repeats become one result, if they do.
    enum class Total : uint8_t { None, InOrder, Tree };

    Lanes lanes;
    LaneOperand from;
    std::optional<LaneOperand> values;    // a lane for each group
    std::optional<LaneOperand> indices;   // of the first extreme, as an unsigned integer
    std::optional<LaneOperand> partials;  // where a total leaves each repeat's result
    int32_t groupLanes = 0;
    ReduceOp op = ReduceOp::Sum;
    Total total = Total::None;
    bool writesEmptyGroups = false;
    bool saturatesFloats = false;
    /// A register that the scalar unit can read. It gets the total, or the extreme of all repeats with its lane's
    /// number in the high word.
    uint64_t* overall = nullptr;

    /// The lanes of `values` and `indices`.
    Lanes Groups() const
    {
        if (total != Total::None) {
            return Lanes::Repeated(1, 1);
        }
        Lanes groups = Lanes::Repeated(lanes.perRepeat / groupLanes, lanes.repeats);
        groups.inLastRepeat = static_cast<int32_t>(DivideUp(lanes.inLastRepeat, groupLanes));
        for (int64_t group = 0; group < groups.perRepeat && !writesEmptyGroups; ++group) {
            if (lanes.Next(group * groupLanes, true) >= (group + 1) * groupLanes) {
                groups.mask[0] &= ~(uint64_t{1} << group);
            }
        }
        return groups;
    }
};

/// Each repeat reads 16 blocks as the rows of a matrix, and writes its columns. A column of 32-bit elements fills two
/// blocks. Of 8-bit elements, half of each block is read and half is written.
struct VectorTranspose {
    static constexpr int ROWS = 16;

    struct Side {
        Operand base;
        std::array<int32_t, ROWS> offsets = {};  // bytes from the base
        int32_t repeatStride = 0;                // bytes
    };

    Side to;
    Side from;
    int32_t repeats = 0;

    int64_t RowBytes() const { return Bits(from.base.type) == 8 ? BLOCK_BYTES / 2 : BLOCK_BYTES; }
};

/// Moves elements between lanes and a table, in which each lane has a byte offset of its own.
struct VectorGather {
    Lanes lanes;
    LaneOperand elements;
    LaneOperand offsets;
    Operand table;
    // The bytes of the table from the lowest offset to the end of the highest.
    int64_t begin = 0;
    int64_t end = 0;
    bool scatters = false;
};

/// Writes the lanes that it keeps side by side. With none to keep, it only reads.
struct VectorCompress {
    Lanes lanes;
    LaneOperand from;
    Operand to;
    std::optional<LaneOperand> bits;  // say which lanes are kept
    int32_t kept = 0;
    // Without bits, lane `phase` of each `period` lanes is kept.
    uint8_t period = 1;
    uint8_t phase = 0;

    /// Half a repeat in a cycle (documented).
    int64_t Cycles() const { return 2 * DivideUp(lanes.perRepeat * from.bits / 8, REPEAT_BYTES) * lanes.repeats; }
};

/// Each repeat sorts a list of keys, or merges lists that are sorted already. Equal keys keep their order, and each key
/// takes its tag along. A repeat's operands lie right after those of the one before.
struct VectorSort {
    static constexpr int LISTS = 4;
    /// A pair has the key in its low word and the tag in its high one.
    static constexpr int64_t PAIR_BYTES = 8;
    static constexpr int64_t TAG_OFFSET = 4;

    /// How floats compare. The two zeros are equal (documented), and a NaN lies beyond the infinity of its sign
    /// (observed), unless this says otherwise.
    enum class Floats : uint8_t { Scores, NanFirst, ZerosDiffer };

    std::array<Operand, LISTS> from;  // only a merge has more than one, and they hold pairs
    std::array<int32_t, LISTS> counts = {};
    std::optional<Operand> tags;  // without them, a key's tag is its place in its list
    Operand to;
    std::optional<Operand> toTags;
    int32_t kept = 0;  // the leading results, which are all that is written
    int32_t repeats = 1;
    bool merges = false;
    bool writesPairs = false;
    bool ascends = false;
    Floats floats = Floats::Scores;
    uint8_t passes = 1;  // over the data, which only the timer asks

    int64_t Count() const { return int64_t{counts[0]} + counts[1] + counts[2] + counts[3]; }
    int64_t KeyBytes() const { return BytesOf(to.type, 1); }
    int64_t InputBytes() const { return merges ? PAIR_BYTES : KeyBytes(); }
    int64_t OutputBytes() const { return writesPairs ? PAIR_BYTES : KeyBytes(); }
    int64_t TagBytes() const { return toTags ? BytesOf(toTags->type, 1) : PAIR_BYTES - TAG_OFFSET; }
    /// Two elements in a cycle (documented).
    int64_t Cycles() const { return DivideUp(Count(), 2) * repeats * passes; }
};

template <class Op>
concept VectorInstruction =
    std::same_as<Op, VectorMap> || std::same_as<Op, VectorReduce> || std::same_as<Op, VectorTranspose> ||
    std::same_as<Op, VectorGather> || std::same_as<Op, VectorCompress> || std::same_as<Op, VectorSort>;

}  // namespace cubelab::isa
