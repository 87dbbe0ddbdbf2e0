// A and B in a type that the reference product takes, with the values that the cube multiplies.
#pragma once

#include "tools/gemm/inputs.h"

namespace cubelab::gemm {

/// As in the model, what is multiplied as bf16 loses its subnormal values, with a warning.
/// None if the input is such already.
std::optional<data::Matrix> WidenOperand(const Problem& problem, const Inputs& inputs, Input operand,
                                         int hf32MantissaBits);

}  // namespace cubelab::gemm
