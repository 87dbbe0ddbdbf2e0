// The cache's directory. Processes share it without waiting for each other: a file gets its final name only when it is
// complete, and a program is locked against removal for as long as it runs.
#pragma once

#include <cstdint>
#include <string>

namespace cubelab::driver {

inline constexpr const char* PARTIAL_EXTENSION = ".partial";

class Store {
public:
    /// Takes its place and size from the environment.
    Store();

    /// Creates the directory, and throws unless it can be written. Finding a build needs neither.
    void PrepareToWrite() const;

    std::string Path(const std::string& name) const;
    bool Holds(const std::string& path) const { return path.starts_with(Path("")); }
    static std::string NewName();

    /// Removes the files that were used longest ago, until the rest fit.
    void Trim() const;

private:
    std::string directory_;
    uint64_t capacityBytes_;
};

}  // namespace cubelab::driver
