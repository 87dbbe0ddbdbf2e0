// Asks the platform for what tiling needs to know of the chip.
#pragma once

#include "tiling/buffer_plan.h"
#include "tiling/platform/platform_ascendc.h"

namespace Blaze::Tiling {

inline Hardware QueryHardware(
    const platform_ascendc::PlatformAscendC& platform = *platform_ascendc::PlatformAscendCManager::GetInstance())
{
    using platform_ascendc::CoreMemType;
    const auto bytes = [&](CoreMemType memory) {
        uint64_t size = 0;
        platform.GetCoreMemSize(memory, size);
        return static_cast<int64_t>(size);
    };
    return {platform.GetCoreNumAic(), bytes(CoreMemType::L1), bytes(CoreMemType::L0_A), bytes(CoreMemType::L0_B),
            bytes(CoreMemType::L0_C), bytes(CoreMemType::BT), bytes(CoreMemType::FB),   bytes(CoreMemType::L2)};
}

}  // namespace Blaze::Tiling
