// Pad makes the rows of a matrix whole blocks, and UnPad closes them up again.
#pragma once

#include "sdk/high_level/work_buffer.h"
#include "sdk/types/layout_tiling.h"

namespace AscendC {

struct PadParams {
    PadParams() = default;
    PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}

    uint16_t leftPad = 0;
    uint16_t rightPad = 0;
    int32_t padValue = 0;
};

struct UnPadParams {
    UnPadParams() = default;
    UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

    uint16_t leftPad = 0;
    uint16_t rightPad = 0;
};

}  // namespace AscendC

namespace cubelab::sdk::high_level {

CUBELAB_VECTOR_LOWERING void PadRows(const Operand& to, const Operand& from, const AscendC::PadParams& params,
                                     const PadTiling& tiling, const WorkBuffer& work);
CUBELAB_VECTOR_LOWERING void UnpadRows(const Operand& to, const Operand& from, const AscendC::UnPadParams& params,
                                       const UnPadTiling& tiling);

}  // namespace cubelab::sdk::high_level

namespace AscendC {

template <class T>
CUBELAB_API void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,
                     const LocalTensor<uint8_t>& work, const tiling::PadTiling& tiling)
{
    cubelab::sdk::high_level::PadRows(dst.Operand(), src.Operand(), params, tiling, work);
}

template <class T>
CUBELAB_API void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,
                     const tiling::PadTiling& tiling)
{
    cubelab::sdk::high_level::PadRows(dst.Operand(), src.Operand(), params, tiling, {});
}

template <class T>
CUBELAB_API void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params,
                       const tiling::UnPadTiling& tiling)
{
    cubelab::sdk::high_level::UnpadRows(dst.Operand(), src.Operand(), params, tiling);
}

template <class T>
CUBELAB_API void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params,
                       const LocalTensor<uint8_t>& /*work*/, const tiling::UnPadTiling& tiling)
{
    UnPad(dst, src, params, tiling);
}

}  // namespace AscendC
