// The parameters of Fixpipe. A source stride counts rows of a fractal, which are 64 bytes.
#pragma once

#include "sdk/types/front.h"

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
};

}  // namespace cubelab::sdk

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
    CO2Layout format;
#if CUBELAB_3510_OR_HOST
    bool isToUB = false;
#endif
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

struct Nz2NdParams {
    Nz2NdParams(int32_t matrices = 1, int32_t fromStride = 0, int64_t toStride = 0)
        : ndNum(matrices), srcNdStride(fromStride), dstNdStride(toStride)
    {
    }

    cubelab::Wide<uint16_t> ndNum;
    cubelab::Wide<uint16_t> srcNdStride;
    cubelab::Wide<uint32_t> dstNdStride;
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

template <CO2Layout FORMAT = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 : cubelab::sdk::Fixpipe3510 {
    FixpipeParamsArch3510() {}
    FixpipeParamsArch3510(int32_t columns, int32_t rows, int32_t fromStride, int64_t toStride)
        : Fixpipe3510{{columns, rows, fromStride, toStride}}
    {
    }

    std::conditional_t<FORMAT == CO2Layout::NZ, uint8_t,
                       std::conditional_t<FORMAT == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>
        params = {};
};

template <CO2Layout FORMAT = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<FORMAT> {
    using FixpipeParamsArch3510<FORMAT>::FixpipeParamsArch3510;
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
