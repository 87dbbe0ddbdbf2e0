// Functions of the vendor's implementation that shipping kernels call in place of the documented ones.
#pragma once

#include "sdk/ascendc/copy.h"
#include "sdk/ascendc/fixpipe.h"
#include "sdk/ascendc/load.h"
#include "sdk/ascendc/mmad.h"

namespace cubelab::sdk {

template <class T>
CUBELAB_API Operand PointedToOnChip(Space space, const T* pointer)
{
    return {OnChipOffset(reinterpret_cast<uint64_t>(pointer)), 0, 0, space, DTYPE_OF<T>};
}

}  // namespace cubelab::sdk

namespace AscendC {

#define CUBELAB_MMAD_IMPL(Name)                                                                                    \
    template <class C, class A, class B>                                                                           \
    CUBELAB_API void Name##Impl(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter, \
                                const MmadParams& params)                                                          \
    {                                                                                                              \
        Name(dst, fm, filter, params);                                                                             \
    }                                                                                                              \
    template <class C, class A, class B, class Bias>                                                               \
    CUBELAB_API void Name##Impl(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter, \
                                const LocalTensor<Bias>& bias, const MmadParams& params)                           \
    {                                                                                                              \
        Name(dst, fm, filter, bias, params);                                                                       \
    }
CUBELAB_MMAD_IMPL(Mmad)
CUBELAB_MMAD_IMPL(MmadMx)
#undef CUBELAB_MMAD_IMPL

template <class T, template <class> class Source, class Params = LoadData2DParams>
CUBELAB_API void LoadDataImpl(const LocalTensor<T>& dst, const Source<T>& src, const Params& params)
{
    LoadData(dst, src, params);
}

template <class T, const IsResetLoad3dConfig& CONFIG = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
CUBELAB_API void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params)
{
    LoadData<T, CONFIG>(dst, src, params);
}

template <TPosition TO, TPosition FROM, class T, class Params>
CUBELAB_API void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params)
{
    LoadData<TO, FROM>(dst, src, params);
}

template <class T, class U>
CUBELAB_API void LoadDataImpl(const LocalTensor<U>& dst, const LocalTensor<T>& src,
                              const LocalTensor<fp8_e8m0_t>& scales, const LoadData2DParamsV2& params,
                              const LoadData2DMxParams& scaleParams)
{
    LoadData(dst, src, scales, params, scaleParams);
}

template <class T, class Params = LoadData2dTransposeParams>
CUBELAB_API void LoadDataWithTransposeImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params)
{
    LoadDataWithTranspose(dst, src, params);
}

template <class T, class U = PrimT<T>>
CUBELAB_API void InitConstValueImpl(const LocalTensor<T>& dst, const InitConstValueParams<U>& params)
{
    InitConstValue(dst, params);
}

template <class T>
CUBELAB_API void Load3DSetPaddingCal(T value)
{
    SetLoadDataPaddingValue(value);
}

template <class T, bool SETS_RELU = false>
CUBELAB_API void SetFixPipeConfigImpl(const LocalTensor<T>& quantPre, bool clearUnitFlags = false)
{
    SetFixPipeConfig<T, SETS_RELU>(quantPre, clearUnitFlags);
}

template <class T>
CUBELAB_API void DataCopyUB2L1Impl(T* dst, const T* src, const DataCopyParams& params)
{
    cubelab::sdk::copy::Blocks("DataCopyUB2L1Impl", cubelab::sdk::PointedToOnChip(cubelab::Space::L1, dst),
                               cubelab::sdk::PointedToOnChip(cubelab::Space::UB, src), params);
}

template <class T, PaddingMode MODE = PaddingMode::Normal>
CUBELAB_API void DataCopyPadGm2UBImpl(T* dst, const T* src, const DataCopyExtParams& params,
                                      const DataCopyPadExtParams<T>& pad, uint8_t /*cacheMode*/ = 0)
{
    GlobalTensor<T> source;
    source.SetGlobalBuffer(src);
    cubelab::sdk::copy::PadIn(
        "DataCopyPadGm2UBImpl", cubelab::sdk::PointedToOnChip(cubelab::Space::UB, dst), source.Operand(), params,
        {pad.isPad, pad.leftPadding, pad.rightPadding, cubelab::sdk::PatternOf(pad.paddingValue)}, MODE);
}

#if !CUBELAB_3510
/// From the lowest, 16 bits each: the three arguments of SetFixpipeNz2ndFlag.
CUBELAB_API void SetNdParaImpl(uint64_t word)
{
    cubelab::sdk::SetNdMatrices("SetNdParaImpl", word & 0xffff, word >> 16 & 0xffff, word >> 32 & 0xffff);
}

CUBELAB_API void SetQuantPreImpl(uint64_t parameter) { cubelab::sdk::SetQuantScalar("SetQuantPreImpl", parameter); }

/// The second byte is the place of the quantisation parameters, in units of 128 bytes. The top bit clears the unit
/// flags.
CUBELAB_API void SetFpcImpl(uint64_t word)
{
    const auto address = static_cast<int64_t>(word >> 8 & 0xff) * 128;
    cubelab::sdk::ConfigureFixpipe("SetFpcImpl", {address, 0, 0, cubelab::Space::FixpipeBuffer, cubelab::DType::Uint64},
                                   word >> 63 != 0);
}
#endif

}  // namespace AscendC
