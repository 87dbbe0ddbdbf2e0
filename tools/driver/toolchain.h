// Where the driver's parts are: LLVM's where the build found them, cubelab's own relative to the executable.
#pragma once

#include <string>

namespace cubelab::driver {

extern const char* const CLANG;
extern const char* const LINKER;
extern const char* const OBJCOPY;
extern const char* const ARCHIVER;
extern const char* const VERSION;

std::string ExecutablePath();
std::string IncludeDirectory();
/// The headers of library/, which come ahead of the others.
std::string KernelLibraryDirectory();
std::string LibraryDirectory();

}  // namespace cubelab::driver
