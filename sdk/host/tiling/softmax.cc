#include "sdk/host/tiling/softmax.h"

#include <functional>

#include "sdk/high_level/rows/softmax_buffer.h"
#include "sdk/host/tiling/row_arguments.h"

namespace AscendC {

using namespace cubelab;
using namespace sdk::tiling;
using sdk::AclCall;
using sdk::SoftMaxSplit;
using sdk::TilingResult;

namespace {

/// For all rows on dav-3510. `perBlock` is the number of elements in a block of the sums.
constexpr int64_t WideSoftMaxFloats(int64_t m, int64_t k, int64_t perBlock, int64_t besideEachRow = 8)
{
    return std::max(m * (besideEachRow + k) + 256 + RoundUp(m, 8), m * (perBlock + k));
}

/// A tensor as `m` rows of `k`. The members give the floats that one row takes on dav-2201.
struct Rows {
    Rows(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize)
        : isHalf(IsHalf(typeSize)), perBlock(IsHalf(sumSize) ? 16 : 8)
    {
        Need(shape.GetShapeSize() > 0 && shape.GetShapeSize() <= UINT32_MAX, "a shape with elements, fewer than 2^32");
        k = static_cast<uint32_t>(shape.GetDims().back());
        m = static_cast<uint32_t>(shape.GetShapeSize() / k);
    }

    uint32_t Plain() const { return perBlock + k + 64; }
    uint32_t Flash(bool isUpdate) const { return isUpdate ? 4 * perBlock + 2 * k : Plain(); }
    uint32_t FlashV3() const { return 5 * perBlock + 2 * k + 64; }
    uint32_t Gradient(bool isFront) const { return Plain() + (isHalf ? perBlock + 2 * k : isFront ? 0 : perBlock); }
    /// Basic blocks of 1024 columns are folded in two halves.
    uint32_t FlashV2(bool isBasic) const
    {
        return sdk::FlashV2FloatsPerRow(k, isHalf, perBlock, isBasic) + (isBasic && k == 1024 ? 64 : 0);
    }

    // These are for all rows.
    int64_t PlainMost() const
    {
        return std::max<int64_t>(m * Plain(), HasRegisters() ? WideSoftMaxFloats(m, k, 0) : 0);
    }
    int64_t PlainLeast() const { return HasRegisters() ? WideSoftMaxFloats(m, k, perBlock) : Plain(); }
    int64_t WideUpdate() const
    {
        return isHalf ? 2 * RoundUp(m, 64) + m * (2 * perBlock + k + (perBlock == 8 ? 8 : 0))
                      : RoundUp(m, 64) + m * 2 * perBlock;
    }

    bool HasBasicBlocks() const { return SoftMaxSplit{m, k, 0}.HasBasicBlocks(); }
    SoftMaxSplit Split(uint32_t workBytes, uint32_t floatsPerRow) const
    {
        return SoftMaxSplit::Fitting(m, k, workBytes / 4, floatsPerRow);
    }
    template <class Tiling>
    void Tile(TilingResult<Tiling> result, uint32_t workBytes, uint32_t floatsPerRow) const
    {
        result.Set(Split(workBytes, floatsPerRow).InGroupsOf(8).InBasicBlocks().template ToTiling<Tiling>(perBlock));
    }

    bool isHalf;
    uint32_t perBlock;
    uint32_t m;
    uint32_t k;
};

/// `floats` gives the size for the rows.
template <class Floats>
uint32_t WorkBytes(const char* function, const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, Floats floats)
{
    int64_t count = 0;
    AclCall(function, [&] { count = std::invoke(floats, Rows(shape, typeSize, sumSize)); });
    return static_cast<uint32_t>(count * 4);
}

}  // namespace

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/)
{
    return WorkBytes(__func__, shape, typeSize, typeSize, &Rows::PlainMost);
}

uint32_t GetSoftMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/)
{
    return WorkBytes(__func__, shape, typeSize, typeSize, &Rows::PlainLeast);
}

void SoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t workBytes,
                       TilingResult<tiling::SoftMaxTiling> result)
{
    AclCall(__func__, [&] {
        const Rows rows(shape, typeSize, typeSize);
        rows.Tile(result, workBytes, rows.Plain());
    });
}

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/)
{
    return WorkBytes(__func__, shape, typeSize, typeSize, &Rows::PlainMost);
}

uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/)
{
    return WorkBytes(__func__, shape, typeSize, typeSize, &Rows::PlainLeast);
}

void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t workBytes,
                          TilingResult<tiling::LogSoftMaxTiling> result)
{
    AclCall(__func__, [&] {
        const Rows rows(shape, typeSize, typeSize);
        rows.Tile(result, workBytes, rows.Plain());
    });
}

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool isUpdate, bool /*isReuseSource*/)
{
    return WorkBytes(__func__, shape, typeSize, typeSize, [&](const Rows& rows) -> int64_t {
        return isUpdate ? int64_t{rows.m} * rows.Flash(!HasRegisters()) : rows.PlainMost();
    });
}

uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isUpdate, bool /*isReuseSource*/)
{
    return WorkBytes(__func__, shape, typeSize, typeSize, [&](const Rows& rows) -> int64_t {
        return !isUpdate ? rows.PlainLeast() : HasRegisters() ? rows.m * (rows.perBlock + rows.k) : rows.Flash(true);
    });
}

void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t workBytes,
                            TilingResult<tiling::SoftMaxTiling> result, bool isUpdate)
{
    AclCall(__func__, [&] {
        const Rows rows(shape, typeSize, typeSize);
        rows.Tile(result, workBytes, rows.Flash(isUpdate));
    });
}

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, bool isUpdate,
                                     bool isBasicBlock, bool /*isWithoutBlocks*/)
{
    return WorkBytes(__func__, shape, typeSize, sumSize, [&](const Rows& rows) -> int64_t {
        const bool isBasic = isBasicBlock && rows.HasBasicBlocks();
        int64_t m = rows.m;
        if (HasRegisters()) {
            const uint32_t floatsPerRow = sdk::FlashV2FloatsPerRow(rows.k, rows.isHalf, rows.perBlock, isBasic);
            return !isUpdate ? rows.PlainMost() : m <= 2 ? rows.WideUpdate() : m * floatsPerRow;
        }
        while (isBasic && m * rows.k >= int64_t{256} * 64) {
            m /= 2;
        }
        return m * rows.FlashV2(isBasic);
    });
}

uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, bool isUpdate,
                                     bool isBasicBlock, bool isWithoutBlocks)
{
    return WorkBytes(__func__, shape, typeSize, sumSize, [&](const Rows& rows) -> int64_t {
        if (HasRegisters()) {
            return isUpdate ? rows.WideUpdate()
                            : WideSoftMaxFloats(rows.m, rows.k, rows.perBlock, isBasicBlock ? 4 : 8);
        }
        const bool isBasic = isBasicBlock && rows.k % 64 == 0;
        const int64_t m = isWithoutBlocks ? std::min(32 / typeSize, rows.m) : isBasic ? 8 : 1;
        return m * rows.FlashV2(isBasic);
    });
}

void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, uint32_t workBytes,
                              TilingResult<tiling::SoftMaxTiling> result, bool /*isUpdate*/, bool isBasicBlock,
                              bool isWithoutBlocks)
{
    AclCall(__func__, [&] {
        const Rows rows(shape, typeSize, sumSize);
        const bool isBasic = isBasicBlock && rows.HasBasicBlocks();
        const uint32_t group = isWithoutBlocks ? 32 / typeSize : 8;
        SoftMaxSplit split = rows.Split(workBytes, rows.FlashV2(isBasic));
        split = (isBasic ? split.InBasicBlocks() : split).InGroupsOf(group);
        result.Set(split.ToTiling(rows.perBlock));
        Need(!isWithoutBlocks || split.rows == split.m || split.rows % group == 0,
             "a work buffer for a whole block of sums, since those of each piece start a block");
    });
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, uint32_t& most,
                                    uint32_t& least, bool isUpdate, bool /*isBasicBlock*/)
{
    AclCall(__func__, [&] {
        const Rows rows(shape, typeSize, sumSize);
        Need(rows.isHalf, "halves");
        const bool isWide = HasRegisters();
        least = 4 * (isWide ? sdk::high_level::WideFlashV3Floats(rows.m, rows.k, isUpdate) : rows.FlashV3());
        most = isWide ? least : rows.m * least;
    });
}

void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t sumSize, uint32_t workBytes,
                              TilingResult<tiling::SoftMaxTiling> result, bool /*isUpdate*/, bool /*isBasicBlock*/)
{
    AclCall(__func__, [&] {
        const Rows rows(shape, typeSize, sumSize);
        Need(rows.isHalf, "halves");
        result.Set(rows.Split(workBytes, rows.FlashV3()).InGroupsOf(8).ToTiling(rows.perBlock));
    });
}

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& shape, uint32_t typeSize, bool isFront, bool /*isReuseSource*/)
{
    return WorkBytes(__func__, shape, typeSize, typeSize,
                     [&](const Rows& rows) { return int64_t{rows.m} * rows.Gradient(isFront); });
}

uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isFront, bool /*isReuseSource*/)
{
    return WorkBytes(__func__, shape, typeSize, typeSize, [&](const Rows& rows) -> int64_t {
        return HasRegisters() ? sdk::high_level::WideGradientFloats(rows.m, isFront) : rows.Gradient(isFront);
    });
}

void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t workBytes,
                           TilingResult<tiling::SoftMaxTiling> result, bool isFront)
{
    AclCall(__func__, [&] {
        const Rows rows(shape, typeSize, typeSize);
        rows.Tile(result, workBytes, rows.Gradient(isFront));
    });
}

bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& split, uint32_t typeSize)
{
    return typeSize != 0 && split.tailM == 0 && split.srcK >= 256 / typeSize && split.srcK < 2048 &&
           split.srcK % 64 == 0;
}

bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& split, uint32_t typeSize)
{
    return IsBasicBlockInSoftMax(tiling::SoftMaxTiling{.srcK = split.get_srcK(), .tailM = split.get_tailM()}, typeSize);
}

}  // namespace AscendC
