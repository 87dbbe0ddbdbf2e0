// The short ways in which operators ask about the chip.
#pragma once

#include "sdk/host/op/platform_info.h"
#include "sdk/host/op/tiling_context.h"
#include "tiling/platform/platform_ascendc.h"

namespace Ops::Base {

#define CUBELAB_PLATFORM_QUERY(Type, Name, ...)                                                        \
    template <class Context>                                                                           \
    Type Name(const Context* context)                                                                  \
    {                                                                                                  \
        [[maybe_unused]] const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo()); \
        return static_cast<Type>(__VA_ARGS__);                                                         \
    }
CUBELAB_PLATFORM_QUERY(uint32_t, GetAivCoreNum, platform.GetCoreNumAiv())
CUBELAB_PLATFORM_QUERY(uint32_t, GetAicCoreNum, platform.GetCoreNumAic())
CUBELAB_PLATFORM_QUERY(uint32_t, GetWorkspaceSize, platform.GetLibApiWorkSpaceSize())
CUBELAB_PLATFORM_QUERY(bool, IsRegbaseSocVersion, platform.GetVecRegLen() != 0)
#undef CUBELAB_PLATFORM_QUERY

template <class Context>
uint32_t GetUbSize(const Context* context)
{
    uint64_t bytes = 0;
    platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
        .GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
    return static_cast<uint32_t>(bytes);
}

// The vendor's library gives these for every chip, and takes a null context for them.
#define CUBELAB_PLATFORM_CONSTANT(Name, value) \
    template <class Context>                   \
    uint32_t Name(const Context*)              \
    {                                          \
        return value;                          \
    }
CUBELAB_PLATFORM_CONSTANT(GetUbBlockSize, 32)
CUBELAB_PLATFORM_CONSTANT(GetVRegSize, 256)
CUBELAB_PLATFORM_CONSTANT(GetCacheLineSize, 256)
CUBELAB_PLATFORM_CONSTANT(GetSectorCacheLineSize, 128)
CUBELAB_PLATFORM_CONSTANT(GetNddmaDcacheSize, 8192)
CUBELAB_PLATFORM_CONSTANT(GetSimtMaxThreadNum, 2048)
CUBELAB_PLATFORM_CONSTANT(GetSimtMaxDCacheSize, 131072)
#undef CUBELAB_PLATFORM_CONSTANT

}  // namespace Ops::Base
