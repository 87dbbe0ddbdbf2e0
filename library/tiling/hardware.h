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
    // The platform leaves out the few bytes of L1 that Matmul's messages take, and the library sends none.
    constexpr int64_t KIB = 1024;
    const int64_t l1 = RoundUp(bytes(CoreMemType::L1), KIB);
    return {platform.GetCoreNumAic(), l1,
            bytes(CoreMemType::L0_A), bytes(CoreMemType::L0_B),
            bytes(CoreMemType::L0_C), bytes(CoreMemType::BT),
            bytes(CoreMemType::FB),   bytes(CoreMemType::L2)};
}

}  // namespace Blaze::Tiling
