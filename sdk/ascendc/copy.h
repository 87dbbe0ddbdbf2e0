// DataCopy and DataCopyPad: the copies that do not start in L0C.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/copy.h"

namespace cubelab::sdk {

CUBELAB_API AscendC::DataCopyExtParams Extended(const AscendC::DataCopyParams& params)
{
    return {params.blockCount, static_cast<uint32_t>(params.blockLen), params.srcGap, params.dstGap, 0};
}

CUBELAB_API Operand InSubBlock(Operand operand, uint8_t subBlock)
{
    operand.subBlock = subBlock;
    return operand;
}

}  // namespace cubelab::sdk

namespace AscendC {

// A count is rounded down to whole blocks.

template <class T>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count)
{
    cubelab::sdk::copy::Contiguous("DataCopy", dst.Operand(), src.Operand(), cubelab::sdk::ByteOffset<T>(count));
}

template <class T>
CUBELAB_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count)
{
    cubelab::sdk::copy::Contiguous("DataCopy", dst.Operand(), src.Operand(), cubelab::sdk::ByteOffset<T>(count));
}

template <class T>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count)
{
    cubelab::sdk::copy::Contiguous("DataCopy", dst.Operand(), src.Operand(), cubelab::sdk::ByteOffset<T>(count));
}

template <class T>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params)
{
    cubelab::sdk::copy::Blocks("DataCopy", dst.Operand(), src.Operand(), params);
}

template <class T>
CUBELAB_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params)
{
    cubelab::sdk::copy::Blocks("DataCopy", dst.Operand(), src.Operand(), params);
}

/// The types may differ on the way to the bias table.
template <class T, class U>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params)
{
    cubelab::sdk::copy::Blocks("DataCopy", dst.Operand(), src.Operand(), params);
}

template <class T, bool SMALL_C0 = false>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params)
{
    static_assert(!SMALL_C0, "cubelab does not support the small C0 mode");
    cubelab::sdk::copy::ToNz("DataCopy", dst.Operand(), src.Operand(), params, false);
}

template <class T>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params)
{
    cubelab::sdk::copy::ToNz("DataCopy", dst.Operand(), src.Operand(), params, false);
}

template <class T, bool SMALL_C0 = false>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Dn2NzParams& p)
{
    static_assert(!SMALL_C0, "cubelab does not support the small C0 mode");
    const Nd2NzParams same = {p.dnNum,     p.nValue,        p.dValue,       p.srcDnMatrixStride,
                              p.srcDValue, p.dstNzC0Stride, p.dstNzNStride, p.dstNzMatrixStride};
    cubelab::sdk::copy::ToNz("DataCopy", dst.Operand(), src.Operand(), same, true);
}

template <class T>
CUBELAB_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params)
{
    cubelab::sdk::copy::FromNz("DataCopy", dst.Operand(), src.Operand(), params);
}

template <class T, uint8_t SUB_BLOCK = 0>
CUBELAB_API void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params)
{
    static_assert(SUB_BLOCK < cubelab::VECTOR_CORES_PER_CUBE, "the sub-block is 0 or 1");
    cubelab::sdk::copy::Blocks("DataCopyL1ToUB", cubelab::sdk::InSubBlock(dst.Operand(), SUB_BLOCK), src.Operand(),
                               params);
}

template <class T, uint8_t SUB_BLOCK = 0>
CUBELAB_API void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count)
{
    const auto blocks = static_cast<int32_t>(cubelab::sdk::ByteOffset<T>(count) / cubelab::BLOCK_BYTES);
    DataCopyL1ToUB<T, SUB_BLOCK>(dst, src, DataCopyParams{1, blocks, 0, 0});
}

template <class T, PaddingMode MODE = PaddingMode::Normal>
CUBELAB_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                             const DataCopyPadExtParams<T>& pad)
{
    cubelab::sdk::copy::PadIn("DataCopyPad", dst.Operand(), src.Operand(), params,
                              {pad.isPad, pad.leftPadding, pad.rightPadding, cubelab::sdk::PatternOf(pad.paddingValue)},
                              MODE);
}

template <class T, PaddingMode MODE = PaddingMode::Normal>
CUBELAB_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                             const DataCopyPadParams& pad)
{
    T value;
    __builtin_memcpy(static_cast<void*>(&value), &pad.paddingValue, sizeof value);
    DataCopyPad<T, MODE>(dst, src, cubelab::sdk::Extended(params),
                         {pad.isPad, pad.leftPadding, pad.rightPadding, value});
}

template <class T, PaddingMode MODE = PaddingMode::Normal>
CUBELAB_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params)
{
    cubelab::sdk::copy::PadOut("DataCopyPad", dst.Operand(), src.Operand(), params, MODE);
}

template <class T, PaddingMode MODE = PaddingMode::Normal>
CUBELAB_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params)
{
    cubelab::sdk::copy::PadOut("DataCopyPad", dst.Operand(), src.Operand(), cubelab::sdk::Extended(params), MODE);
}

/// The padding of a later DataCopyPad whose isPad is false.
template <class T, TPosition = TPosition::MAX>
CUBELAB_API void SetPadValue(T value)
{
    cubelab::sdk::SetCopyPadValue("SetPadValue", cubelab::sdk::PatternOf(value));
}

}  // namespace AscendC
