#include "sdk/host/tiling/quant.h"

#include <optional>

#include "model/numeric/integer.h"
#include "sdk/host/tiling/refusal.h"

namespace AscendC {

namespace {

using cubelab::RoundUp;
using cubelab::sdk::host::Accepts;

constexpr int64_t FLOAT_BYTES = 4;
constexpr int64_t SPARE_FLOATS = 72;  // of dequantisation: a repeat and a block

/// What AscendAntiQuant needs whatever the buffer. Nothing where it works in pieces.
std::optional<int64_t> FixedAntiQuantBytes(const TensorShape& src, const TensorShape& scale, bool isTransposed,
                                           TensorDataType from, TensorDataType to)
{
    const int64_t scales = scale.GetDimNum() == 0 ? 1 : scale.GetShapeSize();
    if (from == ge::DT_FLOAT4_E2M1 || from == ge::DT_FLOAT4_E1M2) {
        return isTransposed ? 2 * RoundUp(scales, 32) : 0;
    }
    if (to == ge::DT_FLOAT16) {
        return 0;
    }
    if (scales == 1) {
        return std::nullopt;
    }
    return FLOAT_BYTES * (isTransposed ? 80 * scales : 2 * scales + 64 * src.GetDim(0));
}

}  // namespace

void GetAscendQuantMaxMinTmpSize(const TensorShape& src, uint32_t /*typeSize*/, uint32_t& most, uint32_t& least)
{
    least = 512;
    most = std::max<int64_t>(least, RoundUp(2 * src.GetShapeSize(), 32));
}

void GetAscendQuantTmpBufferFactorSize(uint32_t& liveNodes, uint32_t& extra)
{
    liveNodes = 2;
    extra = 0;
}

void GetQuantizeMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t& most, uint32_t& least)
{
    GetAscendQuantMaxMinTmpSize(src, typeSize, most, least);
}

void GetQuantizeTmpBufferFactorSize(uint32_t& liveNodes, uint32_t& extra)
{
    GetAscendQuantTmpBufferFactorSize(liveNodes, extra);
}

void GetAscendDequantMaxMinTmpSize(const TensorShape& src, uint32_t /*typeSize*/, uint32_t& most, uint32_t& least)
{
    if (Accepts(src.GetDimNum() == 1 || src.GetDimNum() == 2, "the size of a dequantisation's buffer",
                "a shape of one or two axes")) {
        const int64_t columns = src.GetDims().back();
        most = FLOAT_BYTES * (SPARE_FLOATS + columns + src.GetShapeSize());
        least = FLOAT_BYTES * (SPARE_FLOATS + 2 * columns);
    }
}

void GetAscendDequantTmpBufferFactorSize(const TensorShape& src, uint32_t& liveNodes, uint32_t& extra)
{
    liveNodes = src.GetDimNum() == 1 ? 2 : src.GetDimNum() == 2 ? 1 : 0;
    extra = liveNodes == 0 ? 0 : SPARE_FLOATS + src.GetDim(1);
}

void GetDequantizeMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, uint32_t& most, uint32_t& least)
{
    GetAscendDequantMaxMinTmpSize(src, typeSize, most, least);
}

void GetDequantizeTmpBufferFactorSize(const TensorShape& src, uint32_t& liveNodes, uint32_t& extra)
{
    GetAscendDequantTmpBufferFactorSize(src, liveNodes, extra);
}

uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& src, const TensorShape& scale, bool isTransposed,
                                      TensorDataType from, TensorDataType to)
{
    return FixedAntiQuantBytes(src, scale, isTransposed, from, to).value_or(FLOAT_BYTES * src.GetShapeSize());
}

uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& src, const TensorShape& scale, bool isTransposed,
                                      TensorDataType from, TensorDataType to)
{
    return FixedAntiQuantBytes(src, scale, isTransposed, from, to).value_or(1024);
}

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& src, const TensorShape& scale, bool isTransposed,
                                     TensorDataType from, TensorDataType to, uint32_t& most, uint32_t& least)
{
    most = GetAscendAntiQuantMaxTmpSize(src, scale, isTransposed, from, to);
    least = GetAscendAntiQuantMinTmpSize(src, scale, isTransposed, from, to);
}

void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& src, const TensorShape& scale, bool isTransposed,
                                           TensorDataType from, TensorDataType to, uint32_t& liveNodes, uint32_t& extra)
{
    const std::optional<int64_t> fixed = FixedAntiQuantBytes(src, scale, isTransposed, from, to);
    liveNodes = fixed ? 0 : 1;
    extra = fixed.value_or(0);
}

void GetAntiQuantizeMaxMinTmpSize(const TensorShape& /*src*/, const TensorShape& /*scale*/, bool /*isTransposed*/,
                                  TensorDataType /*from*/, TensorDataType /*to*/, uint32_t& most, uint32_t& least)
{
    most = least = 0;
}

void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& /*src*/, const TensorShape& /*scale*/,
                                        TensorDataType /*from*/, TensorDataType /*to*/, uint32_t& liveNodes,
                                        uint32_t& extra)
{
    liveNodes = extra = 0;
}

}  // namespace AscendC
