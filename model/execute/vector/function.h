#pragma once

#include "model/isa/vector_function.h"

namespace cubelab::vector {

/// Fills in the program's addresses, which depend on data. It runs the steps on copies of the registers and of UB.
void FindAddresses(isa::RegisterProgram& program, std::vector<std::byte> registers, const std::byte* ub);

}  // namespace cubelab::vector
