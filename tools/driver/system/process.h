// Running other programs. No shell is involved, so an argument may hold any character.
#pragma once

#include <string>
#include <vector>

namespace cubelab::driver {

struct Command {
    std::vector<std::string> words;

    Command& Add(std::string word);
    Command& Add(const std::vector<std::string>& more);
    Command& Add(std::initializer_list<std::string> more);
};

struct ProcessResult {
    int status = 0;  // 128 + N after signal N
    std::string out;
    std::string err;
};

/// Runs the command to its end. Threads may call this together; those beyond the number of processors wait their turn.
/// Throws std::system_error if it cannot start.
ProcessResult Run(const Command& command);

/// For a step whose failure is not the fault of the source. Throws std::runtime_error with what the command printed.
void RunOrThrow(const Command& command);

/// Replaces this process. Throws std::system_error if it cannot.
[[noreturn]] void Become(const std::string& program, const Command& command);

}  // namespace cubelab::driver
