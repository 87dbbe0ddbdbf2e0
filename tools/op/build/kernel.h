// An operator's kernel, built for one combination of types and one tiling key, and loaded into this process.
#pragma once

#include <filesystem>

#include "tools/op/call.h"

namespace cubelab::op {

struct KernelSource {
    std::filesystem::path file;
    std::vector<std::string> options;  // of cubelab-c++, with absolute paths
};

struct Kernel {
    /// Takes a pointer for each of the kernel's parameters. The workspace is the whole one, the system's part first.
    void (*launch)(int64_t blocks, void* stream, void* const* arguments);
    std::string warnings;
    bool wasBuilt;  // just now
};

/// Through the cache. Throws driver::CompileError.
Kernel BuildKernel(const Definition& definition, const KernelSource& source, const Combination& combination,
                   uint64_t key);

}  // namespace cubelab::op
