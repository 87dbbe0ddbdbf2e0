#include "tools/driver/device/compile_for_cores.h"

#include <algorithm>
#include <map>
#include <sstream>

#include "tools/driver/device/library_calls.h"
#include "tools/driver/device/refusals.h"
#include "tools/driver/device/wrapped_values.h"
#include "tools/driver/system/files.h"

namespace cubelab::driver {
namespace {

/// The vendor builds such a program with the host's compiler.
bool IsForCpuDebugging(const Options& options)
{
    return std::ranges::any_of(options.preprocessorFlags, [](std::string_view flag) {
        flag.remove_prefix(flag.starts_with("-D") ? 2 : 0);
        return (flag.starts_with("ASCENDC_CPU_DEBUG") || flag.starts_with("__CCE_KT_TEST__")) && !flag.ends_with("=0");
    });
}

/// One error for a line, in the order of the lines.
ProcessResult Report(const DeviceSource& source, const Refusals& refusals)
{
    std::map<std::pair<std::string_view, int>, const Refusal*> byLine;
    for (const Refusal& refusal : refusals) {
        byLine.emplace(std::pair(refusal.place.file, refusal.place.line), &refusal);
    }
    ProcessResult result{.status = 1, .out = {}, .err = {}};
    for (const auto& [line, refusal] : byLine) {
        result.err += source.Diagnostic(refusal->place, "error", refusal->message);
    }
    return result;
}

/// Clang finds a call of a function with the `error` attribute only if it outlasts optimisation, and no longer knows
/// its line by then.
void PlaceForbiddenCall(const DeviceCode& code, std::string_view errors, Refusals& refusals)
{
    constexpr std::string_view MARK = "declared with 'error' attribute: ";
    const size_t at = errors.find(MARK);
    if (at == std::string_view::npos) {
        return;
    }
    const std::string_view message = errors.substr(at + MARK.size(), errors.find('\n', at) - at - MARK.size());
    for (const IrFunction* function : code.Functions()) {
        for (const IrInstruction& instruction : function->body) {
            const IrFunction* callee = code.Module().CalleeOf(instruction);
            if (callee != nullptr && !callee->isDefined &&
                errors.substr(0, at).find(callee->QualifiedName() + '<') != std::string_view::npos) {
                refusals.push_back({code.Module().PlaceOf(instruction), std::string(message)});
                return;
            }
        }
    }
}

/// `usage` is what -fstack-usage writes: a function and its bytes on each line, with a tab between.
int64_t LargestFrame(const std::string& usage)
{
    int64_t largest = 0;
    std::istringstream lines(usage);
    for (std::string line; std::getline(lines, line);) {
        largest = std::max(largest, LeadingNumber(std::string_view(line).substr(line.find('\t') + 1)));
    }
    return largest;
}

}  // namespace

std::vector<std::string> FrontEndOptions(const std::string& stem)
{
    // The names of values tell the checks which field or parameter they are.
    return {"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-o", stem + ".ll"};
}

ProcessResult FinishCorePass(const Options& options, const DeviceSource& source, Command compiler,
                             const std::string& stem, bool wantsObject)
{
    IrModule module(ReadFile(stem + ".ll"));
    const DeviceCode code(source, module);
    Refusals refusals;
    Refusals largeFrames;
    if (!options.allowsHostCode && !IsForCpuDebugging(options)) {
        RefuseDeclarations(source, refusals);
        RefuseCalls(code, refusals);
        RefuseArithmetic(code, *options.arch, refusals);
        RefuseLargeFrames(code, options.stackBytes, largeFrames);
    }
    std::erase_if(refusals, [](const Refusal& refusal) { return refusal.place.line == 0; });
    ProcessResult result;
    if ((wantsObject && refusals.empty()) || !largeFrames.empty()) {
        WatchForWrappedValues(code);
        MarkLibraryCalls(code);
        WriteFile(stem + ".ll", module.EditedText());
        if (!largeFrames.empty()) {
            compiler.Add("-fstack-usage");
        }
        result = Run(compiler.Add({"-c", stem + ".ll", "-o", stem + ".o"}));
        PlaceForbiddenCall(code, result.err, refusals);
    }
    if (result.status == 0 && !largeFrames.empty() && LargestFrame(ReadFile(stem + ".su")) > options.stackBytes) {
        refusals.insert(refusals.end(), largeFrames.begin(), largeFrames.end());
    }
    return refusals.empty() ? result : Report(source, refusals);
}

}  // namespace cubelab::driver
