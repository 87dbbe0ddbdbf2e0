#pragma once

#include <string>
#include <vector>

namespace cubelab::driver {

/// The arguments in an @file, which build tools use for long command lines.
std::vector<std::string> ReadResponseFile(const std::string& path);

}  // namespace cubelab::driver
