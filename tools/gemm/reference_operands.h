// A and B in a type that the reference product takes, with the values that the cube multiplies.
#pragma once

#include "tools/gemm/inputs.h"

namespace cubelab::gemm {

/// None if the input is such already.
std::optional<data::Matrix> WidenOperand(const Problem& problem, const Inputs& inputs, Input operand,
                                         int hf32MantissaBits);

}  // namespace cubelab::gemm
