// The options that clang gets in each pass.
#pragma once

#include <string>
#include <vector>

#include "tools/driver/options.h"
#include "tools/driver/pass.h"
#include "tools/driver/system/process.h"

namespace cubelab::driver {

/// Clang with the user's flags and the pass's own, for both preprocessing and compiling.
Command CompilerCommand(const Options& options, const Source& source, Pass pass);

/// The user's macros and include paths, then cubelab's.
std::vector<std::string> PreprocessorFlags(const Options& options, const Source& source, Pass pass);

/// Where cubelab's own headers are.
std::vector<std::string> SystemIncludeDirectories();

std::string NpuArchMacro(const Architecture& arch);

/// For a second try at a host pass that failed. An operator's kernel has no host pass in the vendor's build, so it may
/// rely on __CCE_AICORE__ too.
std::vector<std::string> LenientHostMacros(const Options& options);

}  // namespace cubelab::driver
