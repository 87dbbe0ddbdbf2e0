// An operator's host code as a library in this process: its own sources, and those of its repository that they call.
#pragma once

#include "tools/op/project.h"

namespace cubelab::op {

struct HostLibrary {
    std::vector<Registration> registrations;
    std::string warnings;
};

/// Takes a settled project. Each source is cached by itself. Throws driver::CompileError.
HostLibrary LoadHostLibrary(const Project& project);

}  // namespace cubelab::op
