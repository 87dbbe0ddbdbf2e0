// Where the driver's parts are: LLVM's on this system, cubelab's own relative to libcubelab.
#pragma once

#include <string>

namespace cubelab::driver {

extern const char* const VERSION;

struct LlvmTools {
    std::string clang;
    std::string linker;
    std::string objcopy;
    std::string archiver;
};

/// Those of the clang that CUBELAB_CLANG names, or else of the one that built cubelab, or else of one on the PATH.
/// Throws std::runtime_error, saying what to install, if one is missing or too old.
const LlvmTools& Llvm();

std::string DriverPath();
std::string IncludeDirectory();
/// The headers of library/, which come ahead of the others.
std::string KernelLibraryDirectory();
/// Comes first of all, and keeps a program's macros out of our headers.
std::string MacroGuardDirectory();
std::string LibraryDirectory();
/// Of the libstdc++ that libcubelab runs with. In a conda environment the system's own may be too old for it.
std::string StandardLibraryDirectory();

}  // namespace cubelab::driver
