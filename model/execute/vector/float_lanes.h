#pragma once

#include "model/execute/vector/compute.h"

namespace cubelab::vector {

/// Whether it is a cast from int32_t to float that rounds ties away from zero.
inline bool WidensAway(const isa::Formula& formula)
{
    return formula.op == isa::VectorOp::Move && formula.from[0] == DType::Int32 && formula.to == DType::Fp32 &&
           !formula.relu && formula.conversion.rounding == Rounding::NearestAway;
}

/// `Compute`, where the numbers are floats.
void ComputeFloats(const isa::Formula& formula, std::byte* to, const Inputs& from, int64_t count);

}  // namespace cubelab::vector
