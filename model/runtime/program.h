// What surrounds the main function of a program that was written for the card. Such a program knows nothing of cubelab,
// so this reads its settings from the environment, gives it a runtime, and at its end writes its report and decides its
// exit status. Nothing else in the model ends the process.
#pragma once

#include <string>

namespace cubelab {

class Runtime;

/// Made on first use. If its log still holds an error at exit, the status is 1: most programs ignore ACL's codes.
Runtime& ProgramRuntime();

/// CUBELAB_CHECK, or else true.
bool ChecksWanted();

/// Prints `message` and ends the process with status 2, for a mistake in how the program was built or started.
[[noreturn]] void ExitForBadUsage(const std::string& message);

}  // namespace cubelab
