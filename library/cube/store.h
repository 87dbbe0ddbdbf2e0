// Fixpipe's parameters, for a caller that learns only at run time where a tile goes and how it is scaled.
#pragma once

#include "cube/elements.h"
#include "tensor_api/route/from_l0c.h"

namespace Blaze::Cube {

using Te::Detail::FIXPIPE_CONFIG;

/// Fixpipe's modes from Sum to C: with no scale, with one for the matrix, and with one for each column.
template <class C, class Sum>
inline constexpr Te::Detail::Conversions CONVERSIONS = Te::Detail::ConversionsOf<C, Sum>(Te::RoundMode::DEFAULT);

/// The bytes in a row of a fractal of L0C.
inline constexpr int64_t L0C_ROW_BYTES = Tiling::FRACTAL_ROWS * Tiling::ACCUMULATOR_BYTES;

/// The sizes and strides that store an m by n tile. Its lines, or its panels for NZ, end up `pitch` bytes apart.
template <AscendC::CO2Layout FORMAT, class C>
TE_INLINE auto StoreParams(int64_t m, int64_t n, int64_t pitch)
{
    const int64_t panelBytes = Tiling::RoundUp(m, Tiling::FRACTAL_ROWS) * L0C_ROW_BYTES;
    return Te::Detail::DrainParams<FORMAT, C>({0, INT32_MAX, INT32_MAX, pitch, 1, 0, 0},
                                              {0, m, n * Tiling::ACCUMULATOR_BYTES, panelBytes, 1, 0, 0});
}

}  // namespace Blaze::Cube
