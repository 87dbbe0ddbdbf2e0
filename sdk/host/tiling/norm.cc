// The host's functions for the normalisations that go forward.
#include "sdk/host/tiling/norm.h"

#include <bit>

#include "sdk/host/tiling/row_arguments.h"

namespace AscendC {

using namespace cubelab;
using namespace sdk::tiling;
using sdk::AclCall;
using sdk::TilingResult;

namespace {

constexpr const char* ROOM = "a work buffer of at least the smallest size";
constexpr const char* BASIC_SHAPE = "rows in multiples of 8 and of 64 elements, for isBasicBlock";

float Reciprocal(uint32_t count) { return 1.0F / static_cast<float>(count); }

/// The work buffer of LayerNorm, DeepNorm and GroupNorm: the means and variances of all rows, and then two or three
/// copies of a piece. Floats keep the former in their results.
struct Copies {
    Copies(uint32_t rowCount, uint32_t rowWidth, uint32_t typeSize, bool isReuseSource)
        : rows(rowCount),
          width(rowWidth),
          count(isReuseSource && !IsHalf(typeSize) ? 2 : 3),
          first(IsHalf(typeSize) ? 2 * Padded(rows) : 0)
    {
    }

    void Bounds(uint32_t& most, uint32_t& least) const
    {
        most = 4 * (count * Padded(rows * width) + 2 * Padded(rows));
        least = 4 * (count * Padded(width) + 2 * Padded(rows));
    }

    uint32_t RowsIn(uint32_t floats) const
    {
        Need(floats >= first + count * width, ROOM);
        return std::min((floats - first) / count / width, rows);
    }

    /// The fields that all forward tilings but BatchNorm's and RmsNorm's have.
    template <class Tiling>
    Tiling Split(uint32_t floats, uint32_t pieceRows) const
    {
        const uint32_t piece = pieceRows * width;
        const uint32_t tailRows = rows % pieceRows;
        return {.inputXSize = rows * width,
                .meanVarSize = rows,
                .numberOfTmpBuf = count,
                .varianceTmpTensorSize = Padded(rows),
                .tmpBufSize = floats,
                .oneTmpSize = piece,
                .firstTmpStartPos = first,
                .secondTmpStartPos = first + piece,
                .loopRound = rows / pieceRows,
                .inputRoundSize = piece,
                .inputTailSize = tailRows * width,
                .inputTailPos = (rows - tailRows) * width,
                .meanVarRoundSize = pieceRows,
                .meanVarTailSize = tailRows,
                .meanVarTailPos = rows - tailRows};
    }

    template <class Tiling>
    Tiling SplitWithMeans(uint32_t floats, uint32_t pieceRows) const
    {
        auto split = Split<Tiling>(floats, pieceRows);
        split.meanTmpTensorSize = split.varianceTmpTensorPos = Padded(rows);
        split.thirdTmpStartPos = split.secondTmpStartPos + split.oneTmpSize;
        split.bshCurLength = split.oneTmpSize;
        split.bsCurLength = pieceRows;
        return split;
    }

    /// Of B x S x H.
    template <class Tiling>
    Tiling SplitLayer(uint32_t floats, uint32_t pieceRows, uint32_t batch, uint32_t columns) const
    {
        auto split = SplitWithMeans<Tiling>(floats, pieceRows);
        split.bLength = batch;
        split.sLength = rows / batch;
        split.hLength = width;
        split.originalHLength = columns;
        split.lastDimValueBack = Reciprocal(columns);
        return split;
    }

    uint32_t rows;
    uint32_t width;
    uint32_t count;
    uint32_t first;  // where the copies start
};

/// The length of a row without its padding.
uint32_t OriginalColumns(const TensorShape& shape, const TensorShape& original, uint32_t typeSize)
{
    const auto [b, s, h] = AxesOf<3>(shape);
    const auto [ownB, ownS, columns] = AxesOf<3>(original);
    Need(b == ownB && s == ownS && columns <= h && h * typeSize % 32 == 0,
         "shapes that differ only in the padding of H to 32 bytes");
    return columns;
}

void NormalizeBounds(uint32_t rows, uint32_t width, uint32_t gammaSize, uint32_t& most, uint32_t& least)
{
    most = 4 * 2 * (1 + Padded(rows)) * width;
    least = 4 * std::max(Padded(rows), (IsHalf(gammaSize) ? 4 : 2) * width);
}

}  // namespace

void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& most,
                               uint32_t& least)
{
    AclCall(__func__, [&] {
        const auto [b, s, h] = AxesOf<3>(shape);
        Copies(b * s, h, typeSize, isReuseSource).Bounds(most, least);
    });
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize, bool isReuseSource,
                              TilingResult<tiling::LayerNormTiling> result)
{
    AclCall(__func__, [&] {
        const auto [b, s, h, columns] = AxesOf<4>(shape);
        const Copies copies(b * s, h, typeSize, isReuseSource);
        result.Set(copies.SplitLayer<tiling::LayerNormTiling>(workBytes / 4, copies.RowsIn(workBytes / 4), b, columns));
    });
}

void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize, bool isReuseSource,
                               TilingResult<tiling::LayerNormTiling> result)
{
    GetLayerNormNDTilingInfo(shape, workBytes, typeSize, isReuseSource, result);
}

void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/, bool isComputeRstd,
                               bool isOnlyOutput, uint32_t& most, uint32_t& least)
{
    AclCall(__func__, [&] {
        Need(!isOnlyOutput, "isOnlyOutput to be false");
        const auto [rows, columns] = AxesOf<2>(shape);
        if (HasRegisters()) {
            most = least = 4 * (RoundUp(DivideUp(shape.GetDims().back(), 64), 128) + (isComputeRstd ? 1L : 2L) * rows);
            return;
        }
        NormalizeBounds(rows, Padded(columns, IsHalf(typeSize) ? 2 : 4), typeSize, most, least);
        most += 4 * Padded(rows);
        least += 4 * Padded(rows);
    });
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize, bool /*isReuseSource*/,
                              bool /*isComputeRstd*/, TilingResult<tiling::LayerNormSeparateTiling> result)
{
    AclCall(__func__, [&] {
        if (HasRegisters()) {
            // A row is a head, whose length is a power of two, and a rest that is added onto it.
            AxesOf<1>(shape);
            const auto columns = static_cast<uint32_t>(shape.GetDims().back());
            const uint32_t head = std::max(std::bit_floor(columns), 64U);
            const auto covering = static_cast<float>(head) * (head < columns ? 2.0F : 1.0F);
            return result.Set({.rLength = columns,
                               .rHeadLength = head,
                               .k2Rec = 1 / covering,
                               .k2RRec = covering / static_cast<float>(columns),
                               .oneTmpSize = static_cast<uint32_t>(std::countr_zero(head))});
        }
        const auto [rows, columns] = AxesOf<2>(shape);
        Copies copies(rows, Padded(columns, IsHalf(typeSize) ? 2 : 4), typeSize, false);
        copies.count = 2;
        copies.first = Padded(rows);
        auto split = copies.Split<tiling::LayerNormSeparateTiling>(workBytes / 4, copies.RowsIn(workBytes / 4));
        split.aLength = rows;
        split.rLength = columns;
        split.arCurLength = split.oneTmpSize;
        split.aCurLength = split.meanVarRoundSize;
        split.rValueBack = Reciprocal(columns);
        result.Set(split);
    });
}

void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t gammaSize, uint32_t typeSize, bool /*isReuseSource*/,
                               bool isComputeRstd, bool isOnlyOutput, uint32_t& most, uint32_t& least)
{
    AclCall(__func__, [&] {
        Need(isComputeRstd && !isOnlyOutput, "isComputeRstd to be true, and isOnlyOutput false");
        if (HasRegisters()) {
            most = least = 0;
            return;
        }
        const auto [rows, columns] = AxesOf<2>(shape);
        NormalizeBounds(rows, Padded(columns, IsHalf(typeSize) ? 2 : 4), gammaSize, most, least);
    });
}

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t /*meanSize*/,
                                   bool isReuseSource, bool /*isInplace*/, uint32_t& most, uint32_t& least)
{
    AclCall(__func__, [&] {
        if (HasRegisters()) {
            most = least = 0;
            return;
        }
        const auto [parts, lanes] = AxesOf<2>(shape);
        least = 256 * (IsHalf(typeSize) ? 3 : isReuseSource ? 1 : 2);
        most = DivideUp(int64_t{parts} * lanes, 64) * least;
    });
}

void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                     uint32_t& most, uint32_t& least)
{
    AclCall(__func__, [&] {
        AxesOf<1>(shape);
        const auto lanes = static_cast<uint32_t>(shape.GetDims().back());
        if (HasRegisters()) {
            most = least = 4 * (lanes + RoundUp(std::bit_floor(lanes) / 64, 128));
            return;
        }
        Need(shape.GetDimNum() == 1 && lanes % 8 == 0, "a shape of one axis, which is a multiple of 8");
        least = 4 * 4 * 64;
        most = 4 * 2 * (64 + std::max(lanes, 64U));
    });
}

bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& most, uint32_t& least,
                             bool isBasicBlock)
{
    return AclCall(__func__, [&] {
               const auto [b, s, h] = AxesOf<3>(shape);
               Need(!isBasicBlock || (h % 64 == 0 && b * s % 8 == 0 && h < 2048), BASIC_SHAPE);
               const uint32_t floatsPerRow = IsHalf(typeSize) ? 2 * h : h;
               most = 4 * (b * s * floatsPerRow + Padded(b * s, typeSize));
               least = 4 * (floatsPerRow + 8);
           }) == ACL_SUCCESS;
}

bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t workBytes, uint32_t typeSize,
                          TilingResult<tiling::RmsNormTiling> result, bool isBasicBlock)
{
    uint32_t most = 0;
    uint32_t least = 0;
    if (!GetRmsNormMaxMinTmpSize(shape, typeSize, most, least, isBasicBlock)) {
        return false;
    }
    return AclCall(__func__, [&] {
               const uint32_t columns = OriginalColumns(shape, original, typeSize);
               Need(workBytes >= least, ROOM);
               const auto [b, s, h] = AxesOf<3>(shape);
               const uint32_t rows = b * s;
               const uint32_t floatsPerRow = least / 4 - 8;
               uint32_t piece = std::min(workBytes / 4 / (floatsPerRow + 1), rows);
               piece -= piece * floatsPerRow + Padded(piece) > workBytes / 4 ? 1 : 0;
               piece = !isBasicBlock ? std::min(piece, 255U) : piece < 8 ? piece : piece - piece % 8;
               const uint32_t tail = rows % piece;
               result.Set({b, s, h, columns, Reciprocal(columns), piece * h, piece, Padded(piece), rows / piece,
                           (rows - tail) * h, tail * h, tail});
           }) == ACL_SUCCESS;
}

bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
                              uint32_t& most, uint32_t& least)
{
    return AclCall(__func__, [&] {
               const auto [b, s, h] = AxesOf<3>(shape);
               Need(!isBasicBlock || (h % 64 == 0 && b * s % 8 == 0), BASIC_SHAPE);
               Copies(b * s, h, typeSize, isReuseSource).Bounds(most, least);
           }) == ACL_SUCCESS;
}

bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t workBytes, uint32_t typeSize,
                           bool isReuseSource, bool isBasicBlock, TilingResult<tiling::DeepNormTiling> result)
{
    uint32_t most = 0;
    uint32_t least = 0;
    if (!GetDeepNormMaxMinTmpSize(shape, typeSize, isReuseSource, isBasicBlock, most, least)) {
        return false;
    }
    return AclCall(__func__, [&] {
               const uint32_t columns = OriginalColumns(shape, original, typeSize);
               const auto [b, s, h] = AxesOf<3>(shape);
               Need(workBytes >= least, ROOM);
               Need(h <= 2040 && (!isBasicBlock || columns == h),
                    "an H of at most 2040, without padding for isBasicBlock");
               const Copies copies(b * s, h, typeSize, isReuseSource);
               const uint32_t rows = copies.RowsIn(workBytes / 4);
               const uint32_t piece = isBasicBlock && rows >= 8 ? rows - rows % 8 : rows;
               result.Set(copies.SplitLayer<tiling::DeepNormTiling>(workBytes / 4, piece, b, columns));
           }) == ACL_SUCCESS;
}

bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& original, uint32_t typeSize,
                               bool /*isReuseSource*/, uint32_t& most, uint32_t& least, bool isBasicBlock)
{
    return AclCall(__func__, [&] {
               const auto [paddedBatch, s, h] = AxesOf<3>(shape);
               const auto [batch] = AxesOf<1>(original);
               Need(!isBasicBlock || (s * h % 64 == 0 && batch % 8 == 0), BASIC_SHAPE);
               const uint32_t columns = isBasicBlock ? 64 : IsHalf(typeSize) ? 16 : 8;
               most = 4 * (3 * Padded(batch * s * h) + 2 * Padded(s * h));
               least = 4 * (3 * batch * columns + 2 * Padded(s * h));
           }) == ACL_SUCCESS;
}

bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t workBytes,
                              uint32_t typeSize, bool isReuseSource, TilingResult<tiling::BatchNormTiling> result,
                              bool isBasicBlock)
{
    uint32_t most = 0;
    uint32_t least = 0;
    if (!GetBatchNormMaxMinTmpSize(shape, original, typeSize, isReuseSource, most, least, isBasicBlock)) {
        return false;
    }
    return AclCall(__func__, [&] {
               const auto [paddedBatch, s, h] = AxesOf<3>(shape);
               const auto [batch] = AxesOf<1>(original);
               const uint32_t width = s * h;
               const uint32_t first = IsHalf(typeSize) ? 2 * Padded(width) : 0;
               Need(width * typeSize % 32 == 0, "S x H to be a multiple of 32 bytes");
               Need(workBytes >= least, ROOM);
               const uint32_t unit = isBasicBlock ? 64 : 32 / typeSize;
               const uint32_t columns = std::min((workBytes / 4 - first) / 3 / batch / unit * unit, width);
               const uint32_t piece = columns * batch;
               const uint32_t tail = width % columns;
               result.Set({.originalBLength = batch,
                           .meanVarSize = width,
                           .varianceTmpTensorPos = Padded(width),
                           .tmpBufSize = workBytes / 4,
                           .oneTmpSize = piece,
                           .firstTmpStartPos = first,
                           .secondTmpStartPos = first + piece,
                           .thirdTmpStartPos = first + 2 * piece,
                           .loopRound = width / columns,
                           .inputTailSize = tail * batch,
                           .inputTailPos = width - tail,
                           .meanVarTailSize = tail,
                           .meanVarTailPos = width - tail,
                           .bshCurLength = piece,
                           .shCurLength = columns,
                           .firstDimValueBack = Reciprocal(batch),
                           .castHalfRepStride = 4,
                           .shCurLengthBlockNum = columns / 8,
                           .castHalfOutRepStride = width / 16});
           }) == ACL_SUCCESS;
}

void GetGroupNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t groups,
                               uint32_t& most, uint32_t& least)
{
    AclCall(__func__, [&] {
        const auto [n, c, h, w] = AxesOf<4>(shape);
        Need(groups > 0 && c % groups == 0, "a number of groups that divides the channels");
        Copies(n * groups, c / groups * Padded(h * w, IsHalf(typeSize) ? 2 : 4), typeSize, isReuseSource)
            .Bounds(most, least);
    });
}

void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t workBytes, uint32_t typeSize, bool isReuseSource,
                              uint32_t groups, TilingResult<tiling::GroupNormTiling> result)
{
    AclCall(__func__, [&] {
        const auto [n, c, h, w] = AxesOf<4>(shape);
        Need(groups > 0 && c % groups == 0, "a number of groups that divides the channels");
        const uint32_t depth = c / groups;
        const uint32_t channel = Padded(h * w, IsHalf(typeSize) ? 2 : 4);
        const Copies copies(n * groups, depth * channel, typeSize, isReuseSource);
        const uint32_t floats = workBytes / 32 * 8;
        // A small group is summed in equal repeats, of which one instruction has 255.
        const uint32_t blocks = copies.width / 8;
        uint32_t blocksPerRepeat = 8;
        while (blocks % blocksPerRepeat != 0) {
            --blocksPerRepeat;
        }
        const bool isSmall = channel <= 64 && blocks <= 8 * blocksPerRepeat;
        const uint32_t mostRows = isSmall ? 255 / (blocks / blocksPerRepeat) / 8 * 8 : UINT32_MAX;
        auto split = copies.SplitWithMeans<tiling::GroupNormTiling>(floats, std::min(copies.RowsIn(floats), mostRows));
        split.n = n;
        split.c = c;
        split.hw = h * w;
        split.g = groups;
        split.d = depth;
        split.hwAlignSize = channel;
        split.dhwAlignSize = copies.width;
        split.factor = Reciprocal(depth * h * w);
        split.smallShape = isSmall;
        result.Set(split);
    });
}

}  // namespace AscendC
