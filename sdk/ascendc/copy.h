// DataCopy and DataCopyPad: the copies that do not start in L0C.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/copy.h"
#include "sdk/lower/tensor_rule.h"

namespace cubelab::sdk {

CUBELAB_API Operand InSubBlock(Operand operand, uint8_t subBlock)
{
    operand.subBlock = subBlock;
    return operand;
}

/// On its way from UB to L1, a matrix is converted to NZ in the UB that the TPipe has not handed out.
CUBELAB_LOWERING void ExpectRoomToConvert(const Operand& from, const AscendC::Nd2NzParams& params);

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
    cubelab::sdk::copy::ToNz("DataCopy", dst.Operand(), src.Operand(), params, false, SMALL_C0);
}

template <class T>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params)
{
    cubelab::sdk::ExpectRoomToConvert(src.Operand(), params);
    cubelab::sdk::copy::ToNz("DataCopy", dst.Operand(), src.Operand(), params, false);
}

/// The type is deduced, so that a list in braces means Nd2NzParams.
template <class T, bool SMALL_C0 = false, class Params,
          std::enable_if_t<std::is_same_v<Params, Dn2NzParams>, bool> = true>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& p)
{
    const Nd2NzParams same = {p.dnNum,     p.CUBELAB_GIVEN(nValue), p.CUBELAB_GIVEN(dValue), p.srcDnMatrixStride,
                              p.srcDValue, p.dstNzC0Stride,         p.dstNzNStride,          p.dstNzMatrixStride};
    cubelab::sdk::copy::ToNz("DataCopy", dst.Operand(), src.Operand(), same, true, SMALL_C0);
}

template <class T>
CUBELAB_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params)
{
    cubelab::sdk::copy::FromNz("DataCopy", dst.Operand(), src.Operand(), params);
}

template <class T, class U, template <class> class Destination, template <class> class Source>
CUBELAB_API void DataCopy(const Destination<T>& dst, const Source<U>& src, const DataCopyParams& params,
                          const DataCopyEnhancedParams& /*ignored*/)
{
    cubelab::sdk::copy::EnhancedBlocks("DataCopy", dst.Operand(), src.Operand(), params);
}

/// From GM to UB, or back.
template <class T, template <class> class Destination, template <class> class Source>
CUBELAB_API void DataCopy(const Destination<T>& dst, const Source<T>& src, const SliceInfo dstSlice[],
                          const SliceInfo srcSlice[], uint32_t dimValue = 1)
{
    cubelab::sdk::copy::Slices("DataCopy", dst.Operand(), src.Operand(), dstSlice, srcSlice, dimValue,
                               dst.GetShapeInfo(), src.GetShapeInfo());
}

template <class T, uint8_t DIMENSIONS, const NdDmaConfig& CONFIG = kDefaultNdDmaConfig>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                          const NdDmaParams<T, DIMENSIONS>& params)
{
    static_assert(sizeof(T) < sizeof(uint64_t) || !CONFIG.isNearestValueMode, "64-bit types are padded only with 0");
    const NdDmaLoopInfo<DIMENSIONS>& loops = params.loopInfo;
    cubelab::sdk::copy::Nested(
        "DataCopy", dst.Operand(), src.Operand(),
        {DIMENSIONS, loops.loopSrcStride, loops.loopDstStride, loops.loopSize, loops.loopLpSize, loops.loopRpSize},
        CUBELAB_VALUE_OF(CONFIG), cubelab::sdk::PatternOf(params.constantValue));
}

/// Empties the cache through which N-d copies read GM.
CUBELAB_API void NdDmaDci() { cubelab::sdk::RefreshNdCache(); }

/// Repeats every later DataCopy and DataCopyPad on that path.
CUBELAB_API void SetLoopModePara(const LoopModeParams& params, DataCopyMVType path)
{
    cubelab::sdk::SetCopyLoops("SetLoopModePara", params, path);
}

CUBELAB_API void ResetLoopModePara(DataCopyMVType path)
{
    cubelab::sdk::SetCopyLoops("ResetLoopModePara", {1, 1, 0, 0, 0, 0}, path);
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
                             const DataCopyPadExtParams<PrimT<T>>& pad)
{
    cubelab::sdk::copy::PadIn("DataCopyPad", dst.Operand(), src.Operand(), params,
                              {pad.isPad, pad.leftPadding, pad.rightPadding, cubelab::sdk::PatternOf(pad.paddingValue)},
                              MODE);
}

template <class T, PaddingMode MODE = PaddingMode::Normal>
CUBELAB_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                             const DataCopyPadParams& pad)
{
    PrimT<T> value;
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

/// From UB to L1. The runs go to GM, and the matrix that they make there is converted.
template <class T>
CUBELAB_API void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& runs,
                             const Nd2NzParams& matrix)
{
    cubelab::sdk::copy::RunsToNz("DataCopyPad", dst.Operand(), src.Operand(), runs, matrix);
}

template <class T>
CUBELAB_API void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& runs,
                             const Nd2NzParams& matrix)
{
    DataCopyPad(dst, src, cubelab::sdk::Extended(runs), matrix);
}

/// The padding of a later DataCopyPad whose isPad is false.
template <class T, TPosition = TPosition::MAX>
CUBELAB_API void SetPadValue(T value)
{
    cubelab::sdk::SetCopyPadValue("SetPadValue", cubelab::sdk::PatternOf(value));
}

}  // namespace AscendC
