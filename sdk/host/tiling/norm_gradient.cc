// The host's functions for the gradients of LayerNorm.
#include <bit>

#include "sdk/host/tiling/norm.h"
#include "sdk/host/tiling/row_arguments.h"

namespace AscendC {

using namespace cubelab;
using namespace sdk::tiling;
using sdk::AclCall;
using sdk::TilingResult;

namespace {

/// Of a piece, in the work buffer of LayerNormGrad.
uint32_t CopiesOf(uint32_t typeSize, bool isReuseSource) { return IsHalf(typeSize) ? 9 : isReuseSource ? 4 : 6; }

}  // namespace

void GetLayerNormGradMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& most,
                                   uint32_t& least)
{
    AclCall(__func__, [&] {
        const auto [b, s, h] = AxesOf<3>(shape);
        if (HasRegisters()) {
            most = least = isReuseSource && !IsHalf(typeSize) ? 0 : 4 * 2 * Padded(h);
            return;
        }
        const uint32_t bytesPerRow = CopiesOf(typeSize, isReuseSource) * h * typeSize;
        most = std::max(b * s, h) * bytesPerRow;
        least = std::min(b * s, h) * bytesPerRow;
    });
}

void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize, bool isReuseSource,
                                  TilingResult<tiling::LayerNormGradTiling> result)
{
    AclCall(__func__, [&] {
        const auto [b, s, h, columns] = AxesOf<4>(shape);
        const uint32_t copies = CopiesOf(typeSize, isReuseSource);
        const uint32_t rows = HasRegisters() ? 1 : Padded(workBytes / 4 / copies / h, typeSize);
        Need(rows > 0, "a work buffer for at least one row");
        const uint32_t piece = HasRegisters() ? 1 : rows * h;
        const uint32_t tail = b * s * h % piece;
        // The place of a copy that this form has.
        const auto at = [&](uint32_t index) { return index < copies ? index * piece : 0; };
        const bool keepsSources = copies > 4;
        const auto share = [&](float whole) { return std::bit_cast<uint32_t>(whole / static_cast<float>(columns)); };
        // clang-format off
        result.Set({workBytes, b, s, h, columns, piece, rows, b * s * h / piece, tail, tail / h,
                    at(0), piece, at(1), piece, at(2), piece,
                    keepsSources ? at(3) : 0, piece, at(4), piece, at(keepsSources ? 5 : 3), piece,
                    at(6), piece, at(7), piece, at(8), piece,
                    share(1), share(2)});
        // clang-format on
    });
}

void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/,
                                       uint32_t& most, uint32_t& least)
{
    AclCall(__func__, [&] {
        const auto [b, s, h] = AxesOf<3>(shape);
        least = 4 * (IsHalf(typeSize) ? 4 : 2) * h;
        most = b * s * least;
    });
}

void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize,
                                      bool /*isReuseSource*/, TilingResult<tiling::LayerNormGradBetaTiling> result)
{
    AclCall(__func__, [&] {
        const auto [b, s, h, columns] = AxesOf<4>(shape);
        // Halves have their two sums in the buffer, and then a copy of each source.
        const uint32_t halves = IsHalf(typeSize) ? 1 : 0;
        const uint32_t room = workBytes / 4 / h;
        Need(room >= 2 + 2 * halves, "a work buffer of at least the smallest size");
        const uint32_t rows = std::min((room - 2 * halves) / (1 + halves), b * s);
        const uint32_t tail = b * s % rows;
        result.Set({.stackBufferSize = workBytes / 4,
                    .bLength = b,
                    .sLength = s,
                    .hLength = h,
                    .originalHLength = columns,
                    .bshLength = b * s * h,
                    .bsLength = b * s,
                    .oneCalSize = rows * h,
                    .numberOfTmpBuf = 1 + halves,
                    .loopRound = b * s / rows,
                    .inputTailSize = tail * h,
                    .inputTailPos = (b * s - tail) * h,
                    .bsTailSize = tail,
                    .bshCurLength = rows * h,
                    .bsCurLength = rows,
                    .betaTempTensorPos = halves * h,
                    .inputDyTmpTensorPos = halves * 2 * h,
                    .resForGammaTmpTensorPos = halves * (2 + rows) * h});
    });
}

}  // namespace AscendC
