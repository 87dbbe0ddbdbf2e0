#pragma once

#include <string>
#include <string_view>

namespace cubelab::driver {

/// In a class template, the vendor's compiler looks for the member in `this->name` only when that code is instantiated,
/// and shipping kernels have missing ones in branches that they never take. Clang looks at once. This makes it wait,
/// for each member that `diagnostics` calls missing.
std::string DeferMissingMembers(std::string_view text, std::string_view diagnostics);

}  // namespace cubelab::driver
