// Building a program through the cache.
#pragma once

#include <string>
#include <vector>

#include "tools/driver/cache/cached_file.h"

namespace cubelab::driver {

struct ProgramRequest {
    std::vector<std::string> files;  // Ascend C sources under any C++ name, C sources, objects and libraries
    std::vector<std::string> includeDirectories;
    std::vector<std::string> macros;
    std::string chip;
};

CachedFile BuildCached(const ProgramRequest& request);

/// A shared library, from Ascend C that is given as text. The paths in `request` must be absolute.
CachedFile BuildCachedLibrary(const std::string& source, ProgramRequest request);

}  // namespace cubelab::driver
