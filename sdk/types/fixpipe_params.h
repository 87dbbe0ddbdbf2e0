// The parameters of Fixpipe. A source stride counts rows of a fractal, which are 64 bytes.
#pragma once

#include "sdk/types/front.h"

namespace AscendC {

enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };

}  // namespace AscendC

namespace cubelab::sdk {

/// What the three parameter structs of the API share.
struct FixpipeExtent {
    Wide<uint16_t> nSize = 0;
    Wide<uint16_t> mSize = 0;
    Wide<uint16_t> srcStride = 0;
    Wide<uint32_t> dstStride = 0;  // elements; for NZ output 32-byte blocks, except in FixpipeParamsArch3510
    QuantMode_t quantPre = NoQuant;
    uint8_t unitFlag = 0;
};

struct Fixpipe3510 : FixpipeExtent {
    uint64_t deqScalar = 0;
    bool reluEn = false;
    bool isChannelSplit = false;
    uint8_t dualDstCtl = 0;  // 1 splits the rows between the two UBs, 2 the columns
    bool subBlockId = false;
    // These are for another chip.
    AscendC::ReluMode preReluMode = {};
    AscendC::ClipReluMode preClipReluMode = {};
    uint64_t reluScalar = 0, vectorRelu = 0;
};

}  // namespace cubelab::sdk

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
    constexpr FixpipeConfig(CO2Layout layout, bool toUb = false, bool /*fixedPoint*/ = false)
        : format(layout), CUBELAB_3510_FIELD(isToUB)(toUb)
    {
    }

    CO2Layout format;
    bool CUBELAB_3510_FIELD(isToUB);
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 : cubelab::sdk::FixpipeExtent {
    FixpipeParamsV220() {}
    FixpipeParamsV220(int32_t columns, int32_t rows, int32_t fromStride, int64_t toStride, bool relu,
                      QuantMode_t mode = NoQuant, uint64_t scale = 0, int32_t matrices = 1,
                      int32_t fromMatrixStride = 0, int32_t toMatrixStride = 0, uint8_t flag = 0,
                      bool splitsChannels = false)
        : FixpipeExtent{columns, rows, fromStride, toStride, mode, flag},
          deqScalar(scale),
          ndNum(matrices),
          srcNdStride(fromMatrixStride),
          dstNdStride(toMatrixStride),
          reluEn(relu),
          isChannelSplit(splitsChannels)
    {
    }

    uint64_t deqScalar = 0;
    cubelab::Wide<uint16_t> ndNum = 1;
    cubelab::Wide<uint16_t> srcNdStride = 0;  // fractals on dav-2201, their rows on dav-3510
    cubelab::Wide<uint16_t> dstNdStride = 0;  // elements
    bool reluEn = false;
    bool isChannelSplit = false;
};

using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

struct Nz2NdParams {
    Nz2NdParams(int32_t matrices = 1, int32_t fromStride = 0, int64_t toStride = 0)
        : ndNum(matrices), srcNdStride(fromStride), dstNdStride(toStride)
    {
    }
    Nz2NdParams(bool toNd, int32_t matrices, int32_t fromStride, int32_t toStride, int32_t columns)
        : nz2ndEn(toNd), ndNum(matrices), srcNdStride(fromStride), dstNdStride(toStride), originalNSize(columns)
    {
    }

    bool nz2ndEn = false;  // this and the last are for FixpipeParams
    cubelab::Wide<uint16_t> ndNum;
    cubelab::Wide<uint16_t> srcNdStride;
    cubelab::Wide<uint32_t> dstNdStride;
    cubelab::Wide<uint16_t> originalNSize = 0;
};

struct Nz2DnParams {
    Nz2DnParams(int32_t matrices = 1, int32_t fromStride = 0, int64_t toStride = 0, int32_t fromRowStride = 0)
        : dnNum(matrices), srcNzMatrixStride(fromStride), dstDnMatrixStride(toStride), srcNzC0Stride(fromRowStride)
    {
    }

    cubelab::Wide<uint16_t> dnNum;
    cubelab::Wide<uint16_t> srcNzMatrixStride;
    cubelab::Wide<uint32_t> dstDnMatrixStride;
    cubelab::Wide<uint16_t> srcNzC0Stride;
};

template <CO2Layout FORMAT>
struct TransformParams {
    using PARAMS = std::conditional_t<FORMAT == CO2Layout::NZ, uint8_t,
                                      std::conditional_t<FORMAT == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

template <CO2Layout FORMAT = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 : cubelab::sdk::Fixpipe3510 {
    FixpipeParamsArch3510() {}
    FixpipeParamsArch3510(int32_t columns, int32_t rows, int32_t fromStride, int64_t toStride)
        : Fixpipe3510{{columns, rows, fromStride, toStride}}
    {
    }

    typename TransformParams<FORMAT>::PARAMS params = {};
};

template <CO2Layout FORMAT = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<FORMAT> {
    using FixpipeParamsArch3510<FORMAT>::FixpipeParamsArch3510;
};

struct QuantParams {
    QuantParams(QuantMode_t mode = NoQuant, uint64_t scale = 0) : quantPre(mode), deqScalar(scale) {}

    QuantMode_t quantPre;
    uint64_t deqScalar;
};

/// The older parameters of dav-2201. A burst is a column of fractals, and its length counts blocks of the source.
template <class T = int32_t>
struct FixpipeParams {
    FixpipeParams() = default;
    FixpipeParams(int32_t bursts, int32_t blocks, int32_t fromGap, int64_t toGap)
        : cburstNum(bursts), burstLen(blocks), dstStride(toGap), srcStride(fromGap)
    {
    }

    cubelab::Wide<uint16_t> cburstNum = 1, burstLen = 1;
    cubelab::Wide<uint32_t> dstStride = 0;  // the gap in blocks; for ND output, the elements from row to row
    cubelab::Wide<uint16_t> srcStride = 0;  // the gap in fractals
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    uint8_t unitFlag = 0;
};

/// For DataCopy from L0C, which takes the rest from registers.
struct DataCopyCO12DstParams : cubelab::sdk::FixpipeExtent {
    DataCopyCO12DstParams() {}
    DataCopyCO12DstParams(int32_t columns, int32_t rows, int64_t toStride, int32_t fromStride, QuantMode_t mode,
                          uint8_t relu, bool splitsChannels, bool toNd)
        : FixpipeExtent{columns, rows, fromStride, toStride, mode},
          reluPre(relu),
          channelSplit(splitsChannels),
          nz2ndEn(toNd)
    {
    }

    uint8_t reluPre = 0;
    bool channelSplit = false;
    bool nz2ndEn = false;
    uint8_t sid = 0, clipReluPre = 0, eltWiseOp = 0;
};

}  // namespace AscendC
