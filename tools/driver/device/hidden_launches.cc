#include "tools/driver/device/hidden_launches.h"

#include <fmt/format.h>

#include <map>

namespace cubelab::driver {
namespace {

int CountLaunches(std::string_view text)
{
    int count = 0;
    for (size_t at = text.find("<<<"); at != std::string_view::npos; at = text.find("<<<", at + 3)) {
        ++count;
    }
    return count;
}

/// The position of the kernel's name in its first launch, by the kernel with its template arguments.
std::map<std::string, Index> LaunchedKernels(const Tokens& tokens)
{
    std::map<std::string, Index> kernels;
    for (Index at = 1; at < tokens.Size(); ++at) {
        if (tokens[at] == "<<" && tokens[at + 1] == "<" && tokens[at - 1] != "operator") {
            const Index name = tokens[at - 1] == ">" ? tokens.AnglePartner(at - 1) - 1 : at - 1;
            if (tokens.IsWord(name)) {
                kernels.emplace(tokens.Spell(name, at), name);
            }
        }
    }
    return kernels;
}

}  // namespace

std::string WarnOfHiddenLaunches(const DeviceSource& cores, const std::string& hostText)
{
    if (CountLaunches(cores.Text()) <= CountLaunches(hostText)) {
        return "";
    }
    const std::map<std::string, Index> seen = LaunchedKernels(Tokens(hostText));
    std::string warnings;
    for (const auto& [kernel, at] : LaunchedKernels(cores.GetTokens())) {
        if (!seen.contains(kernel)) {
            warnings += cores.Diagnostic(
                cores.PlaceOf(at), "warning",
                fmt::format("'{}' is never launched: the #if around this line tests a macro that only the cores "
                            "have, such as __NPU_ARCH__ or __CCE_AICORE__; guard the kernel's body, not its launch",
                            kernel));
        }
    }
    return warnings;
}

}  // namespace cubelab::driver
