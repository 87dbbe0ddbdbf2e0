// A kernel uses a few dozen of the API's names, and parsing the rest is most of what including it would cost.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cubelab::driver {

/// Preprocessed text without the declarations that nothing names, directly or by way of others. Only files under
/// `directories` lose any. Every line keeps its number.
std::string DropUnusedDeclarations(std::string_view text, std::span<const std::string> directories);

}  // namespace cubelab::driver
