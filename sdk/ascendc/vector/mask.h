// The mask of the calls that do not set it themselves.
#pragma once

#include "sdk/lower/vector/operands.h"

namespace AscendC {

CUBELAB_API void SetMaskCount() { cubelab::sdk::vector::SetMaskMode("SetMaskCount", true); }
CUBELAB_API void SetMaskNorm() { cubelab::sdk::vector::SetMaskMode("SetMaskNorm", false); }

CUBELAB_API void ResetMask()
{
    const uint64_t words[] = {FULL_MASK, FULL_MASK};
    cubelab::sdk::vector::SetMask("ResetMask", words, false);
}

template <class T, MaskMode MODE = MaskMode::NORMAL>
CUBELAB_API void SetVectorMask(uint64_t high, uint64_t low)
{
    const uint64_t words[] = {low, high};
    cubelab::sdk::vector::SetMask("SetVectorMask", words, MODE == MaskMode::COUNTER);
}

template <class T, MaskMode MODE = MaskMode::NORMAL>
CUBELAB_API void SetVectorMask(int32_t lanes)
{
    cubelab::sdk::vector::SetMask("SetVectorMask", lanes, MODE == MaskMode::COUNTER);
}

}  // namespace AscendC
