#include "tools/driver/system/scratch_directory.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace cubelab::driver {
namespace {

std::atomic<int> pendingSignal = 0;

/// Returns the former action. A signal that was ignored stays ignored.
struct sigaction Defer(int signal)
{
    struct sigaction old = {};
    sigaction(signal, nullptr, &old);
    if (old.sa_handler != SIG_IGN) {
        std::signal(signal, [](int received) { pendingSignal = received; });
    }
    return old;
}

}  // namespace

ScratchDirectory::ScratchDirectory() : path_(std::filesystem::temp_directory_path() / "cubelab-XXXXXX")
{
    if (mkdtemp(path_.data()) == nullptr) {
        const int cause = errno;
        throw std::system_error(cause, std::generic_category(), "cannot create '" + path_ + "'");
    }
    oldInterrupt_ = Defer(SIGINT);
    oldTerminate_ = Defer(SIGTERM);
}

ScratchDirectory::~ScratchDirectory()
{
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
    sigaction(SIGINT, &oldInterrupt_, nullptr);
    sigaction(SIGTERM, &oldTerminate_, nullptr);
    if (const int signal = pendingSignal.exchange(0)) {
        std::raise(signal);
    }
}

bool ScratchDirectory::Interrupted() { return pendingSignal != 0; }

}  // namespace cubelab::driver
