#include "tools/driver/cache/cached_build.h"

#include <filesystem>

#include "tools/driver/build.h"
#include "tools/driver/cache/store.h"

namespace cubelab::driver {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> CompilerArguments(const ProgramRequest& request)
{
    std::vector<std::string> arguments{"-O2", "--npu-arch=" + std::string(FindChip(request.chip).arch->name)};
    for (const std::string& directory : request.includeDirectories) {
        arguments.insert(arguments.end(), {"-I", directory});
    }
    for (const std::string& macro : request.macros) {
        arguments.insert(arguments.end(), {"-D", macro});
    }
    for (const std::string& file : request.files) {
        const std::string language = LanguageOf(file);
        const std::string path = file.starts_with('@') || file.starts_with('-') ? "./" + file : file;
        arguments.insert(arguments.end(), {"-x", language == "c" ? "c" : "asc", path});
    }
    return arguments;
}

/// `directory` is what relative paths start from, if there are any.
CachedFile FindOrBuild(const ProgramRequest& request, const std::vector<std::string>& flags,
                       const std::string& directory, void (HeldFile::*keep)())
{
    std::vector<std::string> arguments = CompilerArguments(request);
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    Options options = ParseOptions(arguments);
    arguments.push_back(directory);
    options.archOption = "--chip ";
    // A source that the cache holds is named after its text. Nothing else of it counts, so the cache may be moved.
    for (std::string& argument : arguments) {
        argument = Store().Holds(argument) ? fs::path(argument).filename().string() : argument;
    }
    return FindOrMake({arguments, request.includeDirectories, keep}, [&](const std::string& output) {
        options.output = output;
        return Build(options);
    });
}

}  // namespace

CachedFile BuildCached(const ProgramRequest& request)
{
    return FindOrBuild(request, {}, fs::current_path(), &HeldFile::KeepAcrossExec);
}

CachedFile BuildCachedLibrary(const std::string& source, ProgramRequest request)
{
    request.files.push_back(StoreText(source, ".asc"));
    return FindOrBuild(request, {"-shared"}, "", &HeldFile::KeepUntilExit);
}

}  // namespace cubelab::driver
