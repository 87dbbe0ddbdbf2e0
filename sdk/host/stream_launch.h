// What <<<>>> calls. This header is part of every kernel's compilation, so it stays small and C++17.
#pragma once

#include "model/machine/launch.h"

namespace cubelab::sdk {

/// Runs the kernel to its end. If it fails, the next synchronisation of its stream or of the device returns the error.
void LaunchOnStream(const LaunchRequest& request);

}  // namespace cubelab::sdk
