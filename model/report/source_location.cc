#include "model/report/source_location.h"

#include <backtrace.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <mutex>

namespace cubelab {
namespace {

void IgnoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

/// libbacktrace puts the compiler's directory even before the absolute path of a main source.
std::string_view WithoutSecondRoot(std::string_view file)
{
    const size_t joint = file.find("//");
    std::error_code ignored;
    const bool isJoined = joint != std::string_view::npos && !std::filesystem::exists(file, ignored) &&
                          std::filesystem::exists(file.substr(joint + 1), ignored);
    return isJoined ? file.substr(joint + 1) : file;
}

int AddFrame(void* frames, uintptr_t /*address*/, const char* file, int line, const char* /*function*/)
{
    if (file != nullptr && line != 0) {
        const std::string path = std::filesystem::path(WithoutSecondRoot(file)).lexically_normal();
        static_cast<std::vector<SourceLocation>*>(frames)->push_back({path, line});
    }
    return 0;
}

/// The headers lie beside the directory of this library.
bool IsInOurHeaders(const SourceLocation& frame)
{
    Dl_info self = {};
    dladdr(reinterpret_cast<const void*>(&IsInOurHeaders), &self);
    std::error_code ignored;
    const auto resolved = [&](const auto& path) { return std::filesystem::weakly_canonical(path, ignored); };
    const std::filesystem::path prefix = resolved(self.dli_fname).parent_path().parent_path();
    return std::ranges::any_of(std::array{"library", "include/sdk", "include/matmul"}, [&](const char* folder) {
        return resolved(frame.file).string().starts_with(resolved(prefix / folder).string() + "/");
    });
}

}  // namespace

std::vector<SourceLocation> Locate(const void* returnAddress)
{
    Dl_info binary = {};
    if (dladdr(returnAddress, &binary) == 0) {
        return {{"unknown code"}};
    }
    // A state knows only the binaries that were loaded when it was made, and cannot be freed.
    static std::mutex mutex;
    static auto& states = *new std::map<const void*, backtrace_state*>;
    const std::lock_guard lock(mutex);
    backtrace_state*& state = states[binary.dli_fbase];
    if (state == nullptr) {
        state = backtrace_create_state(nullptr, 0, IgnoreError, nullptr);
    }
    std::vector<SourceLocation> frames;
    backtrace_pcinfo(state, reinterpret_cast<uintptr_t>(returnAddress) - 1, AddFrame, IgnoreError, &frames);
    if (frames.empty()) {
        frames.push_back({binary.dli_fname});
    }
    if (const auto own = std::ranges::find_if_not(frames, IsInOurHeaders); own != frames.end()) {
        std::for_each(frames.begin(), own, [](SourceLocation& frame) { frame.isCallee = true; });
        std::reverse(frames.begin(), own + 1);
    }
    return frames;
}

std::string ToString(const SourceLocation& location)
{
    std::error_code ignored;
    const std::string here = std::filesystem::current_path(ignored).string() + "/";
    const std::string file = location.file.starts_with(here) ? location.file.substr(here.size()) : location.file;
    return location.line == 0 ? file : fmt::format("{}:{}", file, location.line);
}

}  // namespace cubelab
