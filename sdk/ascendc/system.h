// Which core this is, and the modes that last until they are changed.
#pragma once

#include "sdk/ascendc/tensor.h"
#include "sdk/lower/system.h"

namespace cubelab::sdk {

/// Bit 48 of CTRL turns saturation off, and bit 60 gives it power over the casts of registers.
template <int8_t FIRST, int8_t LAST>
constexpr bool IsScopeBit()
{
    static_assert((FIRST == 48 || FIRST == 60) && LAST == FIRST, "cubelab supports only bits 48 and 60 of CTRL");
    return FIRST == 60;
}

}  // namespace cubelab::sdk

namespace AscendC {

CUBELAB_API int64_t GetBlockIdx() { return cubelab::sdk::CoreIndex("GetBlockIdx"); }
CUBELAB_API int64_t GetBlockNum() { return cubelab::sdk::BlockCount("GetBlockNum"); }
CUBELAB_API int64_t GetSubBlockIdx() { return cubelab::sdk::SubBlockIndex("GetSubBlockIdx"); }
CUBELAB_API int64_t GetSubBlockNum() { return cubelab::sdk::SubBlockCount("GetSubBlockNum"); }
CUBELAB_API int64_t GetTaskRatio() { return GetSubBlockNum(); }
CUBELAB_API int64_t GetTaskRation() { return GetSubBlockNum(); }

CUBELAB_API void InitSocState() { cubelab::sdk::InitModes("InitSocState"); }

// An atomic mode covers every later write to GM by a copy or by Fixpipe.

template <class T>
CUBELAB_API void SetAtomicAdd()
{
    cubelab::sdk::SetAtomic("SetAtomicAdd", cubelab::sdk::AtomicOp::Add, cubelab::sdk::DTYPE_OF<T>);
}

template <class T>
CUBELAB_API void SetAtomicMax()
{
    cubelab::sdk::SetAtomic("SetAtomicMax", cubelab::sdk::AtomicOp::Max, cubelab::sdk::DTYPE_OF<T>);
}

template <class T>
CUBELAB_API void SetAtomicMin()
{
    cubelab::sdk::SetAtomic("SetAtomicMin", cubelab::sdk::AtomicOp::Min, cubelab::sdk::DTYPE_OF<T>);
}

template <class T>
CUBELAB_API void SetAtomicType()
{
    cubelab::sdk::SetAtomic("SetAtomicType", cubelab::sdk::AtomicOp::Unchanged, cubelab::sdk::DTYPE_OF<T>);
}

CUBELAB_API void DisableDmaAtomic()
{
    cubelab::sdk::SetAtomic("DisableDmaAtomic", cubelab::sdk::AtomicOp::None, cubelab::DType::Fp32);
}
CUBELAB_API void SetAtomicNone() { DisableDmaAtomic(); }

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };

template <SaturationMode MODE>
CUBELAB_API void SetSaturationFlag(bool saturates)
{
    static_assert(MODE == SaturationMode::FLOAT, "cubelab supports only SaturationMode::FLOAT");
    cubelab::sdk::SetFloatSaturation(saturates);
}

template <SaturationMode MODE>
CUBELAB_API bool GetSaturationFlag()
{
    static_assert(MODE == SaturationMode::FLOAT, "cubelab supports only SaturationMode::FLOAT");
    return cubelab::sdk::GetFloatSaturation();
}

template <int8_t FIRST, int8_t LAST>
CUBELAB_API void SetCtrlSpr(int64_t value)
{
    namespace sdk = cubelab::sdk;
    sdk::IsScopeBit<FIRST, LAST>() ? sdk::SetGlobalSaturation(value != 0) : sdk::SetFloatSaturation(value == 0);
}

template <int8_t FIRST, int8_t LAST>
CUBELAB_API int64_t GetCtrlSpr()
{
    namespace sdk = cubelab::sdk;
    return sdk::IsScopeBit<FIRST, LAST>() ? sdk::GetGlobalSaturation() : !sdk::GetFloatSaturation();
}

struct AscendCUtils {
    CUBELAB_API static void SetOverflow(uint64_t overflows) { cubelab::sdk::SetFloatSaturation(overflows == 0); }
};

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

// The model's scalar units have no caches, so keeping the compiler and the host in order is all there is to do.

template <class T, CacheLine, DcciDst = DcciDst::CACHELINE_OUT, class Tensor>
CUBELAB_API void DataCacheCleanAndInvalid(const Tensor& /*tensor*/)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

template <MemDsbT>
CUBELAB_API void DataSyncBarrier()
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

CUBELAB_API void ICachePreLoad(int64_t /*length*/) {}

}  // namespace AscendC
