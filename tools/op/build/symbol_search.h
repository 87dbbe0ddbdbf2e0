// Which source of a repository defines a symbol that the linker misses. The text gives a guess; the compiler decides.
#pragma once

#include <string>

#include "tools/op/build/source_tree.h"

namespace cubelab::op {

class SymbolSearch {
public:
    explicit SymbolSearch(const SourceTree& tree);

    /// The likeliest first.
    std::vector<std::filesystem::path> Candidates(const std::string& mangled) const;

private:
    std::vector<std::pair<std::filesystem::path, std::string>> sources_;
};

/// As a source would spell it, without template arguments or parameters.
std::string PlainName(const std::string& mangled);
bool IsVariable(const std::string& mangled);

}  // namespace cubelab::op
