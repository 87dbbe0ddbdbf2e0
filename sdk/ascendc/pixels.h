// LoadImageToLocal, which loads the picture that SetAippFunctions has described.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/pixels.h"

namespace cubelab::sdk {

template <class T>
CUBELAB_API void DescribePicture(const Operand& from, const Operand* chroma, AscendC::AippInputFormat format,
                                 const AscendC::AippParams<T>& params)
{
    static_assert(AscendC::SupportType<T, uint8_t, int8_t, half>(), "a picture is loaded as uint8_t, int8_t or half");
    const AscendC::AippPaddingParams<T>& border = params.paddingParams;
    AscendC::AippParams<uint16_t> erased = {{border.paddingMode},
                                            params.swapParams,
                                            params.singleLineParams,
                                            params.dtcParams,
                                            {params.cPaddingParams.cPaddingMode},
                                            params.cscParams};
    erased.paddingParams.paddingValueCh0 = PatternOf(border.paddingValueCh0);
    erased.paddingParams.paddingValueCh1 = PatternOf(border.paddingValueCh1);
    erased.paddingParams.paddingValueCh2 = PatternOf(border.paddingValueCh2);
    erased.paddingParams.paddingValueCh3 = PatternOf(border.paddingValueCh3);
    erased.cPaddingParams.cPaddingValue = PatternOf(params.cPaddingParams.cPaddingValue);
    SetPicture(from, chroma, format, DTYPE_OF<T>, erased);
}

}  // namespace cubelab::sdk

namespace AscendC {

template <class T, class U>
CUBELAB_API void SetAippFunctions(const GlobalTensor<T>& src0, AippInputFormat format, const AippParams<U>& params)
{
    cubelab::sdk::DescribePicture(src0.Operand(), nullptr, format, params);
}

/// The second tensor has U and V.
template <class T, class U>
CUBELAB_API void SetAippFunctions(const GlobalTensor<T>& src0, const GlobalTensor<T>& src1, AippInputFormat format,
                                  const AippParams<U>& params)
{
    const cubelab::Operand chroma = src1.Operand();
    cubelab::sdk::DescribePicture(src0.Operand(), &chroma, format, params);
}

template <class T>
CUBELAB_API void LoadImageToLocal(const LocalTensor<T>& dst, const LoadImageToLocalParams& params)
{
    cubelab::sdk::copy::Pixels(dst.Operand(), params);
}

}  // namespace AscendC
