// The cache's directory. Processes share it without waiting for each other: a file gets its final name only when it is
// complete, and a program is locked against removal for as long as it runs.
#pragma once

#include <cstdint>
#include <string>

namespace cubelab::driver {

inline constexpr const char* PARTIAL_EXTENSION = ".partial";

class Store {
public:
    /// Takes its place and size from the environment, and creates the directory.
    Store();

    std::string Path(const std::string& name) const;
    static std::string NewName();

    /// Marks the file as used, and keeps it until this process ends, across exec too. False if it is not there.
    static bool Hold(const std::string& path);
    /// Does nothing to a file that some process holds.
    static bool Remove(const std::string& path);
    /// Removes the files that were used longest ago, until the rest fit.
    void Trim() const;

private:
    std::string directory_;
    uint64_t capacityBytes_;
};

}  // namespace cubelab::driver
