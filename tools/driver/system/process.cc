#include "tools/driver/system/process.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <semaphore>
#include <system_error>
#include <thread>

#include "tools/driver/system/files.h"
#include "tools/driver/system/scratch_directory.h"

namespace cubelab::driver {
namespace {

/// Collects a stream in memory. Unlike a pipe, it never blocks the writer.
class Capture {
public:
    Capture() = default;
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture() { close(descriptor_); }

    int Descriptor() const { return descriptor_; }
    std::string Text() const { return ReadFile("/proc/self/fd/" + std::to_string(descriptor_)); }

private:
    int descriptor_ = memfd_create("cubelab", MFD_CLOEXEC);
};

std::vector<char*> ArgumentVector(const Command& command)
{
    std::vector<char*> arguments;
    arguments.reserve(command.words.size() + 1);
    for (const std::string& word : command.words) {
        arguments.push_back(const_cast<char*>(word.c_str()));
    }
    arguments.push_back(nullptr);
    return arguments;
}

}  // namespace

Command& Command::Add(std::string word)
{
    words.push_back(std::move(word));
    return *this;
}

Command& Command::Add(const std::vector<std::string>& more)
{
    words.insert(words.end(), more.begin(), more.end());
    return *this;
}

Command& Command::Add(std::initializer_list<std::string> more)
{
    words.insert(words.end(), more);
    return *this;
}

ProcessResult Run(const Command& command)
{
    // The three passes of a source finish soonest side by side, even on two processors.
    static std::counting_semaphore<> slots(std::max(3U, std::thread::hardware_concurrency()));
    const std::vector<char*> arguments = ArgumentVector(command);
    const Capture out;
    const Capture err;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, out.Descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err.Descriptor(), STDERR_FILENO);

    slots.acquire();
    pid_t child = 0;
    int status = 0;
    const int error = ScratchDirectory::Interrupted()
                          ? EINTR
                          : posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    while (error == 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    slots.release();

    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot run '" + command.words[0] + "'");
    }
    if (WIFSIGNALED(status)) {
        const int signal = WTERMSIG(status);
        return {128 + signal, out.Text(),
                err.Text() + command.words[0] + ": error: ended by signal " + std::to_string(signal) + "\n"};
    }
    return {WEXITSTATUS(status), out.Text(), err.Text()};
}

void RunOrThrow(const Command& command)
{
    const ProcessResult result = Run(command);
    if (result.status != 0) {
        throw std::runtime_error(command.words[0] + " failed:\n" + result.err);
    }
}

void Become(const std::string& program, const Command& command)
{
    execv(program.c_str(), ArgumentVector(command).data());
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot run '" + program + "'");
}

}  // namespace cubelab::driver
