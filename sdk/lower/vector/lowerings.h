// The vector operations on memory.
#pragma once

#include "sdk/lower/vector/operands.h"

namespace cubelab::sdk::vector {

CUBELAB_VECTOR_LOWERING void Map(const Arithmetic& arithmetic, const LaneRange& range, const Argument& to,
                                 std::initializer_list<Argument> from);
/// Stops the launch at a call that only the other architecture has.
CUBELAB_VECTOR_LOWERING void RefuseAbsent(const char* api);

CUBELAB_VECTOR_LOWERING void Cast(const char* api, const LaneRange& range, const Argument& to, const Argument& from,
                                  AscendC::RoundMode mode);

CUBELAB_VECTOR_LOWERING void Compare(const char* api, const LaneRange& range, const Operand& bits, const Argument& a,
                                     const Argument& b, AscendC::CMPMODE mode);
CUBELAB_VECTOR_LOWERING void Select(const LaneRange& range, const Argument& to, const Operand& bits, const Argument& a,
                                    const Argument& b, AscendC::SELMODE mode);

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

}  // namespace cubelab::sdk::vector
