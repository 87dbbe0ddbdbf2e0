// The instructions that Sort32, MrgSort and the high-level sorts are made of. Not for kernels to include.
#pragma once

#include "sdk/lower/vector/vector_call.h"

namespace cubelab::sdk::vector {

/// The keys that one repeat of Sort32 takes.
inline constexpr int32_t SORTED_GROUP = 32;

/// Checks and places the operands of a Sort32.
isa::VectorSort SortingGroups(const VectorCall& call, const Operand& to, const Operand& keys,
                              const std::optional<Operand>& tags, int64_t repeats);

/// One without results does nothing.
void RunSort(const VectorCall& call, const isa::VectorSort& sort);

}  // namespace cubelab::sdk::vector
