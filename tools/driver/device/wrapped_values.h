#pragma once

#include "tools/driver/device/device_code.h"

namespace cubelab::driver {

/// Makes the user's code report a value that is too large for its type (sdk/dialect/wrapped_value.h), but only one that
/// goes on to be an offset in memory, or a count or a stride of an instruction. Other wraps are often meant.
void WatchForWrappedValues(const DeviceCode& code);

}  // namespace cubelab::driver
