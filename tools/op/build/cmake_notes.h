// What an operator's CMake files say of how it is built. They are read as text and not run, since most belong to a
// larger build that needs the vendor's toolkit.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/chip/chip.h"

namespace cubelab::op {

struct KernelNotes {
    std::filesystem::path file;        // within op_kernel; empty if they name none
    std::vector<std::string> options;  // those that change what the kernel does
};

/// False for the options that only tune or debug the vendor's compiler.
bool ChangesKernel(const std::string& option);
/// Takes a compute unit, such as ascend910b.
bool NamesChip(const std::string& unit, const Chip& chip);

KernelNotes ReadKernelNotes(const std::filesystem::path& directory, const std::string& name, const Chip& chip);

/// The -D options that tiling is built with, from the directory of the host code up to the repository's root,
/// and from the directories that those always add.
std::vector<std::string> ReadHostMacros(const std::filesystem::path& host, const std::filesystem::path& root);

}  // namespace cubelab::op
