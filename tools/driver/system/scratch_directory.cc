#include "tools/driver/system/scratch_directory.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <mutex>

namespace cubelab::driver {
namespace {

std::atomic<int> pendingSignal = 0;

// The first directory defers the signals, and the last one to go restores them.
std::mutex mutex;
int directories = 0;
struct sigaction oldInterrupt;
struct sigaction oldTerminate;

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
    const std::scoped_lock lock(mutex);
    if (directories++ == 0) {
        oldInterrupt = Defer(SIGINT);
        oldTerminate = Defer(SIGTERM);
    }
}

ScratchDirectory::~ScratchDirectory()
{
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
    const std::scoped_lock lock(mutex);
    if (--directories > 0) {
        return;
    }
    sigaction(SIGINT, &oldInterrupt, nullptr);
    sigaction(SIGTERM, &oldTerminate, nullptr);
    if (const int signal = pendingSignal.exchange(0)) {
        std::raise(signal);
    }
}

bool ScratchDirectory::Interrupted() { return pendingSignal != 0; }

}  // namespace cubelab::driver
