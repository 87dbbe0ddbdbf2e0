#include "tools/gemm/kernel.h"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <stdexcept>

#include "acl/acl.h"
#include "model/runtime/runtime.h"
#include "tools/driver/cache/cached_build.h"
#include "tools/driver/system/shared_library.h"
#include "tools/gemm/stopwatch.h"

namespace cubelab::gemm {

Kernel::Kernel(const Plan& plan)
{
    static std::mutex mutex;
    static std::map<std::pair<std::string, int>, Entry*> loaded;  // by source and architecture
    const std::string source = KernelSource(plan);
    const std::scoped_lock lock(mutex);
    Entry*& entry = loaded[{source, plan.chip->arch->number}];
    if (entry == nullptr) {
        const Stopwatch stopwatch;
        const driver::CachedFile library = driver::BuildCachedLibrary(source, {.chip = std::string(plan.chip->name)});
        if (library.path.empty()) {
            throw std::runtime_error(fmt::format("the kernel for {} does not build for the {}:\n{}",
                                                 ToString(plan.problem), plan.chip->name, library.diagnostics));
        }
        buildSeconds_ = library.built ? stopwatch.Seconds() : 0;
        entry = reinterpret_cast<Entry*>(driver::LoadSymbol(library.path, "LaunchGemm"));
    }
    entry_ = entry;
}

bool Kernel::Launch(const Plan& plan, const Addresses& addresses, float tensorScale) const
{
    const Problem& problem = plan.problem;
    const int64_t sizes[] = {problem.m, problem.n, problem.k, problem.Parts()};
    std::vector<void*> all(addresses.inputs.begin(), addresses.inputs.end());
    all.insert(all.end(), {addresses.c, addresses.workspace, addresses.groupSizes});
    CurrentDevice().SelectChip(*plan.chip);
    if (aclrtSetDevice(0) != ACL_SUCCESS) {
        return false;
    }
    entry_(sizes, all.data(), tensorScale, &plan.config, nullptr);
    const bool succeeded = aclrtSynchronizeDevice() == ACL_SUCCESS;
    aclrtResetDevice(0);
    return succeeded;
}

}  // namespace cubelab::gemm
