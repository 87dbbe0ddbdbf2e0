// What surrounds the main function of a program that was written for the card. Such a program knows nothing of cubelab,
// so this reads its settings from the environment, gives it a runtime, and at its end writes its report and decides its
// exit status. Nothing else in the model ends the process.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cubelab {

class Runtime;
struct Gate;
struct LaunchRecord;

/// Made on first use. If its log still holds an error at exit, the status is 1: most programs ignore ACL's codes.
Runtime& ProgramRuntime();

/// CUBELAB_CHECK, or else true.
bool ChecksWanted();

/// By CUBELAB_BASELINE and CUBELAB_WERROR, where no other is given. The program reads each baseline once, and at exit
/// says what it has accepted. Throws std::invalid_argument for a bad one.
Gate ProgramGate(const std::optional<std::string>& baseline = {}, std::optional<bool> warningsFail = {});

/// See test_runner.h. Throws as ProgramGate does.
void HandProgramToTestRunner();
/// Those since the last call. They are kept only for a report or a test runner.
std::vector<LaunchRecord> TakeProgramLaunches();

/// Prints `message` and ends the process with status 2, for a mistake in how the program was built or started.
[[noreturn]] void ExitForBadUsage(const std::string& message);

}  // namespace cubelab
