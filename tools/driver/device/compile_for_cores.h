// A core pass stops between clang's front end and its optimiser, where the driver checks the code and adds to it.
#pragma once

#include <string>

#include "tools/driver/device/device_source.h"
#include "tools/driver/options.h"
#include "tools/driver/system/process.h"

namespace cubelab::driver {

/// The options that make clang's front end write STEM.ll.
std::vector<std::string> FrontEndOptions(const std::string& stem);

/// Checks STEM.ll, and then has `compiler` make STEM.o of it if `wantsObject`.
ProcessResult FinishCorePass(const Options& options, const DeviceSource& source, Command compiler,
                             const std::string& stem, bool wantsObject);

}  // namespace cubelab::driver
