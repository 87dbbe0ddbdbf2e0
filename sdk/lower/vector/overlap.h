// Reports an instruction that overwrites what it has yet to read. Only the basic calls ask: the steps of a high-level
// call are ours, and not the card's.
#pragma once

#include "sdk/lower/vector/vector_call.h"

namespace cubelab::sdk::vector {

/// Looks only from one repeat to the next.
void CheckOverlap(const VectorCall& call, const isa::LaneOperand& to, const isa::Lanes& toLanes,
                  const isa::LaneOperand& from, const isa::Lanes& fromLanes);

/// `withinRepeat` is the rule for a lane that reads what another lane of its repeat writes.
/// An accumulator, which the instruction reads by itself, is not to be among the inputs.
void CheckOverlap(const VectorCall& call, const isa::VectorMap& map, const Rule& withinRepeat);
void CheckOverlap(const VectorCall& call, const isa::VectorReduce& reduce);
void CheckOverlap(const VectorCall& call, const isa::VectorTranspose& transpose);
/// `offsets` are those in UB, before the instruction has run.
void CheckOverlap(const VectorCall& call, const isa::VectorGather& gather, const std::byte* offsets);
/// `bits` likewise, or null with a fixed pattern.
void CheckOverlap(const VectorCall& call, const isa::VectorCompress& compress, const std::byte* bits);

}  // namespace cubelab::sdk::vector
