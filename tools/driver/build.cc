#include "tools/driver/build.h"

#include <algorithm>
#include <filesystem>
#include <future>

#include "tools/driver/architecture_hint.h"
#include "tools/driver/depfile.h"
#include "tools/driver/diagnostics.h"
#include "tools/driver/left_out_source.h"
#include "tools/driver/out_of_scope.h"
#include "tools/driver/system/files.h"
#include "tools/driver/system/process.h"
#include "tools/driver/system/scratch_directory.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

namespace fs = std::filesystem;

/// The file that the command makes of this source, or that the source becomes part of.
std::string OutputFor(const Options& options, const std::string& source)
{
    if (!options.output.empty()) {
        return options.output;
    }
    switch (options.goal) {
        case Goal::LaunchHeaders: return ".";
        case Goal::Preprocess: return "-";
        case Goal::Archive: return "a.a";
        case Goal::Link: return "a.out";
        default: return fs::path(source).filename().replace_extension(".o");
    }
}

void WriteDepfile(const Options& options, const Source& source, const std::set<std::string>& inputs)
{
    const DepfileOptions& depfile = options.depfile;
    const std::string output = OutputFor(options, source.path);
    WriteFile(depfile.path.empty() ? fs::path(output).replace_extension(".d").string() : depfile.path,
              FormatDepfile(depfile.targets.empty() ? QuoteForMake(output) : depfile.targets, source.path, inputs,
                            depfile.phonyTargets));
}

Outcome CompileAscendC(const Options& options, const Source& source, const std::string& stem, const std::string& object)
{
    PassesOutcome passes = RunPasses(options, source, stem);
    if (!passes.succeeded && options.leaveOutUnsupported) {
        passes = LeaveOutIfUnsupported(options, source, stem, std::move(passes));
    }
    if (passes.succeeded && options.goal != Goal::CheckSyntax) {
        Merge(passes.objects, object);
    }
    const std::string hint = ArchitectureHint(options, source, passes, stem);
    return {passes.succeeded, passes.diagnostics + (hint.empty() ? MissingApiNote(passes.diagnostics) : hint),
            passes.inputs};
}

Outcome Compile(const Options& options, const Source& source, const std::string& stem, const std::string& output)
{
    if (options.goal == Goal::LaunchHeaders) {
        const auto find = options.leaveOutUnsupported ? FindKernelsWithoutUnsupportedHeaders : FindKernels;
        return WriteLaunchHeaders(find(options, source, stem), output);
    }
    Outcome outcome = source.language == "asc" && options.goal != Goal::Preprocess
                          ? CompileAscendC(options, source, stem, output)
                          : RunHostPassAlone(options, source, stem, output);
    if (const std::string refusal = outcome.succeeded ? "" : RefusalByName(outcome.diagnostics); !refusal.empty()) {
        outcome.diagnostics = refusal;
    }
    if (outcome.succeeded && options.depfile.wanted) {
        WriteDepfile(options, source, outcome.inputs);
    }
    return outcome;
}

/// CMake passes the flags of the host's compiler to every link, and clang refuses an -f option that only GCC knows.
std::vector<std::string> ForLinking(std::vector<std::string> flags)
{
    constexpr std::string_view WORDS_OF_LINKING[] = {"sanitize", "-flto", "openmp", "profile", "use-ld", "pie", "PIE"};
    std::erase_if(flags, [&](const std::string& flag) {
        const auto isIn = [&](std::string_view word) { return flag.find(word) != std::string::npos; };
        return flag.starts_with("-f") && std::ranges::none_of(WORDS_OF_LINKING, isIn);
    });
    return flags;
}

Command LinkCommand(const Options& options, const std::vector<std::string>& objects, const std::string& output)
{
    if (options.goal == Goal::Archive) {
        fs::remove(output);
        return Command{{Llvm().archiver, "qcs", "--", output}}.Add(objects).Add(options.linkFiles);
    }
    std::vector<std::string> arguments = options.linkArguments;
    for (size_t i = 0; i < objects.size(); ++i) {
        arguments[options.sources[i].linkPosition] = objects[i];
    }
    // The vendor's libraries are found by name in this directory, and each of them is libcubelab.
    const std::string libraries = LibraryDirectory();
    return Command{{Llvm().clang, "-Qunused-arguments", "--ld-path=" + Llvm().linker, "-L" + libraries, "-o", output}}
        .Add(ForLinking(options.compilerFlags))
        .Add(ForLinking(options.hostFlags))
        .Add(arguments)
        .Add({"-lcubelab", "-pthread", "-Xlinker", "-rpath", "-Xlinker", libraries + ":" + StandardLibraryDirectory()});
}

void RequireOutputIsNoInput(const Options& options)
{
    for (const Source& source : options.sources) {
        std::error_code missing;
        if (fs::equivalent(source.path, options.output, missing)) {
            throw std::invalid_argument("the output '" + options.output + "' would overwrite a source");
        }
    }
}

Outcome CompileAndLink(const Options& options)
{
    const ScratchDirectory scratch;
    const bool links = options.goal >= Goal::Archive;
    std::vector<std::string> objects;
    std::vector<std::future<Outcome>> jobs;
    for (const Source& source : options.sources) {
        const std::string stem =
            scratch.Path() + "/" + std::to_string(jobs.size()) + "-" + fs::path(source.path).stem().string();
        objects.push_back(links ? stem + ".o" : OutputFor(options, source.path));
        // Preprocessed text is printed in the order of the sources.
        const std::launch policy = options.goal == Goal::Preprocess ? std::launch::deferred : std::launch::async;
        jobs.push_back(std::async(policy, Compile, std::cref(options), std::cref(source), stem, objects.back()));
    }

    Outcome all{true, "", {options.linkFiles.begin(), options.linkFiles.end()}};
    for (std::future<Outcome>& job : jobs) {
        Outcome outcome = job.get();
        all.succeeded = all.succeeded && outcome.succeeded;
        all.diagnostics += outcome.diagnostics;
        all.inputs.merge(outcome.inputs);
    }
    if (all.succeeded && links) {
        const ProcessResult result = Run(LinkCommand(options, objects, OutputFor(options, "")));
        all.succeeded = result.status == 0;
        all.diagnostics += result.out + result.err;
        if (result.err.find("undefined symbol: main\n") != std::string::npos) {
            all.diagnostics += "note: no source defines main; a program needs host code that launches its kernels\n";
        }
    }
    return all;
}

Outcome BuildWithLaunchFunctions(Options options)
{
    const ScratchDirectory headers;
    for (const Source& source : options.sources) {
        // This fails for a source that includes such a header. The build reports any other failure.
        WriteLaunchHeaders(FindKernels(options, source, headers.Path() + "/source"), headers.Path());
    }
    options.launchFunctions = true;
    options.preprocessorFlags.insert(options.preprocessorFlags.end(), {"-I", headers.Path()});
    Outcome outcome = CompileAndLink(options);
    std::erase_if(outcome.inputs, [&](const std::string& input) { return input.starts_with(headers.Path() + "/"); });
    return outcome;
}

}  // namespace

Outcome Build(const Options& options)
{
    RequireOutputIsNoInput(options);
    const Outcome outcome = CompileAndLink(options);
    const bool wantsLaunchFunctions =
        !outcome.succeeded && outcome.diagnostics.find("aclrtlaunch_") != std::string::npos;
    return wantsLaunchFunctions && options.goal >= Goal::Archive ? BuildWithLaunchFunctions(options) : outcome;
}

}  // namespace cubelab::driver
