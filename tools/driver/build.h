// Everything that cubelab-c++ does, as one call.
#pragma once

#include "tools/driver/options.h"
#include "tools/driver/passes.h"

namespace cubelab::driver {

/// Compiles the sources side by side, then links or archives them as the options say. Prints no diagnostics.
/// Throws std::exception when something other than the user's program is at fault.
Outcome Build(const Options& options);

}  // namespace cubelab::driver
