// Noticing that a source was written for another architecture than the one it is compiled for.
#pragma once

#include <string>

#include "tools/driver/options.h"
#include "tools/driver/passes.h"

namespace cubelab::driver {

/// A note if the source failed here and compiles for another architecture. A warning if one of its kernels does
/// nothing here and something there. Otherwise empty.
std::string ArchitectureHint(const Options& options, const Source& source, const PassesOutcome& outcome,
                             const std::string& stem);

}  // namespace cubelab::driver
