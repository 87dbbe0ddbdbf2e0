// Which core this is, and the modes that last until they are changed.
#pragma once

#include "sdk/kernel/tensor.h"

namespace cubelab::sdk {

class Call;

enum class AtomicOp : uint8_t { None, Add, Max, Min, Unchanged };

/// What InitSocState does, and so does each new TPipe.
void ResetModes(const Call& call);

CUBELAB_LOWERING void SetAtomic(AtomicOp op, DType type);
CUBELAB_LOWERING void SetFloatSaturation(bool saturates);
CUBELAB_LOWERING bool GetFloatSaturation();
CUBELAB_LOWERING void SetGlobalSaturation(bool isGlobal);
CUBELAB_LOWERING bool GetGlobalSaturation();

/// Bit 48 of CTRL turns saturation off, and bit 60 gives it power over the casts of registers.
template <int8_t FIRST, int8_t LAST>
constexpr bool IsScopeBit()
{
    static_assert((FIRST == 48 || FIRST == 60) && LAST == FIRST, "cubelab supports only bits 48 and 60 of CTRL");
    return FIRST == 60;
}

}  // namespace cubelab::sdk

namespace AscendC {

/// In a mixed kernel, vector cores count on from block to block: 2 * block + sub-block.
CUBELAB_LOWERING int64_t GetBlockIdx();
CUBELAB_LOWERING int64_t GetBlockNum();
CUBELAB_LOWERING int64_t GetSubBlockIdx();
CUBELAB_LOWERING int64_t GetSubBlockNum();
CUBELAB_API int64_t GetTaskRatio() { return GetSubBlockNum(); }
CUBELAB_API int64_t GetTaskRation() { return GetSubBlockNum(); }

CUBELAB_LOWERING void InitSocState();

// An atomic mode covers every later write to GM by a copy or by Fixpipe.

template <class T>
CUBELAB_API void SetAtomicAdd()
{
    cubelab::sdk::SetAtomic(cubelab::sdk::AtomicOp::Add, cubelab::sdk::DTYPE_OF<T>);
}

template <class T>
CUBELAB_API void SetAtomicMax()
{
    cubelab::sdk::SetAtomic(cubelab::sdk::AtomicOp::Max, cubelab::sdk::DTYPE_OF<T>);
}

template <class T>
CUBELAB_API void SetAtomicMin()
{
    cubelab::sdk::SetAtomic(cubelab::sdk::AtomicOp::Min, cubelab::sdk::DTYPE_OF<T>);
}

template <class T>
CUBELAB_API void SetAtomicType()
{
    cubelab::sdk::SetAtomic(cubelab::sdk::AtomicOp::Unchanged, cubelab::sdk::DTYPE_OF<T>);
}

CUBELAB_API void DisableDmaAtomic() { cubelab::sdk::SetAtomic(cubelab::sdk::AtomicOp::None, cubelab::DType::Fp32); }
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

namespace cubelab::sdk {

/// A built-in variable, which is read anew at each use.
struct BlockIndex {
    CUBELAB_API operator int64_t() const { return AscendC::GetBlockIdx() / AscendC::GetSubBlockNum(); }
};

}  // namespace cubelab::sdk

CUBELAB_API void icache_preload(int64_t length) { AscendC::ICachePreLoad(length); }

/// The same on a cube core and on its vector cores.
inline constexpr cubelab::sdk::BlockIndex block_idx = {};
