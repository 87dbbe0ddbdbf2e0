// One source through its passes: preprocess, rewrite the dialect's tokens, compile.
#pragma once

#include <set>
#include <string>

#include "tools/driver/object/merge.h"
#include "tools/driver/options.h"
#include "tools/driver/syntax/launch_function.h"

namespace cubelab::driver {

struct Outcome {
    bool succeeded = true;
    std::string diagnostics;
    std::set<std::string> inputs;  // every file that was read
};

struct PassesOutcome : Outcome {
    PassObjects objects;  // without paths when the goal is to check the syntax
};

/// For Ascend C. The names of the files that it writes start with `stem`.
PassesOutcome RunPasses(const Options& options, const Source& source, const std::string& stem);

struct KernelsOutcome : Outcome {
    std::vector<LaunchFunction> launchFunctions;
    bool launchesKernels = false;  // with <<<>>>
};

/// Only preprocesses the source.
KernelsOutcome FindKernels(const Options& options, const Source& source, const std::string& stem);

/// Writes aclrtlaunch_NAME.h for each kernel of the source.
Outcome WriteLaunchHeaders(const KernelsOutcome& kernels, const std::string& directory);

/// For a source in another language, and for -E, which shows the host pass. The output "-" is standard output.
Outcome RunHostPassAlone(const Options& options, const Source& source, const std::string& stem,
                         const std::string& output);

}  // namespace cubelab::driver
