#pragma once

#include "tools/driver/device/device_code.h"

namespace cubelab::driver {

/// Tells the model of each call from the user's code to a function of our headers that may not be inlined, so that a
/// finding there can name the user's line (model/report/site_mark.h).
void MarkLibraryCalls(const DeviceCode& code);

}  // namespace cubelab::driver
