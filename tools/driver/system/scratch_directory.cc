#include "tools/driver/system/scratch_directory.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace cubelab::driver {
namespace {

std::atomic<int> pendingSignal = 0;

/// Returns the former handler. A signal that was ignored stays ignored.
auto Defer(int signal)
{
    const auto old = std::signal(signal, [](int received) { pendingSignal = received; });
    if (old == SIG_IGN) {
        std::signal(signal, SIG_IGN);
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
    std::signal(SIGINT, oldInterrupt_);
    std::signal(SIGTERM, oldTerminate_);
    if (const int signal = pendingSignal.exchange(0)) {
        std::raise(signal);
    }
}

bool ScratchDirectory::Interrupted() { return pendingSignal != 0; }

}  // namespace cubelab::driver
