#pragma once

#include "tools/gemm/plan.h"

namespace cubelab::tune {

/// Refuses now what EmitProject would refuse after a search: groups, or a directory that holds something else.
void RequireEmittable(const gemm::Problem& problem, const std::string& directory);

/// Writes a CMake project with the plan's kernel, the library's headers, and a program that runs and verifies it.
void EmitProject(const gemm::Plan& plan, const std::string& directory);

}  // namespace cubelab::tune
