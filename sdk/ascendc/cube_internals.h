// Functions of the vendor's implementation that shipping kernels call in place of the documented ones.
#pragma once

#include "sdk/ascendc/copy.h"
#include "sdk/ascendc/fixpipe.h"
#include "sdk/ascendc/load.h"
#include "sdk/ascendc/mmad.h"

namespace cubelab::sdk {

/// The type of a pointer into L1 names its memory too, so T is given apart.
template <Space SPACE, class T, class Pointee>
CUBELAB_API Operand PointedTo(Pointee* pointer)
{
    const auto address = reinterpret_cast<int64_t>(pointer);
    if constexpr (SPACE == Space::GM) {
        return {address, address, 0, SPACE, DTYPE_OF<T>};
    } else {
        return {OnChipOffset(address), 0, 0, SPACE, DTYPE_OF<T>};
    }
}

}  // namespace cubelab::sdk

namespace AscendC {

#define CUBELAB_MMAD_IMPL(Internal, Name)                                                                        \
    template <class C, class A, class B>                                                                         \
    CUBELAB_API void Internal(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter, \
                              const MmadParams& params)                                                          \
    {                                                                                                            \
        Name(dst, fm, filter, params);                                                                           \
    }                                                                                                            \
    template <class C, class A, class B, class Bias>                                                             \
    CUBELAB_API void Internal(const LocalTensor<C>& dst, const LocalTensor<A>& fm, const LocalTensor<B>& filter, \
                              const LocalTensor<Bias>& bias, const MmadParams& params)                           \
    {                                                                                                            \
        Name(dst, fm, filter, bias, params);                                                                     \
    }
CUBELAB_MMAD_IMPL(MmadImpl, Mmad)
CUBELAB_MMAD_IMPL(MmadMxImpl, MmadMx)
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

// Copies between pointers. The name says which memories they point into, and the cache mode is a hint.

#define CUBELAB_POINTER_COPY(Name, Params, to, from, Lowering, ...)                                          \
    template <class To, class From>                                                                          \
    CUBELAB_API void Name(To* dst, From* src, const Params& params, uint8_t /*cacheMode*/ = 0)               \
    {                                                                                                        \
        cubelab::sdk::copy::Lowering(#Name, cubelab::sdk::PointedTo<cubelab::Space::to, From>(dst),          \
                                     cubelab::sdk::PointedTo<cubelab::Space::from, From>(src), __VA_ARGS__); \
    }
CUBELAB_POINTER_COPY(DataCopyGM2UBImpl, DataCopyParams, UB, GM, Blocks, params)
CUBELAB_POINTER_COPY(DataCopyUB2GMImpl, DataCopyParams, GM, UB, Blocks, params)
CUBELAB_POINTER_COPY(DataCopyUB2UBImpl, DataCopyParams, UB, UB, Blocks, params)
CUBELAB_POINTER_COPY(DataCopyUB2L1Impl, DataCopyParams, L1, UB, Blocks, params)
CUBELAB_POINTER_COPY(DataCopyGM2L1Impl, DataCopyParams, L1, GM, Blocks, params)
CUBELAB_POINTER_COPY(DataCopyGM2L1ND2NZImpl, Nd2NzParams, L1, GM, ToNz, params, false)
#undef CUBELAB_POINTER_COPY

template <class T, PaddingMode MODE = PaddingMode::Normal>
CUBELAB_API void DataCopyPadGm2UBImpl(T* dst, const T* src, const DataCopyExtParams& params,
                                      const DataCopyPadExtParams<T>& pad, uint8_t /*cacheMode*/ = 0)
{
    namespace sdk = cubelab::sdk;
    sdk::copy::PadIn("DataCopyPadGm2UBImpl", sdk::PointedTo<cubelab::Space::UB, T>(dst),
                     sdk::PointedTo<cubelab::Space::GM, T>(src), params,
                     {pad.isPad, pad.leftPadding, pad.rightPadding, sdk::PatternOf(pad.paddingValue)}, MODE);
}

template <class T, PaddingMode MODE = PaddingMode::Normal>
CUBELAB_API void DataCopyPadUB2GMImpl(T* dst, const T* src, const DataCopyExtParams& params, uint8_t /*cacheMode*/ = 0)
{
    namespace sdk = cubelab::sdk;
    sdk::copy::PadOut("DataCopyPadUB2GMImpl", sdk::PointedTo<cubelab::Space::GM, T>(dst),
                      sdk::PointedTo<cubelab::Space::UB, T>(src), params, MODE);
}

template <class T, PaddingMode MODE = PaddingMode::Normal>
CUBELAB_API void DataCopyPadUB2GMImpl(T* dst, const T* src, const DataCopyParams& params, uint8_t /*cacheMode*/ = 0)
{
    DataCopyPadUB2GMImpl<T, MODE>(dst, src, cubelab::sdk::Extended(params));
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
