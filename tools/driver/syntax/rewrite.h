// From preprocessed Ascend C to standard C++ for one pass.
#pragma once

#include <string>
#include <string_view>

#include "tools/driver/pass.h"
#include "tools/driver/syntax/launch_function.h"

namespace cubelab::driver {

struct RewrittenSource {
    std::string text;
    /// False when a core pass has no kernel and no function for other sources, and need not be compiled.
    bool needed = false;
    /// True when the source has no kernel, but its own file defines functions for the cores. They are then all emitted.
    bool worthChecking = false;
    /// True when a function's body is left out, so that warnings about unused names would be wrong.
    bool partial = false;
    std::vector<LaunchFunction> launchFunctions;
    bool launchesKernels = false;  // with <<<>>>
};

RewrittenSource Rewrite(std::string_view preprocessed, Pass pass, int arch, bool withLaunchFunctions = false);

}  // namespace cubelab::driver
