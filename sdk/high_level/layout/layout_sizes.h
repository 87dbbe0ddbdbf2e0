// The work buffers of the layout calls, on which their host functions and their lowerings agree. Not for kernels to
// include.
#pragma once

#include <algorithm>

#include "model/numeric/integer.h"
#include "sdk/types/data_format.h"

namespace cubelab::sdk::high_level {

/// What dav-2201 needs to repeat each of `rows` elements `columns` times: a block for each, and a padded row if the
/// rows are not whole blocks.
constexpr int64_t BytesToRepeatColumn(int64_t rows, int64_t columns, int64_t elementBytes)
{
    const int64_t rowBytes = columns * elementBytes;
    return RoundUp(rows, 8) * 32 + (rowBytes % 32 == 0 ? 0 : rows * RoundUp(rowBytes, 32));
}

/// dav-2201 broadcasts bytes as halves.
constexpr int64_t BytesAsHalves(int64_t count) { return RoundUp(2 * count, 32); }

/// The five axes of TransData's plain format. H and W count as one, which is padded to whole blocks.
struct Volume {
    static constexpr int64_t SIDE = 16;

    int64_t n;
    int64_t c;
    int64_t d;
    int64_t hw;

    int64_t PaddedHw() const { return RoundUp(hw, SIDE); }

    /// -1 for a pair of formats that TransData does not take.
    int64_t WorkBytes(const AscendC::TransDataConfig& config) const
    {
        using enum AscendC::DataFormat;
        const auto is = [&](auto from, auto to) { return config.srcFormat == from && config.dstFormat == to; };
        const int64_t channel = 2 * d * PaddedHw();
        const int64_t image = RoundUp(c, SIDE) * channel;
        const int64_t all = RoundUp(n, SIDE) * image;
        return is(NCDHW, NDC1HWC0)       ? image + channel
               : is(NDC1HWC0, NCDHW)     ? image + 512
               : is(NCDHW, FRACTAL_Z_3D) ? all + std::max(c * channel, 2 * d * hw * RoundUp(n, SIDE))
               : is(FRACTAL_Z_3D, NCDHW) ? all * (n % SIDE == 0 && c % SIDE == 0 ? 1 : 2)
                                         : -1;
    }
};

}  // namespace cubelab::sdk::high_level
