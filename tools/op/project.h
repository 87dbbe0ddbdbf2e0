// An operator's directory: op_host/ has its definition and its tiling, and op_kernel/ its kernel.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/op/build/kernel.h"

namespace cubelab::op {

struct Project {
    std::filesystem::path directory;
    std::string name;  // of the operator, if there are several
    const Chip* chip = &DefaultChip();
    std::vector<std::string> includeDirectories;
    std::vector<std::string> macros;
    std::vector<std::string> sources;  // of host code, besides those in op_host

    /// -I and -D, for both sides.
    std::vector<std::string> Flags() const;
};

/// Makes the paths absolute, and refuses a directory that is no operator's.
Project Settle(Project project);

/// Those of op_host that an aclnn call on this chip could run, and those that the user added.
std::vector<std::filesystem::path> HostSources(const Project& project);

/// The file in or below that directory that has the kernel's name. Refuses if there is none.
std::filesystem::path FindKernelFile(const std::filesystem::path& directory, const Definition& definition);

/// The kernel's file and options, as the definition and the project's CMake files give them.
KernelSource FindKernel(const Project& project, const Definition& definition);

}  // namespace cubelab::op
