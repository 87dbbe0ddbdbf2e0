#pragma once

#include <string>

namespace cubelab::driver {

/// Loads the library for as long as the process lives. Throws if that fails, or if it lacks the symbol.
void* LoadSymbol(const std::string& path, const std::string& symbol);

}  // namespace cubelab::driver
