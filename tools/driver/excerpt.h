// Clang quotes the text that it compiled, which is preprocessed and rewritten. The user should see their own line.
#pragma once

#include <string>
#include <vector>

namespace cubelab::driver {

/// `message` is one error, warning or note: its first line, then its excerpt. Corrects the excerpt and the column
/// where the user's file allows it.
void QuoteOriginalSource(std::vector<std::string>& message);

std::string WithoutColour(std::string line);

}  // namespace cubelab::driver
