#include "tools/driver/architecture_hint.h"

#include <fmt/format.h>

#include <algorithm>

#include "sdk/dialect/kernel_table.h"
#include "tools/driver/system/files.h"
#include "tools/driver/toolchain.h"

namespace cubelab::driver {
namespace {

bool DoesWork(const PassObjects& objects, const std::string& key)
{
    constexpr uint64_t WORK = (uint64_t{1} << dialect::TYPE_IN_BODY_SHIFT) - 1;
    return std::ranges::any_of(objects, [&](const PassObject& object) {
        const auto kernel = object.code.kernels.find(key);
        return kernel != object.code.kernels.end() &&
               ((kernel->second.facts & WORK) != 0 || !kernel->second.callees.empty());
    });
}

std::vector<std::string> IdleKernels(const PassObjects& objects)
{
    std::vector<std::string> keys;
    for (const ElfSymbol& symbol : objects[0].elf.symbols) {
        if (IsKernelKey(symbol) && !DoesWork(objects, symbol.name)) {
            keys.push_back(symbol.name);
        }
    }
    return keys;
}

bool TestsArchitecture(const std::set<std::string>& inputs)
{
    return std::ranges::any_of(inputs, [&](const std::string& path) {
        const bool ours = path.starts_with(IncludeDirectory()) || path.starts_with(KernelLibraryDirectory());
        const std::string text = ours ? "" : ReadFile(path);
        return std::ranges::any_of(std::array{"__NPU_ARCH__", "__CCE_AICORE__", "__DAV_C220", "__DAV_C310"},
                                   [&](const char* macro) { return text.find(macro) != std::string::npos; });
    });
}

}  // namespace

std::string ArchitectureHint(const Options& options, const Source& source, const PassesOutcome& outcome,
                             const std::string& stem)
{
    const std::vector<std::string> idle = IdleKernels(outcome.objects);
    if (outcome.succeeded && (idle.empty() || !TestsArchitecture(outcome.inputs))) {
        return "";
    }
    for (const Architecture& arch : Architectures()) {
        if (&arch == options.arch) {
            continue;
        }
        Options other = options;
        other.arch = &arch;
        other.goal = outcome.succeeded ? Goal::Objects : Goal::CheckSyntax;
        const PassesOutcome there = RunPasses(other, source, fmt::format("{}.{}", stem, arch.number));
        if (!there.succeeded) {
            continue;
        }
        const std::string advice = fmt::format("pass {}{}", options.archOption, arch.name);
        if (!outcome.succeeded) {
            return fmt::format("{}: note: this source does not compile for {}, but it does for {}; {}\n", source.path,
                               options.arch->name, arch.name, advice);
        }
        const auto busy =
            std::ranges::find_if(idle, [&](const std::string& key) { return DoesWork(there.objects, key); });
        if (busy != idle.end()) {
            return fmt::format("{}: warning: kernel '{}' does nothing on {}, but it has code for {}; {}\n", source.path,
                               KernelName(*busy), options.arch->name, arch.name, advice);
        }
    }
    return "";
}

}  // namespace cubelab::driver
