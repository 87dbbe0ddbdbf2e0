#pragma once

#include <string>
#include <utility>

namespace cubelab::driver {

/// A file of the cache that no process removes while this object lives.
class HeldFile {
public:
    HeldFile() = default;
    /// Also marks the file as used.
    explicit HeldFile(const std::string& path);
    HeldFile(HeldFile&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    HeldFile& operator=(HeldFile&& other) noexcept;
    ~HeldFile();

    /// False if the file is not there.
    explicit operator bool() const { return descriptor_ >= 0; }

    /// Leaves the hold to the program that this process becomes.
    void KeepAcrossExec();
    /// Keeps it until this process ends, at the cost of no descriptor.
    void KeepUntilExit();

    /// Does nothing to a file that some process holds.
    static bool RemoveIfIdle(const std::string& path);

private:
    int descriptor_ = -1;
};

}  // namespace cubelab::driver
