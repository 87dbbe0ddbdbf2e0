#include "tools/driver/toolchain.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "model/chip/chip.h"
#include "tools/driver/system/process.h"

namespace cubelab::driver {
namespace {

namespace fs = std::filesystem;

constexpr int OLDEST_CLANG = 17;

/// Resolved once, since the library may have been loaded by a relative path.
const fs::path& Prefix()
{
    static const fs::path prefix = [] {
        Dl_info runtime = {};
        dladdr(&DefaultChip(), &runtime);
        return fs::canonical(runtime.dli_fname).parent_path().parent_path();
    }();
    return prefix;
}

[[noreturn]] void AskForLlvm(const std::string& problem)
{
    throw std::runtime_error(
        fmt::format("{}\nKernels need clang {} or newer, with lld and LLVM's tools. Install them with one of\n"
                    "    apt-get install clang-19 lld-19 llvm-19\n"
                    "    conda install -c conda-forge clangxx=19 lld=19 llvm-tools=19\n"
                    "or name a clang++ in CUBELAB_CLANG.",
                    problem, OLDEST_CLANG));
}

std::string Environment(const char* name)
{
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/// The first of these that can be run, looking for those with no slash on the PATH. Empty if there is none.
std::string FindProgram(std::initializer_list<std::string> names)
{
    for (const std::string& name : names) {
        std::istringstream directories(name.find('/') == std::string::npos ? Environment("PATH") : ".");
        for (std::string directory; std::getline(directories, directory, ':');) {
            if (const fs::path path = fs::path(directory) / name; access(path.c_str(), X_OK) == 0) {
                return fs::absolute(path);
            }
        }
    }
    return "";
}

std::string FindClang()
{
    const std::string named = Environment("CUBELAB_CLANG");
    const std::string clang = named.empty() ? FindProgram({CUBELAB_CLANG, CUBELAB_CLANG_NAMES}) : FindProgram({named});
    if (clang.empty()) {
        AskForLlvm(named.empty() ? "there is no clang++ on the PATH"
                                 : fmt::format("CUBELAB_CLANG names '{}', which cannot be run", named));
    }
    if (clang != CUBELAB_CLANG) {
        const ProcessResult version = Run({{clang, "-dumpversion"}});
        if (const int major = std::atoi(version.out.c_str()); major < OLDEST_CLANG) {
            AskForLlvm(fmt::format("{} is version {}", clang, major));
        }
    }
    return clang;
}

std::string FindCompanion(const std::string& clang, const std::string& name)
{
    const std::string found = FindProgram({fs::canonical(clang).parent_path() / name, name});
    if (found.empty()) {
        AskForLlvm(fmt::format("there is no {} beside {} or on the PATH", name, clang));
    }
    return found;
}

}  // namespace

const char* const VERSION = CUBELAB_VERSION;

const LlvmTools& Llvm()
{
    static const LlvmTools tools = [] {
        const std::string clang = FindClang();
        return LlvmTools{clang, FindCompanion(clang, "ld.lld"), FindCompanion(clang, "llvm-objcopy"),
                         FindCompanion(clang, "llvm-ar")};
    }();
    return tools;
}

std::string DriverPath() { return Prefix() / "bin/cubelab-c++"; }
std::string IncludeDirectory() { return Prefix() / "include"; }
std::string KernelLibraryDirectory() { return Prefix() / "library"; }
std::string MacroGuardDirectory() { return Prefix() / "macro_guard"; }
std::string LibraryDirectory() { return Prefix() / "lib"; }

std::string StandardLibraryDirectory()
{
    Dl_info standard = {};
    dladdr(dlsym(RTLD_DEFAULT, "__cxa_throw"), &standard);
    return fs::path(standard.dli_fname).parent_path();
}

}  // namespace cubelab::driver
