// The vector operations on memory.
#pragma once

#include "sdk/lower/vector/operands.h"

namespace cubelab::sdk::vector {

CUBELAB_VECTOR_LOWERING void Map(const Arithmetic& arithmetic, const LaneRange& range, const Argument& to,
                                 std::initializer_list<Argument> from);
/// Stops the launch at a call that only the other architecture has.
CUBELAB_VECTOR_LOWERING void RefuseAbsent(const char* api);
/// Stops the launch at a call that only older chips have.
CUBELAB_VECTOR_LOWERING void RefuseOlder(const char* api);
/// The two halves of each 64-bit product.
CUBELAB_VECTOR_LOWERING void MultiplyLong(const Operand& low, const Operand& high, const Operand& a, const Operand& b,
                                          int64_t count);

CUBELAB_VECTOR_LOWERING void Cast(const char* api, const LaneRange& range, const Argument& to, const Argument& from,
                                  AscendC::RoundMode mode);

CUBELAB_VECTOR_LOWERING void Compare(const char* api, const LaneRange& range, const Operand& bits, const Argument& a,
                                     const Argument& b, AscendC::CMPMODE mode);
CUBELAB_VECTOR_LOWERING void Select(const LaneRange& range, const Argument& to, const Operand& bits, const Argument& a,
                                    const Argument& b, AscendC::SELMODE mode);

// The compare mask is a register of 128 bits.

CUBELAB_VECTOR_LOWERING void CompareToMask(const char* api, const LaneRange& range, const Argument& a,
                                           const Argument& b, AscendC::CMPMODE mode);
CUBELAB_VECTOR_LOWERING void LoadCompareMask(const char* api, const Operand& from);
CUBELAB_VECTOR_LOWERING void StoreCompareMask(const char* api, const Operand& to);
/// By the mode, the register holds the bits, the scalar (`b` is then the bits), or the address of the bits.
CUBELAB_VECTOR_LOWERING void SelectByMask(const char* api, int64_t repeats, const Argument& to, const Argument& a,
                                          const Argument& b, AscendC::SELMODE mode);

/// Keeps the lanes of one of the patterns 1 to 7, or with pattern 0 those that `bits` has. Under SetMaskCount, the mask
/// is the length of each repeat.
CUBELAB_VECTOR_LOWERING void Compress(const char* api, const Operand& to, const Operand& from, const Operand& bits,
                                      int pattern, const AscendC::GatherMaskParams& params);
/// The same, but it sets the mask itself, and returns how many it kept. `bits` is null with a pattern.
CUBELAB_VECTOR_LOWERING uint64_t GatherMask(const Operand& to, const Operand& from, const Operand* bits, int pattern,
                                            bool counts, uint32_t mask, const AscendC::GatherMaskParams& params);

/// Each repeat sorts 32 keys, greatest first, into pairs of a key and its tag.
CUBELAB_VECTOR_LOWERING void SortGroups(const char* api, const Operand& to, const Operand& keys, const Operand& tags,
                                        int64_t repeats);

struct MergedLists {
    Operand starts[4];
    const uint16_t* lengths;  // in pairs
    int validBits;
    bool suspends;  // when one of them runs out
};

CUBELAB_VECTOR_LOWERING void Merge(const char* api, const Operand& to, const MergedLists& lists, int64_t repeats);

/// The scalar unit waits for pipe V, and for no other. A cube core gets 0. `valueBits` are those of the type in
/// which the caller reads an extreme.
CUBELAB_VECTOR_LOWERING uint64_t ReadResult(const char* api, Result result, int valueBits = 0);

CUBELAB_VECTOR_LOWERING void Duplicate(const char* api, const LaneRange& range, const Argument& to,
                                       const Argument& value);
CUBELAB_VECTOR_LOWERING void NumberLanes(const LaneRange& range, const Argument& to, const Argument& first);

using Rows = Operand[AscendC::NCHW_CONV_ADDR_LIST_SIZE];

CUBELAB_VECTOR_LOWERING void CopyLanes(const LaneRange& range, const Argument& to, const Argument& from);
CUBELAB_VECTOR_LOWERING void BroadcastToBlocks(const Argument& to, const Operand& from, int64_t repeats);
CUBELAB_VECTOR_LOWERING void TransposeSquare(const Operand& to, const Operand& from);
CUBELAB_VECTOR_LOWERING void TransposeRows(const Rows& to, const Rows& from,
                                           const AscendC::TransDataTo5HDParams& params);
CUBELAB_VECTOR_LOWERING void GatherOrScatter(const LaneRange& range, const Argument& elements, const Operand& table,
                                             const Operand& offsets, bool scatters);
CUBELAB_VECTOR_LOWERING void GatherBlocks(const Argument& to, const Operand& table, const Operand& offsets,
                                          int64_t repeats);
/// Between two tensors of `count` elements and the two halves of their interleaving.
CUBELAB_VECTOR_LOWERING void Interleave(const Operand& even, const Operand& odd, const Operand& low,
                                        const Operand& high, int64_t count, bool undoes);

enum class Group : uint8_t { Pair, Block, Repeat };

struct Reduction {
    const char* name;
    AscendC::ReduceType type;
    AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE;
};

/// `toStride` counts in the results of one repeat.
CUBELAB_VECTOR_LOWERING void ReduceGroups(const Reduction& reduction, Group group, const LaneRange& range,
                                          const Operand& to, int64_t toStride, const Argument& from);
CUBELAB_VECTOR_LOWERING void ReduceAll(const Reduction& reduction, const LaneRange& range, const Operand& to,
                                       const Argument& from, const Operand& work);

CUBELAB_LOWERING void SetDequantScale(uint16_t halfBits);
CUBELAB_LOWERING void SetRequantisation(float scale, int16_t offset, bool isSigned);
/// Fills the table, and notes where it is.
CUBELAB_VECTOR_LOWERING void SetRequantisationTable(const Operand& table, const AscendC::VdeqInfo& info);
/// From int32_t to half, or from int16_t to bytes, which fill one half of each block.
CUBELAB_VECTOR_LOWERING void CastDequant(const char* api, const LaneRange& range, const Argument& to,
                                         const Argument& from, bool usesTable, bool fillsUpperHalves);
CUBELAB_VECTOR_LOWERING void AddDequantRelu(const char* api, const LaneRange& range, const Argument& to,
                                            const Argument& a, const Argument& b);

}  // namespace cubelab::sdk::vector
