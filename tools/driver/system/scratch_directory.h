#pragma once

#include <string>

namespace cubelab::driver {

/// A new temporary directory that goes away with this object. Ctrl-C and SIGTERM take effect once all have gone.
class ScratchDirectory {
public:
    ScratchDirectory();
    ScratchDirectory(const ScratchDirectory&) = delete;
    ScratchDirectory& operator=(const ScratchDirectory&) = delete;
    ~ScratchDirectory();

    const std::string& Path() const { return path_; }
    /// True when a signal is waiting, and no more work should start.
    static bool Interrupted();

private:
    std::string path_;
};

}  // namespace cubelab::driver
