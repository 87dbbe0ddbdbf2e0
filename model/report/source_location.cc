#include "model/report/source_location.h"

#include <backtrace.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include "model/report/site_mark.h"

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

std::string ShortName(const char* function)
{
    std::string name = function == nullptr ? "" : boost::core::demangle(function);
    boost::erase_all(name, "(anonymous namespace)");
    std::string outside;  // of any template's arguments
    for (int depth = 0; const char letter : name) {
        if (letter == '(' && depth == 0) {
            break;
        }
        depth += letter == '<' ? 1 : 0;
        outside.append(depth == 0 ? 1 : 0, letter);
        depth -= letter == '>' && depth > 0 ? 1 : 0;
    }
    return outside.substr(outside.find_last_of(": ") + 1);
}

int AddFrame(void* frames, uintptr_t /*address*/, const char* file, int line, const char* function)
{
    if (file != nullptr && line != 0) {
        const std::string path = std::filesystem::path(WithoutSecondRoot(file)).lexically_normal();
        static_cast<std::vector<SourceLocation>*>(frames)->push_back({path, line, ShortName(function)});
    }
    return 0;
}

bool IsInOurHeaders(const SourceLocation& frame)
{
    std::error_code ignored;
    const auto resolved = [&](const auto& path) { return std::filesystem::weakly_canonical(path, ignored); };
    const std::filesystem::path prefix = InstallationPrefix();
    const std::string file = resolved(frame.file);
    const auto isIn = [&](const char* folder) { return file.starts_with(resolved(prefix / folder).string() + "/"); };
    return std::ranges::any_of(std::array{"library", "include/sdk", "include/matmul", "include/model"}, isIn) ||
           file.find("/include/c++/") != std::string::npos;
}

struct MarkedCalls {
    std::mutex mutex;
    std::set<std::pair<SiteMark, const char*>> calls;
};

MarkedCalls& KnownCalls()
{
    static auto& known = *new MarkedCalls;  // findings are still located at exit
    return known;
}

/// The user's call that led to a marked site, or null. Each object has its own copy of our functions, so it is near.
const void* CallerOf(const void* site)
{
    const auto distance = [&](const char* call) { return std::abs(call - static_cast<const char*>(Unmarked(site))); };
    const std::lock_guard lock(KnownCalls().mutex);
    const char* nearest = nullptr;
    for (const auto& [mark, call] : KnownCalls().calls) {
        if (mark == MarkOf(site) && (nearest == nullptr || distance(call) < distance(nearest))) {
            nearest = call;
        }
    }
    return nearest;
}

/// The innermost frame stands first.
std::vector<SourceLocation> FramesAt(const void* returnAddress)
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
    return frames;
}

/// The sites that SiteAt has made up. Each is the address of its own key in `known`.
struct MadeUpSites {
    std::mutex mutex;
    std::set<std::string> known;
    std::map<const void*, std::vector<SourceLocation>> frames;
};

MadeUpSites& MadeUp()
{
    static auto& sites = *new MadeUpSites;  // findings are still located at exit
    return sites;
}

}  // namespace

const std::string& InstallationPrefix()
{
    static const auto& prefix = *new std::string([] {
        Dl_info self = {};
        dladdr(reinterpret_cast<const void*>(&IsInOurHeaders), &self);
        std::error_code ignored;
        return std::filesystem::weakly_canonical(self.dli_fname, ignored).parent_path().parent_path();
    }());
    return prefix;
}

const void* SiteAt(const std::vector<SourceLocation>& frames)
{
    std::string key;
    for (const SourceLocation& frame : frames) {
        key += fmt::format("{}:{} {}\n", frame.file, frame.line, frame.function);
    }
    const std::lock_guard lock(MadeUp().mutex);
    return MadeUp().frames.emplace(&*MadeUp().known.insert(key).first, frames).first->first;
}

bool IsUsers(const SourceLocation& location)
{
    const auto isIn = [&](const char* folder) { return location.file.find(folder) != std::string::npos; };
    return location.line != 0 && !isIn("/python/stand_ins/") && !isIn("/site-packages/torch_npu/");
}

std::vector<SourceLocation> Locate(const void* returnAddress)
{
    if (const std::lock_guard lock(MadeUp().mutex); MadeUp().frames.contains(returnAddress)) {
        return MadeUp().frames[returnAddress];
    }
    std::vector<SourceLocation> frames = FramesAt(Unmarked(returnAddress));
    if (std::ranges::all_of(frames, IsInOurHeaders)) {
        const void* caller = CallerOf(returnAddress);
        return caller == nullptr ? frames : Locate(caller);
    }
    std::erase_if(frames, IsInOurHeaders);
    return frames;
}

void NoteMarkedCall(SiteMark mark, const void* returnAddress)
{
    const std::lock_guard lock(KnownCalls().mutex);
    KnownCalls().calls.emplace(mark, static_cast<const char*>(returnAddress));
}

std::string ToString(const SourceLocation& location)
{
    std::error_code ignored;
    const std::string here = std::filesystem::current_path(ignored).string() + "/";
    const std::string file = location.file.starts_with(here) ? location.file.substr(here.size()) : location.file;
    return location.line == 0 ? file : fmt::format("{}:{}", file, location.line);
}

}  // namespace cubelab
