// What each QuantMode_t converts. Not for kernels to include.
#pragma once

#include "sdk/lower/call.h"
#include "sdk/types/builtin_types.h"

namespace cubelab::sdk {

/// Checks the mode against the types, which it is never inferred from. Nothing for a plain copy or cast.
std::optional<isa::Quantisation> QuantisationOf(const Call& call, QuantMode_t value, DType from, DType to,
                                                uint64_t scalar, const Operand* perColumn);
/// Whether the mode has one scale for the whole matrix.
bool TakesOneScale(QuantMode_t mode);

}  // namespace cubelab::sdk
