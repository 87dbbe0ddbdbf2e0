// Call sites are return addresses until something is reported. Only then is the debug information read.
#pragma once

#include <string>
#include <vector>

namespace cubelab {

struct SourceLocation {
    std::string file;
    int line = 0;           // 0 when the code has no line information; `file` then names its binary
    bool isCallee = false;  // of the frame that stands first
};

/// The call before `returnAddress` and the calls that it was inlined into. The innermost one outside cubelab's own
/// headers stands first, then those that it leads to, then its callers. Never empty.
std::vector<SourceLocation> Locate(const void* returnAddress);

/// As a compiler writes it: file:line, relative to the working directory where the file is below it.
std::string ToString(const SourceLocation& location);

}  // namespace cubelab
