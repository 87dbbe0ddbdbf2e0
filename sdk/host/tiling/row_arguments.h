// How the host's functions for the calls along rows read their arguments. Each runs in an AclCall, which prints why it
// refused them. Not for programs to include.
#pragma once

#include <array>

#include "model/numeric/integer.h"
#include "sdk/host/acl_call.h"
#include "sdk/host/tiling/shape.h"
#include "tiling/platform/platform_ascendc.h"

namespace cubelab::sdk::tiling {

inline void Need(bool holds, const char* what)
{
    if (!holds) {
        Refuse(ACL_ERROR_INVALID_PARAM, "it needs {}", what);
    }
}

/// The first axes of a shape.
template <size_t COUNT>
std::array<uint32_t, COUNT> AxesOf(const ge::Shape& shape)
{
    std::array<uint32_t, COUNT> axes = {};
    for (size_t axis = 0; axis < COUNT; ++axis) {
        if (shape.GetDim(axis) <= 0 || shape.GetShapeSize() > UINT32_MAX) {
            Refuse(ACL_ERROR_INVALID_PARAM, "it needs a shape of {} axes, none of them empty, that 32 bits can count",
                   COUNT);
        }
        axes[axis] = static_cast<uint32_t>(shape.GetDim(axis));
    }
    return axes;
}

inline bool IsHalf(uint32_t typeSize)
{
    Need(typeSize == 2 || typeSize == 4, "a type of 2 or 4 bytes");
    return typeSize == 2;
}

/// Whether the chip that the program tiles for works in registers.
inline bool HasRegisters()
{
    const auto* platform = platform_ascendc::PlatformAscendCManager::GetInstance();
    return NotNull(platform, "the platform")->GetVecRegLen() != 0;
}

/// To whole blocks of 32 bytes.
constexpr uint32_t Padded(uint32_t elements, uint32_t typeSize = 4)
{
    return static_cast<uint32_t>(RoundUp(elements, 32 / typeSize));
}

}  // namespace cubelab::sdk::tiling
