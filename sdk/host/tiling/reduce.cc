#include "sdk/host/tiling/reduce.h"

#include "sdk/high_level/rows/reduce_buffer.h"
#include "sdk/host/tiling/row_arguments.h"

namespace AscendC {

using namespace cubelab::sdk::tiling;
using namespace cubelab::sdk::high_level;
using cubelab::sdk::AclCall;

namespace {

/// Only as far as the sizes tell types apart.
cubelab::DType CountedAs(TensorDataType type)
{
    using enum cubelab::DType;
    return type == ge::DT_FLOAT || type == ge::DT_INT32 ? Fp32 : type == ge::DT_FLOAT16 ? Fp16 : Uint8;
}

uint32_t AxisBytes(AxisReduction reduction, const TensorShape& shape, TensorDataType type, ReducePattern pattern,
                   bool isReuseSource)
{
    Need(shape.GetDimNum() == 2 && shape.GetShapeSize() >= 0, "a shape of two axes");
    Need(pattern == ReducePattern::AR || pattern == ReducePattern::RA, "the pattern AR or RA");
    return AxisWorkBytes(reduction, {shape.GetDim(0), shape.GetDim(1), CountedAs(type), pattern == ReducePattern::AR},
                         isReuseSource);
}

}  // namespace

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& most, uint32_t& least)
{
    AclCall(__func__, [&] {
        Need(n > 0, "a row with elements");
        most = least = SumWorkBytes(n, IsHalf(typeSize) ? 2 : 4);
    });
}

void GetMeanMaxMinTmpSize(uint32_t n, uint32_t typeSize, uint32_t sumSize, bool /*isReuseSource*/, uint32_t& most,
                          uint32_t& least)
{
    AclCall(__func__, [&] {
        Need(n > 0, "a row with elements");
        Need(!IsHalf(sumSize) || IsHalf(typeSize), "a sum that is at least as wide as the elements");
        most = least = MeanWorkBytes(n, IsHalf(typeSize) ? 2 : 4, sumSize);
    });
}

void GetMeanTmpBufferFactorSize(uint32_t /*typeSize*/, uint32_t& copies, uint32_t& extraBytes)
{
    copies = 1;
    extraBytes = 0;
}

void GetReduceXorSumMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& most,
                                  uint32_t& least)
{
    AclCall(__func__, [&] {
        Need(shape.GetShapeSize() > 0 && typeSize == 2, "a shape with elements of 2 bytes");
        most = least = XorSumWorkBytes(shape.GetShapeSize(), isReuseSource);
    });
}

#define CUBELAB_DEFINE(Name)                                                                                  \
    void Get##Name##MaxMinTmpSize(const TensorShape& shape, TensorDataType type, ReducePattern pattern, bool, \
                                  bool isReuseSource, uint32_t& most, uint32_t& least)                        \
    {                                                                                                         \
        AclCall(__func__,                                                                                     \
                [&] { most = least = AxisBytes(AxisReduction::Name, shape, type, pattern, isReuseSource); }); \
    }
CUBELAB_AXIS_REDUCTIONS(CUBELAB_DEFINE)

}  // namespace AscendC
