// Hashes that tell whether a compile would give the same program again.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace cubelab::driver {

std::string Hash(const std::vector<std::string>& fields);

/// Changes with the contents of the inputs, and when a file appears that an #include could find ahead of one of them.
std::string Fingerprint(const std::set<std::string>& inputs, const std::vector<std::string>& includeDirectories);

}  // namespace cubelab::driver
