// Select with a mask of whole elements, and DropOut.
#pragma once

#include "sdk/ascendc/buffer_pool.h"
#include "sdk/ascendc/vector/compare.h"
#include "sdk/ascendc/vector/move.h"
#include "sdk/high_level/work_buffer.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

struct DropOutShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;  // bytes
};

// "Misaligned" masks have rows with unused bytes at their end.
inline constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1;
inline constexpr uint32_t DROPOUT_MODE_BYTE_ALIGN = 2;
inline constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3;
inline constexpr uint32_t DROPOUT_MODE_BIT_MISALIGN = 4;

}  // namespace AscendC

namespace cubelab::sdk::high_level {

struct MaskedOperands {
    Operand to;
    Operand from;
    Operand mask;
    int64_t size;  // of the source's tensor
};

/// `scalar` takes the place of the elements whose mask is set, or with `isScalarFirst` of the others.
CUBELAB_VECTOR_LOWERING void SelectByMask(const char* api, const MaskedOperands& operands, uint64_t scalar,
                                          bool isScalarFirst, bool mayOverwriteMask,
                                          const AscendC::SelectWithBytesMaskShapeInfo& info, const WorkBuffer& work);
CUBELAB_VECTOR_LOWERING void DropByMask(const MaskedOperands& operands, float keepProbability, uint32_t mode,
                                        bool hasZeros, const AscendC::DropOutShapeInfo& info, const WorkBuffer& work);

}  // namespace cubelab::sdk::high_level

// clang-format off
#define CUBELAB_SELECT_FORM(Name, isScalarFirst, ...)                                                                  \
    template <class T, class U, bool REUSES_MASK = true>                                                               \
    CUBELAB_API void Name(const LocalTensor<T>& dst, __VA_ARGS__, const LocalTensor<U>& mask,                          \
                          const LocalTensor<uint8_t>& work, const SelectWithBytesMaskShapeInfo& info)                  \
    {                                                                                                                  \
        cubelab::sdk::high_level::SelectByMask(#Name, {dst.Operand(), src.Operand(), mask.Operand(), src.GetSize()},   \
                                               cubelab::sdk::PatternOf(scalar), isScalarFirst, REUSES_MASK, info,      \
                                               work);                                                                  \
    }
#define CUBELAB_SELECT(Name)                                                                                           \
    CUBELAB_SELECT_FORM(Name, false, const LocalTensor<T>& src, T scalar)                                              \
    CUBELAB_SELECT_FORM(Name, true, T scalar, const LocalTensor<T>& src)
#define CUBELAB_DROP_OUT(work, ...)                                                                                    \
    template <class T, bool IS_INITIALISED = false, uint32_t MODE = 0>                                                 \
    CUBELAB_API void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__, float keepProb,        \
                             const DropOutShapeInfo& info)                                                             \
    {                                                                                                                  \
        static_assert(MODE <= DROPOUT_MODE_BIT_MISALIGN, "the mode of DropOut is from 0 to 4");                        \
        cubelab::sdk::high_level::DropByMask({dst.Operand(), src.Operand(), mask.Operand(), src.GetSize()}, keepProb,  \
                                             MODE, IS_INITIALISED, info, work);                                        \
    }

namespace AscendC {

CUBELAB_SELECT(Select)
CUBELAB_SELECT(SelectWithBytesMask)
CUBELAB_DROP_OUT({}, const LocalTensor<uint8_t>& mask)
CUBELAB_DROP_OUT(work, const LocalTensor<uint8_t>& mask, const LocalTensor<uint8_t>& work)
// clang-format on

#if !CUBELAB_3510
/// What DropOut leaves out when IS_INITIALISED: zeros in the first repeat of `work`, and in the compare mask.
template <class T>
CUBELAB_API void DropOutBitModeInit(const LocalTensor<T>& work)
{
    const LocalTensor<int16_t> zeros = work.template ReinterpretCast<int16_t>();
    Duplicate(zeros, int16_t{0}, uint64_t{128}, 1, 1, 8);
    PipeBarrier<PIPE_V>();
    SetCmpMask(zeros);
    PipeBarrier<PIPE_V>();
}

template <class T = int16_t>
CUBELAB_API void DropOutBitModeInit()
{
    LocalTensor<T> work;
    PopStackBuffer<T, TPosition::LCM>(work);
    DropOutBitModeInit(work);
}
#endif

}  // namespace AscendC

#undef CUBELAB_SELECT_FORM
#undef CUBELAB_SELECT
#undef CUBELAB_DROP_OUT
