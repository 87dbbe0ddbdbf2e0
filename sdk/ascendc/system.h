// Which core this is, and the modes that last until they are changed.
#pragma once

#include "sdk/ascendc/sync.h"
#include "sdk/ascendc/vector/mask.h"
#include "sdk/lower/scalar_cache.h"
#include "sdk/lower/system.h"

namespace cubelab::sdk {

template <int8_t FIRST, int8_t LAST, bool WRITES = true>
constexpr uint64_t ControlMask()
{
    static_assert(FIRST >= 0 && FIRST <= LAST && LAST < 64, "CTRL has the bits 0 to 63");
    static_assert(!WRITES || (FIRST >= 6 && LAST <= 10) ||
                      (FIRST == LAST && AscendC::SupportEnum<FIRST, 45, 48, 50, 53, 59, 60>()),
                  "a kernel may set the bits 6 to 10 of CTRL, or one of 45, 48, 50, 53, 59 and 60");
    return UINT64_MAX >> (63 - LAST + FIRST) << FIRST;
}

/// The bit of CTRL for a SaturationMode. Only that of integers is set to saturate.
template <int MODE>
inline constexpr int8_t SATURATION_BIT = MODE == 0   ? 48
                                         : MODE == 1 ? 50
                                         : MODE == 2 ? 53
                                                     : 59;

}  // namespace cubelab::sdk

namespace AscendC {

CUBELAB_API int64_t GetBlockIdx() { return cubelab::sdk::CoreIndex("GetBlockIdx"); }
CUBELAB_API int64_t GetBlockNum() { return cubelab::sdk::BlockCount("GetBlockNum"); }
CUBELAB_API int64_t GetSubBlockIdx() { return cubelab::sdk::SubBlockIndex("GetSubBlockIdx"); }
CUBELAB_API int64_t GetSubBlockNum() { return cubelab::sdk::SubBlockCount("GetSubBlockNum"); }
CUBELAB_API int64_t GetTaskRatio() { return GetSubBlockNum(); }
CUBELAB_API int64_t GetTaskRation() { return GetSubBlockNum(); }

CUBELAB_API int64_t GetBlockIdxImpl() { return GetBlockIdx(); }
CUBELAB_API int64_t GetSubBlockIdxImpl() { return GetSubBlockIdx(); }
CUBELAB_API int64_t GetTaskRationImpl() { return GetSubBlockNum(); }

CUBELAB_API int64_t GetSystemCycle() { return cubelab::sdk::SystemCycle("GetSystemCycle"); }
CUBELAB_API int64_t GetProgramCounter() { return cubelab::sdk::ProgramCounter(); }

/// On dav-3510 it waits for all pipes. It takes no time of its own here.
template <int COUNT = 1>
CUBELAB_API void Nop()
{
    if constexpr (CUBELAB_3510 && COUNT > 0) {
        cubelab::sdk::Barrier("Nop", PIPE_ALL);
    }
}

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

/// Calls the function on one kind of core only.
template <EngineType ENGINE, auto FUNCTION, class... Arguments>
CUBELAB_API void Async(Arguments... arguments)
{
    if constexpr (ENGINE == EngineType::AIC) {
        if ASCEND_IS_AIC {
            FUNCTION(arguments...);
        }
    } else if ASCEND_IS_AIV {
        FUNCTION(arguments...);
    }
}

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

template <int8_t FIRST, int8_t LAST>
CUBELAB_API void SetCtrlSpr(int64_t value)
{
    cubelab::sdk::SetControlBits("SetCtrlSpr", cubelab::sdk::ControlMask<FIRST, LAST>(),
                                 static_cast<uint64_t>(value) << FIRST);
}

template <int8_t FIRST, int8_t LAST>
CUBELAB_API int64_t GetCtrlSpr()
{
    return (cubelab::sdk::ControlBits("GetCtrlSpr") & cubelab::sdk::ControlMask<FIRST, LAST, false>()) >> FIRST;
}

template <int8_t FIRST, int8_t LAST>
CUBELAB_API void ResetCtrlSpr()
{
    cubelab::sdk::SetControlBits("ResetCtrlSpr", cubelab::sdk::ControlMask<FIRST, LAST>(), uint64_t{1} << 60);
}

template <SaturationMode MODE>
CUBELAB_API void SetSaturationFlag(bool saturates)
{
    constexpr uint64_t BIT = uint64_t{1} << cubelab::sdk::SATURATION_BIT<static_cast<int>(MODE)>;
    cubelab::sdk::SetControlBits("SetSaturationFlag", BIT, saturates == (MODE == SaturationMode::INT) ? BIT : 0);
}

template <SaturationMode MODE>
CUBELAB_API bool GetSaturationFlag()
{
    constexpr int8_t BIT = cubelab::sdk::SATURATION_BIT<static_cast<int>(MODE)>;
    return GetCtrlSpr<BIT, BIT>() == (MODE == SaturationMode::INT ? 1 : 0);
}

enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <OverrideStrategy STRATEGY>
CUBELAB_API void SetSaturationStrategy()
{
    SetCtrlSpr<60, 60>(static_cast<int64_t>(STRATEGY));
}

CUBELAB_API OverrideStrategy GetSaturationStrategy() { return static_cast<OverrideStrategy>(GetCtrlSpr<60, 60>()); }

#if CUBELAB_3510
/// A hint, kept in four bits of CTRL.
template <CacheRwMode ACCESS, CacheMode MODE>
CUBELAB_API void SetScalarCacheMode()
{
    static_assert(ACCESS != CacheRwMode::RW, "set the modes of reads and of writes apart");
    constexpr int SHIFT = ACCESS == CacheRwMode::READ ? 16 : 20;
    constexpr int CODE = MODE == CacheMode::CACHE_MODE_DISABLE ? 4 : static_cast<int>(MODE) / 2;
    cubelab::sdk::SetControlBits("SetScalarCacheMode", 0xf << SHIFT, CODE << SHIFT);
}

template <CacheRwMode ACCESS>
CUBELAB_API CacheMode GetScalarCacheMode()
{
    const int64_t code = ACCESS == CacheRwMode::READ ? GetCtrlSpr<16, 19>() : GetCtrlSpr<20, 23>();
    return static_cast<CacheMode>((1 << code) % 16);
}
#endif

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

/// No call of the C++ API obeys this setting.
template <AtomicDtype TYPE, AtomicOp OP>
CUBELAB_API void SetStoreAtomicConfig()
{
    cubelab::sdk::SetStoreAtomic(static_cast<int>(TYPE), static_cast<int>(OP));
}

CUBELAB_API void GetStoreAtomicConfig(uint16_t& type, uint16_t& op) { cubelab::sdk::GetStoreAtomic(type, op); }

struct AscendCUtils {
    CUBELAB_API static void SetOverflow(uint64_t overflows) { cubelab::sdk::SetFloatSaturation(overflows == 0); }
    static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
    static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
    static constexpr int32_t GetC0Count(int32_t elementBytes) { return DEFAULT_C0_SIZE / elementBytes; }
    static constexpr int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }

    template <class T, bool SETS_MASK = true, class... Mask>
    CUBELAB_API static void SetMask(Mask... mask)
    {
        if constexpr (SETS_MASK) {
            SetVectorMask<T>(mask...);
        }
    }

    template <bool SETS_MASK = true>
    CUBELAB_API static void ResetMask()
    {
        SetMask<half, SETS_MASK>(FULL_MASK, FULL_MASK);
    }

    template <class T>
    CUBELAB_API static void SetMaskCount()
    {
        AscendC::SetMaskCount();
    }

    template <class T>
    CUBELAB_API static void SetMaskNorm()
    {
        AscendC::SetMaskNorm();
    }
};

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <class T, CacheLine LINES, DcciDst MEMORY = DcciDst::CACHELINE_OUT, class Tensor>
CUBELAB_API void DataCacheCleanAndInvalid(const Tensor& tensor)
{
    cubelab::sdk::CleanCache("DataCacheCleanAndInvalid", tensor.Operand().address, static_cast<uint64_t>(LINES),
                             static_cast<uint64_t>(MEMORY));
}

template <MemDsbT MEMORY>
CUBELAB_API void DataSyncBarrier()
{
    cubelab::sdk::AwaitAccesses("DataSyncBarrier", static_cast<int32_t>(MEMORY));
}

CUBELAB_API void ICachePreLoad(int64_t length) { cubelab::sdk::PreloadCode("ICachePreLoad", length); }
/// Never busy.
CUBELAB_API int64_t GetICachePreloadStatus() { return 0; }

}  // namespace AscendC

#ifndef PRELOAD
#define PRELOAD(length) ::AscendC::ICachePreLoad(length)
#endif

/// The runtime on the card fills it in, for addresses that bypass L2.
struct OpSystemRunCfg {
    uint64_t l2Cacheoffset;
};
