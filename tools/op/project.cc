#include "tools/op/project.h"

#include <algorithm>
#include <set>

#include "tools/data/refuse.h"
#include "tools/op/build/cmake_notes.h"
#include "tools/op/build/source_tree.h"

namespace cubelab::op {

namespace fs = std::filesystem;

namespace {

bool IsOperator(const fs::path& path)
{
    std::error_code unreadable;
    return is_directory(path / "op_host", unreadable);
}

/// The operator that the path is part of, or else the first one in it.
std::optional<fs::path> OperatorNear(const fs::path& path)
{
    for (fs::path above = canonical(path); above.has_relative_path(); above = above.parent_path()) {
        if (IsOperator(above)) {
            return above;
        }
    }
    std::error_code unreadable;
    const fs::directory_iterator entries(path, unreadable);
    const std::set<fs::path> inside(begin(entries), end(entries));
    const auto first = std::ranges::find_if(inside, IsOperator);
    return first == inside.end() ? std::nullopt : std::optional(*first);
}

}  // namespace

std::vector<std::string> Project::Flags() const
{
    std::vector<std::string> flags;
    for (const std::string& path : includeDirectories) {
        flags.push_back("-I" + path);
    }
    for (const std::string& macro : macros) {
        flags.push_back("-D" + macro);
    }
    return flags;
}

Project Settle(Project project)
{
    if (!exists(project.directory)) {
        data::Refuse("there is no directory '{}'", project.directory.string());
    }
    if (!IsOperator(project.directory)) {
        const std::optional<fs::path> near = OperatorNear(project.directory);
        data::Refuse("'{}' {}; an operator is a directory with op_host and op_kernel{}", project.directory.string(),
                     is_directory(project.directory) ? "has no op_host" : "is a file",
                     near ? fmt::format(", such as '{}'", near->string()) : "");
    }
    project.directory = canonical(project.directory);
    for (std::vector<std::string>* paths : {&project.includeDirectories, &project.sources}) {
        for (std::string& path : *paths) {
            if (!fs::exists(path)) {
                data::Refuse("there is no '{}'", path);
            }
            path = fs::canonical(path);
        }
    }
    return project;
}

std::vector<fs::path> HostSources(const Project& project)
{
    std::vector<fs::path> sources(project.sources.begin(), project.sources.end());
    for (const fs::path& file : FilesUnder(project.directory / "op_host")) {
        const fs::path inside = file.lexically_relative(project.directory);
        if (IsHostSource(inside) && !IsForOtherArchitecture(inside, *project.chip->arch)) {
            sources.push_back(file);
        }
    }
    return sources;
}

fs::path FindKernelFile(const fs::path& directory, const Definition& definition)
{
    std::vector<fs::path> found = is_directory(directory) ? FilesUnder(directory) : std::vector<fs::path>();
    std::erase_if(found, [&](const fs::path& file) {
        return file.stem() != definition.kernelFile || (file.extension() != ".cpp" && file.extension() != ".asc") ||
               IsForOtherArchitecture(file.lexically_relative(directory), *definition.chip->arch);
    });
    if (found.empty()) {
        data::Refuse("the kernel of {} is missing: there is no '{}.cpp'", definition.name,
                     (directory / definition.kernelFile).string());
    }
    return *std::ranges::min_element(found, {}, [](const fs::path& file) { return file.native().size(); });
}

KernelSource FindKernel(const Project& project, const Definition& definition)
{
    const KernelNotes notes = ReadKernelNotes(project.directory, definition.name, *project.chip);
    const fs::path directory = project.directory / "op_kernel";
    KernelSource source = {directory / notes.file, notes.options};
    std::ranges::copy(project.Flags(), std::back_inserter(source.options));
    if (notes.file.empty() || !is_regular_file(source.file)) {
        source.file = FindKernelFile(directory, definition);
    }
    return source;
}

}  // namespace cubelab::op
