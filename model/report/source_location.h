// Call sites are return addresses until something is reported. Only then is the debug information read.
#pragma once

#include <string>
#include <vector>

namespace cubelab {

struct SourceLocation {
    std::string file;
    int line = 0;               // 0 when the code has no line information; `file` then names its binary
    std::string function = {};  // without its class or its template arguments; empty if unknown
};

/// The call before `returnAddress` and the calls that it was inlined into. The innermost stands first. Those in
/// cubelab's own headers are left out, unless there is no other. Never empty.
std::vector<SourceLocation> Locate(const void* returnAddress);

/// What stands for a return address in code that has none, such as Python's: Locate gives `frames` for it.
const void* SiteAt(const std::vector<SourceLocation>& frames);

/// False for code without line information, and for the packages that stand in for the vendor's.
bool IsUsers(const SourceLocation& location);

/// The folder that has this library's, and the headers. In a wheel it is the Python package.
const std::string& InstallationPrefix();

/// As a compiler writes it: file:line, relative to the working directory where the file is below it.
std::string ToString(const SourceLocation& location);

}  // namespace cubelab
