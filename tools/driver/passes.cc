#include "tools/driver/passes.h"

#include <cstdio>
#include <filesystem>
#include <future>

#include "tools/driver/depfile.h"
#include "tools/driver/diagnostics.h"
#include "tools/driver/pass_flags.h"
#include "tools/driver/syntax/rewrite.h"
#include "tools/driver/system/files.h"

namespace cubelab::driver {
namespace {

struct PassOutcome : Outcome {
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

PassOutcome RunPass(const Options& options, const Source& source, Pass pass, const std::string& sourceStem)
{
    const std::string stem = sourceStem + "." + std::string(Name(pass));
    PassOutcome outcome;
    outcome.object.pass = pass;
    const std::string preprocessed =
        ReadSource(options, source, pass, stem, {"-E", "-Wundef", "-Wno-error=undef"}, outcome);
    const bool wantsUndef = std::ranges::count(options.compilerFlags, "-Wundef") != 0;
    outcome.succeeded &= !RefuseTypeCodesInConditions(outcome.diagnostics, wantsUndef);
    if (!outcome.succeeded) {
        return outcome;
    }
    const RewrittenSource rewritten = Rewrite(preprocessed, pass, options.arch->number, options.launchFunctions);
    if (!rewritten.needed) {
        return outcome;
    }
    WriteFile(stem + ".ii", rewritten.text);
    Command command = CompilerCommand(options, source, pass);
    if (rewritten.partial) {
        command.Add({"-Wno-unused", "-Wno-unused-parameter"});
    }
    const bool syntaxOnly = options.goal == Goal::CheckSyntax;
    const ProcessResult result =
        Run(command.Add({syntaxOnly ? "-fsyntax-only" : "-c", stem + ".ii", "-o", stem + ".o"}));
    outcome.succeeded = result.status == 0;
    outcome.diagnostics += result.err;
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
    const auto start = [&](Pass pass) {
        return std::async(std::launch::async, [&, pass] { return RunPass(options, source, pass, stem); });
    };
    auto cube = start(Pass::Cube);
    auto vector = start(Pass::Vector);
    std::array passes{RunPass(options, source, Pass::Host, stem), cube.get(), vector.get()};
    PassesOutcome outcome = Join(source, passes);
    const bool coresCompiled = passes[1].succeeded && passes[2].succeeded;
    if (outcome.succeeded || !coresCompiled) {
        return outcome;
    }

    // __NPU_ARCH__ is documented for the cores only, but a source may put its kernel or an #error under it.
    Options lenient = options;
    lenient.preprocessorFlags.push_back(NpuArchMacro(*options.arch));
    passes[0] = RunPass(lenient, source, Pass::Host, stem);
    PassesOutcome second = Join(source, passes);
    second.diagnostics += source.path +
                          ": warning: the host code compiles only with __NPU_ARCH__ defined, which the vendor "
                          "documents for the cores alone\n";
    return second.succeeded ? second : outcome;
}

Outcome WriteLaunchHeaders(const Options& options, const Source& source, const std::string& stem,
                           const std::string& directory)
{
    Outcome outcome;
    const std::string preprocessed = ReadSource(options, source, Pass::Host, stem, {"-E"}, outcome);
    std::filesystem::create_directories(directory);
    for (const LaunchFunction& function :
         Rewrite(preprocessed, Pass::Host, options.arch->number, true).launchFunctions) {
        const std::string path = directory + "/" + function.name + ".h";
        // A header that keeps its date does not make its users compile again.
        if (!std::filesystem::exists(path) || ReadFile(path) != function.header) {
            WriteFile(path, function.header);
        }
    }
    return outcome;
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
