#pragma once

#include <string>

#include "tools/driver/device/device_source.h"

namespace cubelab::driver {

/// A warning for each kernel that the cores' text launches and the host's does not. Such a launch never happens.
std::string WarnOfHiddenLaunches(const DeviceSource& cores, const std::string& hostText);

}  // namespace cubelab::driver
