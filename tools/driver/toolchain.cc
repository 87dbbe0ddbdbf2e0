#include "tools/driver/toolchain.h"

#include <filesystem>

namespace cubelab::driver {
namespace {

std::filesystem::path Prefix() { return std::filesystem::path(ExecutablePath()).parent_path().parent_path(); }

}  // namespace

const char* const CLANG = CUBELAB_CLANG;
const char* const LINKER = CUBELAB_LLD;
const char* const OBJCOPY = CUBELAB_OBJCOPY;
const char* const ARCHIVER = CUBELAB_AR;
const char* const VERSION = CUBELAB_VERSION;

std::string ExecutablePath() { return std::filesystem::read_symlink("/proc/self/exe"); }
std::string IncludeDirectory() { return Prefix() / "include"; }
std::string KernelLibraryDirectory() { return Prefix() / "library"; }
std::string LibraryDirectory() { return Prefix() / "lib"; }

}  // namespace cubelab::driver
