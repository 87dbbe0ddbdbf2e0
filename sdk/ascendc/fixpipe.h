// Fixpipe, and DataCopy from L0C: results leave L0C, converted and rearranged on the way.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/fixpipe.h"

namespace cubelab::sdk {

template <const AscendC::FixpipeConfig& CONFIG>
constexpr bool IsToUb()
{
#if CUBELAB_3510_OR_HOST
    return CONFIG.isToUB;
#else
    return false;
#endif
}

template <AscendC::CO2Layout LAYOUT>
CUBELAB_API void FixpipeAs(const Operand& to, const Operand& from, const Operand* scales, bool isToUb,
                           const AscendC::FixpipeParamsV220& params)
{
    cube::Fixpipe(to, from, scales, {LAYOUT, isToUb}, params);
}

template <AscendC::CO2Layout LAYOUT>
CUBELAB_API void FixpipeAs(const Operand& to, const Operand& from, const Operand* scales, bool isToUb,
                           const AscendC::FixpipeParamsArch3510<LAYOUT>& all)
{
    AscendC::Nz2DnParams matrices = {1, 0, 0, 1};
    if constexpr (LAYOUT == AscendC::CO2Layout::ROW_MAJOR) {
        matrices = {all.params.ndNum, all.params.srcNdStride, all.params.dstNdStride, 1};
    } else if constexpr (LAYOUT == AscendC::CO2Layout::COLUMN_MAJOR) {
        matrices = all.params;
    }
    cube::Fixpipe(to, from, scales, {LAYOUT, isToUb}, all, matrices);
}

/// These parameters have a layout of their own.
template <AscendC::CO2Layout, class Sum>
CUBELAB_API void FixpipeAs(const Operand& to, const Operand& from, const Operand* scales, bool /*isToUb*/,
                           const AscendC::FixpipeParams<Sum>& params)
{
    cube::Fixpipe(to, from, scales, __builtin_bit_cast(AscendC::FixpipeParams<>, params));
}

}  // namespace cubelab::sdk

namespace AscendC {

/// The destination is in GM, L1 or UB. The parameters are FixpipeParamsV220, FixpipeParamsArch3510 of that format,
/// or the older FixpipeParams.
template <class T, class U, const FixpipeConfig& CONFIG = CFG_ROW_MAJOR, template <class> class Destination,
          class Params = FixpipeParamsV220>
CUBELAB_API void Fixpipe(const Destination<T>& dst, const LocalTensor<U>& src, const Params& params)
{
    cubelab::sdk::FixpipeAs<CONFIG.format>(dst.Operand(), src.Operand(), nullptr, cubelab::sdk::IsToUb<CONFIG>(),
                                           params);
}

template <class T, class U, const FixpipeConfig& CONFIG = CFG_ROW_MAJOR, class S = uint64_t,
          template <class> class Destination, class Params = FixpipeParamsV220>
CUBELAB_API void Fixpipe(const Destination<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& scales,
                         const Params& params)
{
    static_assert(std::is_same_v<PrimT<S>, uint64_t>, "quantisation parameters are uint64_t");
    const cubelab::Operand table = scales.Operand();
    cubelab::sdk::FixpipeAs<CONFIG.format>(dst.Operand(), src.Operand(), &table, cubelab::sdk::IsToUb<CONFIG>(),
                                           params);
}

template <class T, class U>
CUBELAB_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params)
{
    cubelab::sdk::cube::Fixpipe("DataCopy", dst.Operand(), src.Operand(), params);
}

template <class T, class U>
CUBELAB_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params)
{
    cubelab::sdk::cube::Fixpipe("DataCopy", dst.Operand(), src.Operand(), params);
}

CUBELAB_API void SetFixpipePreQuantFlag(uint64_t parameter)
{
    cubelab::sdk::SetQuantScalar("SetFixpipePreQuantFlag", parameter);
}

CUBELAB_API void SetFixpipeNz2ndFlag(int32_t ndNum, int32_t srcNdStride, int64_t dstNdStride)
{
    cubelab::sdk::SetNdMatrices("SetFixpipeNz2ndFlag", ndNum, srcNdStride, dstNdStride);
}

template <class T, bool SETS_RELU = false>
CUBELAB_API void SetFixPipeConfig(const LocalTensor<T>& quantPre, bool clearUnitFlags = false)
{
    static_assert(!SETS_RELU, "only the quantisation parameters can be set");
    cubelab::sdk::ConfigureFixpipe("SetFixPipeConfig", quantPre.Operand(), clearUnitFlags);
}

/// The first tensor is reserved.
template <class T>
CUBELAB_API void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre,
                                  bool clearUnitFlags = false)
{
    SetFixPipeConfig(quantPre, clearUnitFlags);
}

}  // namespace AscendC
