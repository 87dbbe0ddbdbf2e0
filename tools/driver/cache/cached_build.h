// Building a program once, and finding it again for as long as nothing that went into it has changed.
#pragma once

#include <string>
#include <vector>

namespace cubelab::driver {

struct ProgramRequest {
    std::vector<std::string> files;  // Ascend C sources under any C++ name, C sources, objects and libraries
    std::vector<std::string> includeDirectories;
    std::vector<std::string> macros;
    std::string chip;
};

struct CachedProgram {
    std::string path;         // empty if it does not compile; otherwise there until this process ends
    std::string diagnostics;  // of the compile, however long ago that was
    bool built = false;       // just now
};

CachedProgram BuildCached(const ProgramRequest& request);

/// A shared library, from Ascend C that is given as text. The paths in `request` must be absolute.
CachedProgram BuildCachedLibrary(const std::string& source, ProgramRequest request);

}  // namespace cubelab::driver
