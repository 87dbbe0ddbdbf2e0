// Tells clang where a source's headers are, by a header map: a table from the text of an #include to a file.
#pragma once

#include <string>
#include <vector>

#include "tools/op/build/source_tree.h"

namespace cubelab::op {

/// The options that find, in the tree, each header that the source leads to and that neither cubelab nor the -I options
/// among `flags` have. The system's headers still come first.
std::vector<std::string> MapHeaders(const std::filesystem::path& source, const SourceTree& tree,
                                    const std::vector<std::string>& flags);

/// The source, and every header that it may include but for cubelab's and the system's.
std::vector<std::filesystem::path> FilesReached(const std::filesystem::path& source, const SourceTree& tree,
                                                const std::vector<std::string>& flags);

/// Those that -I options name.
std::vector<std::string> IncludeDirectories(const std::vector<std::string>& flags);

}  // namespace cubelab::op
