// Collecting a package's kernels, by what its CMake files said of them.
#pragma once

#include <span>

#include "tools/op/aclnn/package.h"

namespace cubelab::aclnn {

/// `rules` are words from sdk/cmake/ASCOperators.cmake, in which an operator or a unit may be ALL:
///     family UNIT                  the package is built for that compute unit
///     base DIRECTORY               starts the rules of one kernel library
///     source OPERATOR UNIT PATH    the kernel's file, or a directory to look in
///     option OPERATOR UNIT OPTION
/// Refuses if the kernel of an operator is missing.
Package Pack(const std::string& name, std::span<const op::Registration> registrations,
             std::span<const std::string> rules);

/// C++ that defines the package's PackedKernels.
std::string PackedSource(const Package& package);

}  // namespace cubelab::aclnn
