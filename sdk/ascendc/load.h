// LoadData, which brings fractals to L0A and L0B, and Fill.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/load.h"
#include "sdk/types/bit_mode_params.h"

namespace AscendC {

CUBELAB_API void Load3DSetFMatrixCal(int32_t l1H, int32_t l1W, const uint8_t padList[PAD_SIZE])
{
    SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_LEFT);
}

template <class T>
CUBELAB_API void SetLoadDataPaddingValue(T value)
{
    cubelab::sdk::SetLoadPadValue(cubelab::sdk::PatternOf(value));
}

/// The source is in L1 or in GM.
template <class T, template <class> class Source>
CUBELAB_API void LoadData(const LocalTensor<T>& dst, const Source<T>& src, const LoadData2DParams& params)
{
    cubelab::sdk::cube::Load("LoadData", dst.Operand(), src.Operand(), params);
}

template <class T, template <class> class Source>
CUBELAB_API void LoadData(const LocalTensor<T>& dst, const Source<T>& src, const LoadData2DParamsV2& params)
{
    cubelab::sdk::cube::Load("LoadData", dst.Operand(), src.Operand(), params);
}

template <class T, class U = T>
CUBELAB_API void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& scales,
                          const LoadData2DParamsV2& params, const LoadData2DMxParams& scaleParams)
{
    static_assert(cubelab::sdk::DTYPE_OF<T> == cubelab::sdk::DTYPE_OF<U>, "LoadData does not convert");
    cubelab::sdk::cube::Load("LoadData", dst.Operand(), src.Operand(), params);
    cubelab::sdk::cube::LoadScales("LoadData", dst.Operand(), scales.Operand(), scaleParams);
}

template <class T, const IsResetLoad3dConfig& CONFIG = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
CUBELAB_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params)
{
    cubelab::sdk::cube::Load("LoadData", dst.Operand(), src.Operand(), params, cubelab::sdk::PatternOf(params.padValue),
                             CUBELAB_VALUE_OF(CONFIG), false);
}

template <class T, const IsResetLoad3dConfig& CONFIG = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
CUBELAB_API void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                    const LoadData3DParamsV2<U>& params)
{
    cubelab::sdk::cube::Load("LoadDataWithStride", dst.Operand(), src.Operand(), params,
                             cubelab::sdk::PatternOf(params.padValue), CUBELAB_VALUE_OF(CONFIG), true);
}

template <class T>
CUBELAB_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params)
{
    cubelab::sdk::cube::Load("LoadData", dst.Operand(), src.Operand(), params);
}

template <class T>
CUBELAB_API void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                       const LoadData2dTransposeParams& params)
{
    cubelab::sdk::cube::Load("LoadDataWithTranspose", dst.Operand(), src.Operand(), params);
}

template <class T>
CUBELAB_API void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                       const LoadData2dTransposeParamsV2& params)
{
    cubelab::sdk::cube::Load("LoadDataWithTranspose", dst.Operand(), src.Operand(), params);
}

#if CUBELAB_3510_OR_HOST
template <TPosition /*to*/, TPosition /*from*/, class T>
CUBELAB_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& params)
{
    cubelab::sdk::cube::Load("LoadData", dst.Operand(), src.Operand(), params);
}

/// The feature map and the padding value are those of the registers.
template <TPosition /*to*/, TPosition /*from*/, class T>
CUBELAB_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& params)
{
    cubelab::sdk::cube::Load("LoadData", dst.Operand(), src.Operand(), params, 0, {false, false}, false);
}

CUBELAB_API void SetFmatrix(const SetFMatrixBitModeParams& params, const FmatrixMode& mode)
{
    SetFmatrix(params.l1H, params.l1W, params.padList, mode);
}
#endif

template <class T = int8_t, class U = uint8_t>
CUBELAB_API void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& index,
                                    const LoadData2DParams& params)
{
    static_assert(std::is_same_v<PrimT<T>, int8_t> && std::is_same_v<PrimT<U>, uint8_t>,
                  "a sparse matrix is int8_t, and its index uint8_t");
    cubelab::sdk::cube::LoadSparse("LoadDataWithSparse", dst.Operand(), src.Operand(), index.Operand(), params);
}

template <class T, class U = PrimT<T>>
CUBELAB_API void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params)
{
    static_assert(std::is_same_v<PrimT<T>, U>, "the value must have the tensor's type");
    cubelab::sdk::cube::Fill(
        "Fill", dst.Operand(),
        {params.repeatTimes, params.blockNum, params.dstGap, cubelab::sdk::PatternOf(params.initValue)});
}

template <class T, class U = PrimT<T>>
CUBELAB_API void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params)
{
    static_assert(std::is_same_v<PrimT<T>, U>, "the value must have the tensor's type");
    cubelab::sdk::cube::Fill(
        "InitConstValue", dst.Operand(),
        {params.repeatTimes, params.blockNum, params.dstGap, cubelab::sdk::PatternOf(params.initValue)});
}

}  // namespace AscendC
