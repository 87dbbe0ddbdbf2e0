// The logical inputs of a problem.
#pragma once

#include "tools/gemm/problem.h"

namespace cubelab::gemm {

/// Each has the type and extent of Problem::FormatOf.
using Inputs = PerInput<std::optional<data::Matrix>>;

/// Refuses, from headers and sizes alone, files that do not suit the problem.
void RequireSuitable(const Problem& problem, const PerInput<std::string>& files);

/// Those with no file are random. An MX operand that comes without its scales is quantised.
Inputs LoadInputs(const Problem& problem, const PerInput<std::string>& files, uint64_t seed);

/// With the mantissa cut to the 10 bits that Fixpipe keeps.
float AsFixpipeScale(float scale);

}  // namespace cubelab::gemm
