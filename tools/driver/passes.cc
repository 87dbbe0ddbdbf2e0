#include "tools/driver/passes.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <future>
#include <memory>

#include "tools/driver/depfile.h"
#include "tools/driver/device/compile_for_cores.h"
#include "tools/driver/device/hidden_launches.h"
#include "tools/driver/diagnostics.h"
#include "tools/driver/pass_flags.h"
#include "tools/driver/syntax/guarded_kernels.h"
#include "tools/driver/syntax/missing_members.h"
#include "tools/driver/syntax/rewrite.h"
#include "tools/driver/syntax/unused_declarations.h"
#include "tools/driver/system/files.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

struct PassOutcome : Outcome {
    std::string preprocessed;
    std::shared_ptr<const DeviceSource> deviceSource;  // of a core pass
    PassObject object;
};

/// Runs clang on the source itself. Returns its standard output.
std::string ReadSource(const Options& options, const Source& source, Pass pass, const std::string& stem,
                       const std::vector<std::string>& action, Outcome& outcome)
{
    const std::string depfile = stem + ".d";
    ProcessResult result = Run(CompilerCommand(options, source, pass)
                                   .Add(PreprocessorFlags(options, source, pass))
                                   .Add({options.depfile.systemHeaders ? "-MD" : "-MMD", "-MF", depfile, "-MT", "all"})
                                   .Add(action)
                                   .Add({"-x", source.language == "asc" ? "c++" : source.language, source.path}));
    outcome.succeeded = result.status == 0;
    outcome.diagnostics = result.err;
    if (outcome.succeeded) {
        outcome.inputs = ParseDepfile(ReadFile(depfile));
    }
    return std::move(result.out);
}

std::string StemOf(const std::string& sourceStem, Pass pass) { return sourceStem + "." + std::string(Name(pass)); }

/// Runs `work` for the three passes at once.
template <class Work>
std::array<PassOutcome, 3> InEachPass(const Work& work)
{
    auto cube = std::async(std::launch::async, work, Pass::Cube);
    auto vector = std::async(std::launch::async, work, Pass::Vector);
    return {work(Pass::Host), cube.get(), vector.get()};
}

PassOutcome Preprocess(const Options& options, const Source& source, Pass pass, const std::string& sourceStem)
{
    PassOutcome outcome;
    outcome.object.pass = pass;
    outcome.preprocessed =
        ReadSource(options, source, pass, StemOf(sourceStem, pass), {"-E", "-Wundef", "-Wno-error=undef"}, outcome);
    const bool wantsUndef = std::ranges::count(options.compilerFlags, "-Wundef") != 0;
    outcome.succeeded &= !RefuseTypeCodesInConditions(outcome.diagnostics, wantsUndef);
    if (pass != Pass::Host && outcome.succeeded) {
        outcome.deviceSource = std::make_shared<DeviceSource>(std::move(outcome.preprocessed));
        outcome.preprocessed = outcome.deviceSource->WithoutGm();
    }
    return outcome;
}

/// With launch functions, the host pass has to know every kernel of the cores.
std::array<PassOutcome, 3> PreprocessAll(const Options& options, const Source& source, const std::string& stem)
{
    std::array passes = InEachPass([&](Pass pass) { return Preprocess(options, source, pass, stem); });
    if (auto& [host, cube, vector] = passes; options.launchFunctions && host.succeeded) {
        CompletedHostText completed = AddGuardedKernels(
            host.preprocessed, std::array<std::string_view, 2>{vector.preprocessed, cube.preprocessed});
        host.preprocessed = std::move(completed.text);
        for (const std::string& warning : completed.warnings) {
            host.diagnostics += source.path + ": warning: " + warning + '\n';
        }
    }
    return passes;
}

/// Runs `command`, which compiles the file at `path`.
ProcessResult CompileText(const Command& command, const std::string& text, const std::string& path)
{
    WriteFile(path, DropUnusedDeclarations(text, std::array{IncludeDirectory(), KernelLibraryDirectory()}));
    ProcessResult result = Run(command);
    // Clang can suggest the right spelling of a name only if it has seen that name.
    if (result.status != 0) {
        WriteFile(path, DeferMissingMembers(text, result.err));
        result = Run(command);
    }
    return result;
}

PassOutcome Compile(const Options& options, const Source& source, PassOutcome outcome, const std::string& sourceStem)
{
    if (!outcome.succeeded) {
        return outcome;
    }
    const Pass pass = outcome.object.pass;
    const std::string stem = StemOf(sourceStem, pass);
    const std::string preprocessed = std::move(outcome.preprocessed);
    const RewrittenSource rewritten = Rewrite(preprocessed, pass, options.arch->number, options.launchFunctions);
    if (!rewritten.needed && !rewritten.worthChecking) {
        return outcome;
    }
    Command command = CompilerCommand(options, source, pass);
    if (rewritten.partial) {
        command.Add({"-Wno-unused", "-Wno-unused-parameter"});
    }
    const bool syntaxOnly = options.goal == Goal::CheckSyntax || !rewritten.needed;
    const std::vector<std::string> action =
        pass == Pass::Host ? std::vector<std::string>{syntaxOnly ? "-fsyntax-only" : "-c", "-o", stem + ".o"}
                           : FrontEndOptions(stem);
    ProcessResult result = CompileText(Command(command).Add(action).Add(stem + ".ii"), rewritten.text, stem + ".ii");
    outcome.diagnostics += result.err;
    if (result.status == 0 && pass != Pass::Host) {
        result = FinishCorePass(options, *outcome.deviceSource, command, stem, !syntaxOnly);
        outcome.diagnostics += result.err;
    }
    outcome.succeeded = result.status == 0;
    if (outcome.succeeded && !syntaxOnly) {
        PassObject& object = outcome.object;
        object.path = stem + ".o";
        object.elf = ReadElfObject(object.path);
        object.code = pass == Pass::Host ? CoreCode() : FindCoreCode(object.elf);
        for (const std::string& variable : object.code.uninitialized) {
            outcome.diagnostics +=
                source.path + ": warning: a kernel uses '" + variable +
                "', whose initialiser runs only on the host; make it constexpr or pass it as an argument\n";
        }
    }
    return outcome;
}

PassesOutcome Join(const Source& source, const std::array<PassOutcome, 3>& passes)
{
    PassesOutcome all;
    std::vector<std::string> diagnostics;
    for (const PassOutcome& pass : passes) {
        all.succeeded = all.succeeded && pass.succeeded;
        all.inputs.insert(pass.inputs.begin(), pass.inputs.end());
        all.objects.at(static_cast<size_t>(pass.object.pass)) = pass.object;
        diagnostics.push_back(pass.diagnostics);
    }
    all.diagnostics = MergeDiagnostics(diagnostics);
    for (const std::string& key : all.succeeded ? KernelsWithoutCode(all.objects) : std::vector<std::string>()) {
        all.succeeded = false;
        all.diagnostics += source.path + ": error: kernel '" + KernelName(key) +
                           "' exists only for the host: its definition, its parameters' types and its launch must not "
                           "depend on __NPU_ARCH__ or the kind of core\n";
    }
    return all;
}

}  // namespace

PassesOutcome RunPasses(const Options& options, const Source& source, const std::string& stem)
{
    std::array read = PreprocessAll(options, source, stem);
    for (const PassOutcome* core : {&read[1], &read[2]}) {
        if (read[0].succeeded && core->succeeded) {
            read[0].diagnostics += WarnOfHiddenLaunches(*core->deviceSource, read[0].preprocessed);
        }
    }
    std::array passes = InEachPass(
        [&](Pass pass) { return Compile(options, source, std::move(read.at(static_cast<size_t>(pass))), stem); });
    PassesOutcome outcome = Join(source, passes);
    const bool coresCompiled = passes[1].succeeded && passes[2].succeeded;
    if (outcome.succeeded || !coresCompiled) {
        return outcome;
    }

    // __NPU_ARCH__ is documented for the cores only, but a source may put its kernel or an #error under it.
    Options lenient = options;
    std::ranges::copy(LenientHostMacros(options), std::back_inserter(lenient.preprocessorFlags));
    passes[0] = Compile(lenient, source, Preprocess(lenient, source, Pass::Host, stem), stem);
    PassesOutcome second = Join(source, passes);
    second.diagnostics += source.path +
                          ": warning: the host code compiles only with __NPU_ARCH__ defined, which the vendor "
                          "documents for the cores alone\n";
    return second.succeeded ? second : outcome;
}

KernelsOutcome FindKernels(const Options& options, const Source& source, const std::string& stem)
{
    Options withFunctions = options;
    withFunctions.launchFunctions = true;
    const PassOutcome host = PreprocessAll(withFunctions, source, stem)[0];
    RewrittenSource rewritten = Rewrite(host.preprocessed, Pass::Host, options.arch->number, true);
    // The source's own compile gives the warnings.
    return {{host.succeeded, host.succeeded ? "" : host.diagnostics, host.inputs},
            std::move(rewritten.launchFunctions),
            rewritten.launchesKernels};
}

Outcome WriteLaunchHeaders(const KernelsOutcome& kernels, const std::string& directory)
{
    std::filesystem::create_directories(directory);
    for (const LaunchFunction& function : kernels.launchFunctions) {
        const std::string path = directory + "/" + function.name + ".h";
        // A header that keeps its date does not make its users compile again.
        if (!std::filesystem::exists(path) || ReadFile(path) != function.header) {
            WriteFile(path, function.header);
        }
    }
    return {kernels.succeeded, kernels.diagnostics, kernels.inputs};
}

Outcome RunHostPassAlone(const Options& options, const Source& source, const std::string& stem,
                         const std::string& output)
{
    const char* action = options.goal == Goal::Preprocess    ? "-E"
                         : options.goal == Goal::CheckSyntax ? "-fsyntax-only"
                                                             : "-c";
    Outcome outcome;
    const std::string text = ReadSource(options, source, Pass::Host, stem, {action, "-o", output}, outcome);
    std::fwrite(text.data(), 1, text.size(), stdout);
    return outcome;
}

}  // namespace cubelab::driver
