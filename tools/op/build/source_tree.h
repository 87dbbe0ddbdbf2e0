// The repository around an operator. Its build files would say where headers and shared sources are, but they need the
// vendor's toolkit, so files are found by their names and by how near they lie.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "model/chip/chip.h"

namespace cubelab::op {

/// In order, without what lies in directories of tests, examples, stubs or builds.
std::vector<std::filesystem::path> FilesUnder(const std::filesystem::path& directory);

// These take a path within the operator or the repository.

/// False for kernels, and for code that calls the vendor's other operators or serves graphs alone.
bool IsHostSource(const std::filesystem::path& path);
/// By a directory such as arch35.
bool IsForOtherArchitecture(const std::filesystem::path& path, const Architecture& arch);

class SourceTree {
public:
    /// `home` is the directory of the side that is being built, such as op_kernel. Nothing is read until it is needed.
    SourceTree(std::filesystem::path home, const Architecture& arch);

    const std::filesystem::path& Root() const { return root_; }

    /// The file that an #include most likely means. Kernels name their siblings as they lie once installed, where
    /// there is no op_kernel directory.
    std::optional<std::filesystem::path> FindHeader(const std::filesystem::path& spelled,
                                                    const std::filesystem::path& includer) const;

    /// The nearest first.
    std::vector<std::filesystem::path> HostSources() const;

private:
    const std::multimap<std::string, std::filesystem::path>& FilesByName() const;

    std::filesystem::path home_;
    const Architecture* arch_;
    std::filesystem::path root_;
    mutable std::once_flag listed_;
    mutable std::multimap<std::string, std::filesystem::path> files_;
};

}  // namespace cubelab::op
