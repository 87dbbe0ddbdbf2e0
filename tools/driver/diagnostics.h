#pragma once

#include <string>
#include <vector>

namespace cubelab::driver {

/// Joins what clang printed in each pass, keeping one copy of a diagnostic that several passes gave.
std::string MergeDiagnostics(const std::vector<std::string>& passes);

}  // namespace cubelab::driver
