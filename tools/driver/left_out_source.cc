#include "tools/driver/left_out_source.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "tools/driver/out_of_scope.h"
#include "tools/driver/system/files.h"

namespace cubelab::driver {
namespace {

namespace fs = std::filesystem;

// One line, so that all of it has the place of the unsupported use.
constexpr const char* REFUSING_KERNEL =
    "#line {line} {file:?}\n"
    "static __global__ __vector__ void {kernel}() {{ ::cubelab::dialect::RefuseLeftOut({part:?}); }} "
    R"(extern "C" __attribute__((weak, visibility("default"))) {signature} )"
    "{{ {kernel}<<<1, 0, launchStream>>>(); return 0; }}\n";

std::string RefusingKernels(const std::vector<LaunchFunction>& functions, const UnsupportedUse& use)
{
    const std::string fileAndLine = use.place.substr(0, use.place.rfind(':'));
    const size_t colon = fileAndLine.rfind(':');
    std::string text = "#include \"sdk/dialect/left_out.h\"\n#pragma clang diagnostic ignored \"-Weverything\"\n";
    for (const LaunchFunction& function : functions) {
        text += fmt::format(fmt::runtime(REFUSING_KERNEL), fmt::arg("file", fileAndLine.substr(0, colon)),
                            fmt::arg("line", fileAndLine.substr(colon + 1)), fmt::arg("kernel", function.kernel),
                            fmt::arg("part", use.part), fmt::arg("signature", function.signature));
    }
    return text;
}

}  // namespace

KernelsOutcome FindKernelsWithoutUnsupportedHeaders(const Options& options, const Source& source,
                                                    const std::string& stem)
{
    const std::string emptyHeaders = stem + ".headers/";
    Options lenient = options;
    lenient.preprocessorFlags.insert(lenient.preprocessorFlags.end(), {"-idirafter", emptyHeaders});
    while (true) {
        KernelsOutcome kernels = FindKernels(lenient, source, stem);
        const std::optional<UnsupportedUse> use = FindUnsupportedUse(kernels.diagnostics);
        const fs::path header = use ? fs::path(emptyHeaders + use->missingHeader).lexically_normal() : "";
        if (!header.has_filename() || use->missingHeader.find("..") != std::string::npos || fs::exists(header)) {
            std::erase_if(kernels.inputs, [&](const std::string& input) { return input.starts_with(emptyHeaders); });
            return kernels;
        }
        fs::create_directories(header.parent_path());
        WriteFile(header, "");
    }
}

PassesOutcome LeaveOutIfUnsupported(const Options& options, const Source& source, const std::string& stem,
                                    PassesOutcome failed)
{
    const std::optional<UnsupportedUse> use = FindUnsupportedUse(failed.diagnostics);
    if (!use) {
        return failed;
    }
    const KernelsOutcome kernels = FindKernelsWithoutUnsupportedHeaders(options, source, stem);
    if (!kernels.succeeded || kernels.launchFunctions.empty() || kernels.launchesKernels) {
        return failed;
    }
    const Source replacement{stem + ".left_out.asc", "asc", source.linkPosition};
    WriteFile(replacement.path, RefusingKernels(kernels.launchFunctions, *use));
    PassesOutcome outcome = RunPasses(options, replacement, stem);
    if (!outcome.succeeded) {
        return failed;
    }
    std::vector<std::string> names;
    for (const LaunchFunction& function : kernels.launchFunctions) {
        names.push_back(function.kernel);
    }
    outcome.diagnostics =
        fmt::format("{}: warning: {}. {} is left out, and to launch {} is an error\n", use->place, use->message,
                    fs::path(source.path).filename().string(), fmt::join(names, " or "));
    outcome.inputs.erase(replacement.path);
    outcome.inputs.insert(kernels.inputs.begin(), kernels.inputs.end());
    return outcome;
}

}  // namespace cubelab::driver
