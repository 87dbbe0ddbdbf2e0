#include "sdk/host/tiling/layout.h"

#include <array>
#include <bit>

#include "model/chip/chip.h"
#include "sdk/high_level/layout/layout_sizes.h"
#include "sdk/host/tiling/refusal.h"
#include "sdk/types/transpose_params.h"

namespace cubelab::sdk::host {

namespace {

using AscendC::TransposeType;
using enum TransposeType;

constexpr int64_t SIDE = 16;
constexpr int64_t SQUARE = SIDE * SIDE;
/// Pad transposes 16 blocks at a time, from one half of its buffer to the other.
constexpr int64_t LEAST_PAD_BYTES = 2 * SIDE * BLOCK_BYTES;

bool AcceptsTypeSize(const char* function, int64_t size)
{
    return Accepts(size == 1 || size == 2 || size == 4 || size == 8, function, "the size of an element, in bytes");
}

bool AcceptsPadding(const char* function, const ge::Shape& src, int64_t workBytes, int64_t typeSize)
{
    return AcceptsTypeSize(function, typeSize) && Accepts(src.GetDimNum() == 2, function, "a shape of two axes") &&
           Accepts(workBytes == 0 || workBytes >= LEAST_PAD_BYTES, function, "a buffer of 1024 bytes or more, or of 0");
}

template <class Tiling>
void SplitPadBuffer(Tiling& tiling, int64_t workBytes, int64_t typeSize)
{
    tiling.tmpBuffer1BlockNum = workBytes / LEAST_PAD_BYTES;
    tiling.tmpBuffer1RowNum = tiling.widthTiling = SIDE * tiling.tmpBuffer1BlockNum;
    tiling.tmpBuffer2Offset = tiling.tmpBuffer1RowNum * BLOCK_BYTES / typeSize;
}

ConfusionTransposeTiling TilingOf(std::initializer_list<int64_t> params)
{
    std::array<uint32_t, sizeof(ConfusionTransposeTiling) / sizeof(uint32_t)> words = {};
    std::ranges::copy(params, words.begin());
    return std::bit_cast<ConfusionTransposeTiling>(words);
}

/// Scenes 1 to 6, of B x N x S x D. The kernel follows the first seven or eight; the card's uses them all.
ConfusionTransposeTiling PlanHeads(const ge::Shape& src, int64_t workBytes, int64_t typeSize, TransposeType type)
{
    const int64_t block = BLOCK_BYTES / typeSize;
    const int64_t b = src.GetDim(0);
    const int64_t n = src.GetDim(1);
    const int64_t s = RoundUp(src.GetDim(2), SIDE);
    const int64_t d = src.GetDim(3);
    const int64_t paddedD = RoundUp(d, SIDE);
    const int64_t paddedH = RoundUp(n * d, SIDE);
    const int64_t apart = n * s * paddedD;
    const int64_t joined = s * paddedH;
    if (type == TRANSPOSE_NZ2NZ_012_WITH_N) {
        return TilingOf({block, b, n, d, SIDE / block, n * d, paddedH / SIDE, s / SIDE, paddedH, s, paddedD / SIDE,
                         paddedD, paddedD - d, s * SIDE, n * paddedD / SIDE, apart, joined});
    }
    if (type == TRANSPOSE_NZ2ND_012_WITH_N) {
        return TilingOf({block, b, n, d, n * d, paddedH / SIDE, s / SIDE, paddedD / SIDE, paddedD, paddedD - d,
                         s * SIDE, n * paddedD / SIDE, s * paddedD, paddedD * SIDE, paddedD * block, apart, joined,
                         SIDE / block});
    }
    if (type >= TRANSPOSE_NZ2ND_012_WITHOUT_N) {
        return TilingOf({block, b, n, d, n * d, paddedH / SIDE, s / SIDE, paddedD / SIDE, paddedH, s * SIDE,
                         paddedH * SIDE, paddedH * block, apart, joined, SIDE / block});
    }
    const int64_t rows = workBytes / typeSize / SQUARE * SIDE;  // that the buffer holds of a strip
    if (!Accepts(rows > 0, "GetTransposeTilingInfo", "a buffer of at least 256 elements")) {
        return {};
    }
    return TilingOf({block, b, n, paddedD, s, paddedD / SIDE, rows * SIDE, rows, s * SIDE, s / rows, s % rows * SIDE,
                     s * paddedD, apart, n * paddedD, n * SIDE, s / rows * rows * n * paddedD});
}

}  // namespace

PadTiling PlanPad(const ge::Shape& src, const ge::Shape& valid, int64_t workBytes, int64_t typeSize)
{
    PadTiling tiling;
    if (!AcceptsPadding("PadTilingFunc", src, workBytes, typeSize)) {
        return tiling;
    }
    const uint32_t block = BLOCK_BYTES / typeSize;
    const uint32_t height = tiling.srcHeight = src.GetDim(0);
    const uint32_t width = tiling.srcWidth = src.GetDim(1);
    tiling.srcOriWidth = valid.GetDim(1);
    tiling.widthWithoutLastBlock = width - block;
    tiling.blocksPerRow = width / block;
    const auto split = [](uint32_t whole, uint32_t piece, uint32_t& pieces, uint32_t& rest) {
        pieces = whole / piece;
        rest = whole % piece;
    };
    tiling.heightTiling = 255;
    split(height, tiling.heightTiling, tiling.heightFractal, tiling.heightFractalTail);
    tiling.mainLoopOffset = tiling.heightTiling * width;
    tiling.tailBlockOffset = tiling.heightFractal * tiling.mainLoopOffset + tiling.widthWithoutLastBlock;
    if (workBytes == 0) {
        return tiling;
    }
    SplitPadBuffer(tiling, workBytes, typeSize);
    split(width, tiling.widthTiling, tiling.widthFractal, tiling.widthFractalTail);
    tiling.widthFractalTailAlingned = RoundUp(tiling.widthFractalTail, block);
    tiling.brcbTiling = tiling.widthTiling;
    split(height * width, tiling.brcbTiling, tiling.brcbFractal, tiling.brcbFractalTail);
    // Brcb takes 8 elements in each repeat.
    tiling.maxRepeatTimes = 254;
    split(tiling.brcbTiling / 8, tiling.maxRepeatTimes, tiling.brcbTilingRepeatTimes, tiling.brcbTilingRepeatTimesTail);
    split(tiling.brcbFractalTail / 8, tiling.maxRepeatTimes, tiling.brcbFractalTailRepeatTimes,
          tiling.brcbFractalTailRepeatTimesTail);
    return tiling;
}

UnPadTiling PlanUnPad(const ge::Shape& src, int64_t workBytes, int64_t typeSize)
{
    UnPadTiling tiling;
    if (!AcceptsPadding("UnPadTilingFunc", src, workBytes, typeSize)) {
        return tiling;
    }
    tiling.srcHeight = src.GetDim(0);
    tiling.srcWidth = src.GetDim(1);
    if (workBytes > 0) {
        SplitPadBuffer(tiling, workBytes, typeSize);
        tiling.widthFractal = DivideUp(tiling.srcWidth, tiling.widthTiling);
        tiling.widthFractalTail = tiling.srcWidth - (tiling.widthFractal - 1) * tiling.widthTiling;
    }
    return tiling;
}

ConfusionTransposeTiling PlanTranspose(const ge::Shape& src, int64_t workBytes, int64_t typeSize, uint32_t scene)
{
    constexpr const char* NAME = "GetTransposeTilingInfo";
    const auto type = static_cast<TransposeType>(scene);
    const size_t axes = src.GetDimNum();
    const int64_t first = src.GetDim(0);
    const int64_t second = src.GetDim(1);
    if (!AcceptsTypeSize(NAME, typeSize) ||
        !Accepts((scene >= 1 && scene <= 7) || (scene >= 13 && scene <= 16), NAME, "a type from 1 to 7 or 13 to 16")) {
        return {};
    }
    if (type < TRANSPOSE_ND2ND_ONLY) {
        return Accepts(axes >= 4, NAME, "the shape [B, N, S, H/N]") ? PlanHeads(src, workBytes, typeSize, type)
                                                                    : TilingOf({});
    }
    const bool isOfMatrix = type == TRANSPOSE_ND2ND_ONLY || type == TRANSPOSE_ND2NZ_WITH_INTLV ||
                            (type == TRANSPOSE_ND2ND_021 && axes == 2);
    if (!Accepts(isOfMatrix ? axes >= 2 : axes == 3, NAME, isOfMatrix ? "the shape [H, W]" : "the shape [N, H, W]")) {
        return {};
    }
    if (type == TRANSPOSE_ND2ND_ONLY) {
        const int64_t block = BLOCK_BYTES / typeSize;
        return TilingOf({block, first, second, first / SIDE, first, second / block});
    }
    return isOfMatrix ? TilingOf({1, first, second}) : TilingOf({first, second, src.GetDim(2)});
}

}  // namespace cubelab::sdk::host

namespace AscendC {

using namespace cubelab::sdk::host;
using cubelab::BLOCK_BYTES;
using cubelab::DivideUp;

void GetPadMaxMinTmpSize(const TensorShape& src, uint32_t /*typeSize*/, uint32_t& most, uint32_t& least)
{
    least = LEAST_PAD_BYTES;
    most = DivideUp(src.GetDim(0) * src.GetDim(1), SIDE) * LEAST_PAD_BYTES;
}

void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& /*src*/,
                           uint32_t /*typeSize*/, uint32_t& most, uint32_t& least)
{
    most = least = 0;
}

void GetTransposeMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t scene, uint32_t& most,
                               uint32_t& least)
{
    const auto type = static_cast<TransposeType>(scene);
    if (type == TransposeType::TRANSPOSE_NZ2ND_0213 || type == TransposeType::TRANSPOSE_NZ2NZ_0213) {
        least = SQUARE * typeSize;
        most = DivideUp(src.GetDim(2), SIDE) * least;
    } else {
        most = least = type < TransposeType::TRANSPOSE_ND2ND_ONLY ? 2 * SQUARE * typeSize : 0;
    }
}

void GetConfusionTransposeMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t scene, uint32_t& most,
                                        uint32_t& least)
{
    GetTransposeMaxMinTmpSize(src, typeSize, scene, most, least);
}

bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& src,
                               const TensorShape& dst, TensorDataType type, const TransDataConfig& config,
                               uint32_t& most, uint32_t& least)
{
    constexpr const char* NAME = "GetTransDataMaxMinTmpSize";
    const bool packs = config.srcFormat == DataFormat::NCDHW;
    const TensorShape& plain = packs ? src : dst;
    const int64_t h = plain.GetDim(3);
    const int64_t w = plain.GetDim(4);
    const cubelab::sdk::high_level::Volume volume = {plain.GetDim(0), plain.GetDim(1), plain.GetDim(2), h * w};
    const int64_t groups = DivideUp(volume.c, SIDE);
    const std::vector packed = (packs ? config.dstFormat : config.srcFormat) == DataFormat::NDC1HWC0
                                   ? std::vector{volume.n, volume.d, groups, h, w, SIDE}
                                   : std::vector{volume.d, groups, h, w, DivideUp(volume.n, SIDE), SIDE, SIDE};
    const bool isRight =
        Accepts(type == ge::DT_FLOAT16 || type == ge::DT_BF16 || type == ge::DT_INT16 || type == ge::DT_UINT16, NAME,
                "a type of 16 bits") &&
        Accepts(volume.WorkBytes(config) >= 0, NAME, "NCDHW on one side, and NDC1HWC0 or FRACTAL_Z_3D on the other") &&
        Accepts(plain.GetDimNum() == 5 && (packs ? dst : src).GetDims() == packed, NAME, "two shapes of one tensor");
    if (isRight) {
        most = least = volume.WorkBytes(config);
    }
    return isRight;
}

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& src,
                               const TensorShape& dst, uint32_t typeSize, bool /*reusesSource*/, uint32_t& most,
                               uint32_t& least)
{
    using namespace cubelab::sdk::high_level;
    constexpr const char* NAME = "GetBroadCastMaxMinTmpSize";
    const auto spreads = [](int64_t from, int64_t to) { return from == to || from == 1; };
    if (!AcceptsTypeSize(NAME, typeSize) || !Accepts(std::ranges::equal(src.GetDims(), dst.GetDims(), spreads), NAME,
                                                     "a source whose axes are 1, or as long as the destination's")) {
        return;
    }
    const int64_t count = src.GetShapeSize();
    const int64_t halves = typeSize == 1 ? BytesAsHalves(count) + BytesAsHalves(dst.GetShapeSize()) : 0;
    if (count == 1 || count == dst.GetShapeSize()) {
        most = least = halves == 0 ? 0 : halves + BLOCK_BYTES;
    } else if (platform.GetCurNpuArch() != NpuArch::DAV_2201) {
        most = least = 0;
    } else if (!Accepts(dst.GetDimNum() == 2, NAME, "shapes of one or two axes on dav-2201")) {
        return;
    } else if (src.GetDim(1) != 1) {
        most = least = halves + BLOCK_BYTES;
    } else {
        const int64_t bytes = std::max(typeSize, 2U);
        least = halves + BytesToRepeatColumn(BLOCK_BYTES / bytes, dst.GetDim(1), bytes);
        most = halves + BytesToRepeatColumn(dst.GetDim(0), dst.GetDim(1), bytes);
    }
}

}  // namespace AscendC
