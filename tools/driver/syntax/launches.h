#pragma once

#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {

/// Turns each `Kernel<<<configuration>>>(arguments)` into `(LaunchScope(configuration), Kernel(arguments))`.
/// Returns whether there is any.
bool RewriteLaunches(Tokens& tokens);

}  // namespace cubelab::driver
