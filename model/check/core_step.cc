#include "model/check/core_step.h"

#include <fmt/format.h>

namespace cubelab::check {

Finding CoreStep::Completed(Finding finding, const CallSite& site) const
{
    finding.message = fmt::format("{} on {} {}", site.api, CoreName(launch, coreIndex), finding.message);
    finding.sites.insert(finding.sites.begin(), {site.returnAddress});
    return finding;
}

bool SharesBuffers(const LaunchInfo& launch)
{
    return launch.cubeCoresPerSlot > 0 && launch.vectorCoresPerSlot > 0 &&
           launch.chip->arch->FindRoute(Space::L0C, Space::UB) != nullptr;
}

std::string CoreName(const LaunchInfo& launch, int coreIndex)
{
    const int perSlot = launch.cubeCoresPerSlot + launch.vectorCoresPerSlot;
    const int slot = coreIndex / perSlot;
    const int subBlock = coreIndex % perSlot - launch.cubeCoresPerSlot;
    return subBlock < 0 ? fmt::format("cube core {}", slot)
                        : fmt::format("vector core {}", slot * launch.vectorCoresPerSlot + subBlock);
}

}  // namespace cubelab::check
