#include "tools/op/build/source_tree.h"

#include <unistd.h>

#include <algorithm>
#include <set>

namespace cubelab::op {
namespace {

namespace fs = std::filesystem;

bool HasPart(const fs::path& path, const std::set<std::string>& names)
{
    return std::ranges::any_of(path, [&](const fs::path& part) { return names.contains(part); });
}

bool IsSkipped(const fs::path& directory)
{
    static const std::set<std::string> NAMES = {"test", "tests", "examples", "docs", "stub", "stubs", "build_out"};
    const std::string name = directory.filename();
    return name.starts_with('.') || NAMES.contains(name) || exists(directory / "CMakeCache.txt");
}

/// The checkout, or without one the top of the CMake project.
fs::path RootOf(const fs::path& home)
{
    fs::path top = home.parent_path();
    bool isUnbroken = true;
    for (fs::path directory = home; directory.has_relative_path(); directory = directory.parent_path()) {
        if (exists(directory / ".git")) {
            return directory;
        }
        if (directory.native().size() < top.native().size()) {
            isUnbroken = isUnbroken && exists(directory / "CMakeLists.txt");
            top = isUnbroken ? directory : top;
        }
    }
    return top;
}

ptrdiff_t SharedDepth(const fs::path& a, const fs::path& b)
{
    return std::distance(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first);
}

/// How many of the names, from the last one back, the path has in that order.
size_t MatchedNames(const std::vector<std::string>& names, const fs::path& path)
{
    size_t matched = 0;
    for (auto part = path.end(); part != path.begin() && matched < names.size();) {
        matched += *--part == names[names.size() - 1 - matched] ? 1 : 0;
    }
    return matched;
}

}  // namespace

std::vector<fs::path> FilesUnder(const fs::path& directory)
{
    std::vector<fs::path> files;
    std::error_code broken;
    for (auto entry = fs::recursive_directory_iterator(directory, fs::directory_options::skip_permission_denied);
         entry != fs::recursive_directory_iterator(); ++entry) {
        if (entry->is_regular_file(broken)) {
            files.push_back(entry->path());
        } else if (entry->is_directory(broken) &&
                   (access(entry->path().c_str(), X_OK) != 0 || IsSkipped(entry->path()))) {
            entry.disable_recursion_pending();
        }
    }
    std::ranges::sort(files, {}, [](const fs::path& file) -> const std::string& { return file.native(); });
    return files;
}

bool IsHostSource(const fs::path& path)
{
    const std::string name = path.filename();
    return (name.ends_with(".cpp") || name.ends_with(".cc")) && !name.starts_with('.') && !name.starts_with("aclnn_") &&
           name.find("fallback") == std::string::npos &&
           !HasPart(path, {"op_api", "op_kernel", "op_kernel_aicpu", "op_graph", "framework", "fusion_pass"});
}

bool IsForOtherArchitecture(const fs::path& path, const Architecture& arch)
{
    // Repositories call dav-2201 both arch22 and arch32.
    const std::string own = "arch" + std::to_string(arch.number / 100);
    return std::ranges::any_of(path.parent_path(), [&](const std::string& part) {
        return part.size() == own.size() && part.starts_with("arch") && std::isdigit(part.back()) != 0 && part != own &&
               !(own == "arch22" && part == "arch32");
    });
}

SourceTree::SourceTree(fs::path home, const Architecture& arch)
    : home_(std::move(home)), arch_(&arch), root_(RootOf(home_))
{
}

const std::multimap<std::string, fs::path>& SourceTree::FilesByName() const
{
    std::call_once(listed_, [&] {
        // The operator itself may lie in a directory that is skipped, such as examples.
        std::vector<fs::path> tops = {root_};
        for (fs::path below = home_; below.native().size() > root_.native().size(); below = below.parent_path()) {
            if (below.parent_path() != root_ && IsSkipped(below.parent_path())) {
                tops.push_back(below);
            }
        }
        std::set<std::string> seen;
        for (const fs::path& top : tops) {
            for (const fs::path& file : FilesUnder(top)) {
                if (seen.insert(file).second) {
                    files_.emplace(file.filename(), file);
                }
            }
        }
    });
    return files_;
}

std::optional<fs::path> SourceTree::FindHeader(const fs::path& spelled, const fs::path& includer) const
{
    std::vector<std::string> names(spelled.begin(), spelled.end());
    const bool climbs = std::erase(names, "..") != 0;
    std::erase(names, ".");
    const auto merit = [&](const fs::path& file) {
        const fs::path inside = file.lexically_relative(root_);
        const bool isKernel = HasPart(home_, {"op_kernel"});
        return std::tuple(MatchedNames(names, inside), !HasPart(inside, {isKernel ? "op_host" : "op_api"}),
                          std::max(SharedDepth(file, home_), SharedDepth(file, includer)),
                          !IsForOtherArchitecture(inside, *arch_), HasPart(inside, {"op_kernel"}) == isKernel,
                          HasPart(inside, {"common"}), -std::distance(inside.begin(), inside.end()));
    };
    std::optional<fs::path> best;
    for (auto [entry, end] = FilesByName().equal_range(spelled.filename()); entry != end; ++entry) {
        const fs::path& file = entry->second;
        if (file != includer && (climbs || std::get<0>(merit(file)) == names.size()) &&
            (!best || merit(file) > merit(*best))) {
            best = file;
        }
    }
    return best;
}

std::vector<fs::path> SourceTree::HostSources() const
{
    std::vector<std::pair<ptrdiff_t, fs::path>> ranked;
    for (const auto& [name, file] : FilesByName()) {
        if ((name.ends_with(".cpp") || name.ends_with(".cc")) && IsHostSource(file.lexically_relative(root_))) {
            ranked.emplace_back(-2 * SharedDepth(file, home_) - (HasPart(file, {"common"}) ? 1 : 0), file);
        }
    }
    std::ranges::sort(ranked);
    std::vector<fs::path> sources;
    std::ranges::transform(ranked, std::back_inserter(sources), &decltype(ranked)::value_type::second);
    return sources;
}

}  // namespace cubelab::op
