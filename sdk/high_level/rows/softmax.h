// The SoftMax family. Each works along the last axis, in floats. A row's sum, maximum and the like each fill a block of
// 32 bytes.
#pragma once

#include <initializer_list>

#include "sdk/high_level/rows/row_front.h"
#include "sdk/types/softmax_tiling.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    constexpr SoftmaxConfig(bool checksTiling) : isCheckTiling(checksTiling) {}
    constexpr SoftmaxConfig(bool checksTiling, uint32_t rows, uint32_t columns,
                            SoftmaxMode layout = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checksTiling), oriSrcM(rows), oriSrcK(columns), mode(layout)
    {
    }

    bool isCheckTiling = true;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

/// With its padding, and without.
struct SoftMaxShapeInfo {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    uint32_t loopCnt = 1;
    uint32_t splitMeanCnt = 8;
    float alpha = 0.9375;
};

/// No call takes this, but public kernels name it.
struct ReduceLastND {
    uint32_t originalSrcM;
    uint32_t originalSrcK;
    uint32_t srcM;
    uint32_t srcK;
    uint32_t dstM;
    uint32_t dstK;
};

/// The work buffer is given in floats here, and in bytes below.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(uint32_t m, uint32_t k, uint32_t elementBytes, uint32_t sumBytes,
                                                     uint32_t workFloats, bool /*isUpdate*/ = false,
                                                     bool isBasicBlock = false, bool isNz = false,
                                                     bool isWithoutBlocks = false)
{
    using Split = cubelab::sdk::SoftMaxSplit;
    const uint32_t perBlock = 32 / sumBytes;
    const bool isBasic = isBasicBlock && !isNz && Split{m, k, 0}.HasBasicBlocks();
    const Split split = Split::Fitting(
        m, k, workFloats, isNz ? 48 + k : cubelab::sdk::FlashV2FloatsPerRow(k, elementBytes == 2, perBlock, isBasic));
    return (isBasic ? split.InBasicBlocks() : split)
        .InGroupsOf(isWithoutBlocks ? 32 / elementBytes : 8)
        .ToTiling(perBlock);
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t elementBytes,
                                                 uint32_t sumBytes, uint32_t workBytes, bool isUpdate = false,
                                                 bool isBasicBlock = false, bool isNz = false,
                                                 bool isWithoutBlocks = false)
{
    return SoftMaxFlashV2TilingFuncImpl(shape.srcM, shape.srcK, elementBytes, sumBytes, workBytes / 4, isUpdate,
                                        isBasicBlock, isNz, isWithoutBlocks);
}

}  // namespace AscendC

namespace cubelab::sdk::high_level {

/// Which call it is, and its template arguments.
struct SoftMaxForm {
    enum Kind : uint8_t { Plain, Log, Simple, Flash, FlashV2, FlashV3, Grad, GradFront };

    Kind kind;
    bool isBasicBlock;
    bool isNz;
    AscendC::SoftmaxConfig config = true;
    bool isUpdate = false;
};

/// Of a tensor that SetShapeInfo has given one.
AscendC::SoftMaxShapeInfo RowsOf(const AscendC::ShapeInfo& shape);

template <class T>
CUBELAB_API AscendC::SoftMaxShapeInfo RowsOf(const AscendC::LocalTensor<T>& tensor,
                                             const AscendC::SoftMaxShapeInfo& given)
{
    return given.srcM != 0 && given.srcK != 0 ? given : RowsOf(tensor.GetShapeInfo());
}

/// The tensors are the result and the source, then the sum and the maximum if the call has them, then for a flash form
/// the scale, the old sum and the old maximum, and last the maximum of the source alone.
CUBELAB_VECTOR_LOWERING void SoftMax(const SoftMaxForm& form, std::initializer_list<Operand> tensors,
                                     const WorkBuffer& work, const SoftMaxTiling& tiling,
                                     const AscendC::SoftMaxShapeInfo& shape);
/// The seven of a flash form, and then the mean and the old mean.
CUBELAB_VECTOR_LOWERING void SoftMaxAroundMeans(bool isUpdate, std::initializer_list<Operand> tensors,
                                                const WorkBuffer& work, const SoftMaxTiling& tiling,
                                                const AscendC::SoftMaxShapeInfo& shape,
                                                const AscendC::SoftMaxParams& params);
CUBELAB_VECTOR_LOWERING void SoftMaxGradient(const char* api, const SoftMaxForm& form, const Operand& to,
                                             const Operand& gradient, const Operand& from, const WorkBuffer& work,
                                             const SoftMaxTiling& tiling, const AscendC::SoftMaxShapeInfo& shape);
CUBELAB_VECTOR_LOWERING bool ReplaceRows(const Operand& rows, const Operand& maxima, uint32_t maximumBits,
                                         uint64_t pattern, const AscendC::SoftMaxShapeInfo& shape, bool isNz,
                                         bool arePacked);

}  // namespace cubelab::sdk::high_level

// The sums and maxima of halves may be floats. Their type is deduced, so `T` says nothing more.
// clang-format off
#define CUBELAB_CONFIG const SoftmaxConfig& CONFIG = SOFTMAX_DEFAULT_CFG
#define CUBELAB_STATISTICS const LocalTensor<U>& sum, const LocalTensor<U>& maximum, const LocalTensor<E>& src
#define CUBELAB_FLASH_TENSORS                                                                                          \
    CUBELAB_STATISTICS, const LocalTensor<E>& scale, const LocalTensor<U>& oldSum, const LocalTensor<U>& oldMaximum
#define CUBELAB_FOUR dst.Operand(), src.Operand(), sum.Operand(), maximum.Operand()
#define CUBELAB_SEVEN CUBELAB_FOUR, scale.Operand(), oldSum.Operand(), oldMaximum.Operand()
#define CUBELAB_FORM(kind, ...) {cubelab::sdk::high_level::SoftMaxForm::kind, __VA_ARGS__}
#define CUBELAB_ROWS cubelab::sdk::high_level::RowsOf(src, shape)

#define CUBELAB_WITH_STATISTICS(Name, kind, work, ...)                                                                 \
    template <class T = void, bool = false, bool IS_BASIC = false, bool IS_NZ = false, CUBELAB_CONFIG, class E,        \
              class U>                                                                                                 \
    CUBELAB_API void Name(const LocalTensor<E>& dst, CUBELAB_STATISTICS, __VA_ARGS__ const SoftMaxTiling& tiling,      \
                          const SoftMaxShapeInfo& shape = {})                                                          \
    {                                                                                                                  \
        cubelab::sdk::high_level::SoftMax(CUBELAB_FORM(kind, IS_BASIC, IS_NZ, CUBELAB_VALUE_OF(CONFIG)),               \
                                          {CUBELAB_FOUR}, work, tiling,                                                \
                                          CUBELAB_ROWS);                                                               \
    }

#define CUBELAB_SOFTMAX(work, ...)                                                                                     \
    CUBELAB_WITH_STATISTICS(SoftMax, Plain, work, __VA_ARGS__)                                                         \
    CUBELAB_WITH_STATISTICS(SimpleSoftMax, Simple, work, __VA_ARGS__)                                                  \
    template <class T, bool = false, bool IS_BASIC = false, CUBELAB_CONFIG>                                            \
    CUBELAB_API void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                     \
                             __VA_ARGS__ const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {})              \
    {                                                                                                                  \
        cubelab::sdk::high_level::SoftMax(CUBELAB_FORM(Plain, IS_BASIC, false, CUBELAB_VALUE_OF(CONFIG)),              \
                                          {dst.Operand(), src.Operand()}, work, tiling, CUBELAB_ROWS);                 \
    }                                                                                                                  \
    template <class T = void, bool = false, bool IS_BASIC = false, class E, class U>                                   \
    CUBELAB_API void SoftmaxFlash(const LocalTensor<E>& dst, CUBELAB_FLASH_TENSORS,                                    \
                                  __VA_ARGS__ const SoftMaxTiling& tiling, bool isUpdate = false,                      \
                                  const SoftMaxShapeInfo& shape = {})                                                  \
    {                                                                                                                  \
        cubelab::sdk::high_level::SoftMax(CUBELAB_FORM(Flash, IS_BASIC, false, true, isUpdate), {CUBELAB_SEVEN}, work, \
                                          tiling, CUBELAB_ROWS);                                                       \
    }                                                                                                                  \
    template <class T = void, bool IS_UPDATE = false, bool = false, bool IS_BASIC = false, bool IS_NZ = false,         \
              CUBELAB_CONFIG, class E, class U>                                                                        \
    CUBELAB_API void SoftmaxFlashV2(const LocalTensor<E>& dst, CUBELAB_FLASH_TENSORS,                                  \
                                    __VA_ARGS__ const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {})       \
    {                                                                                                                  \
        cubelab::sdk::high_level::SoftMax(CUBELAB_FORM(FlashV2, IS_BASIC, IS_NZ, CUBELAB_VALUE_OF(CONFIG), IS_UPDATE), \
                                          {CUBELAB_SEVEN},                                                             \
                                          work, tiling, CUBELAB_ROWS);                                                 \
    }                                                                                                                  \
    template <class T = void, bool IS_UPDATE = false, bool = false, bool IS_BASIC = false, bool = false,               \
              CUBELAB_CONFIG, class E, class U>                                                                        \
    CUBELAB_API void SoftmaxFlashV2(const LocalTensor<E>& dst, const LocalTensor<U>& ownMaximum,                       \
                                    CUBELAB_FLASH_TENSORS, __VA_ARGS__ const SoftMaxTiling& tiling,                    \
                                    const SoftMaxShapeInfo& shape = {})                                                \
    {                                                                                                                  \
        cubelab::sdk::high_level::SoftMax(CUBELAB_FORM(FlashV2, IS_BASIC, false, CUBELAB_VALUE_OF(CONFIG), IS_UPDATE), \
                                          {CUBELAB_SEVEN, ownMaximum.Operand()}, work, tiling, CUBELAB_ROWS);          \
    }                                                                                                                  \
    template <class E, class U, bool IS_UPDATE = false, bool = false, bool = false, bool = false, CUBELAB_CONFIG>      \
    CUBELAB_API void SoftmaxFlashV3(const LocalTensor<E>& dst, const LocalTensor<U>& mean, CUBELAB_STATISTICS,         \
                                    const LocalTensor<E>& scale, const LocalTensor<U>& oldMean,                        \
                                    const LocalTensor<U>& oldSum, const LocalTensor<U>& oldMaximum,                    \
                                    __VA_ARGS__ const SoftMaxTiling& tiling, const SoftMaxParams& params)              \
    {                                                                                                                  \
        const SoftMaxShapeInfo shape = {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK};                     \
        cubelab::sdk::high_level::SoftMaxAroundMeans(IS_UPDATE, {CUBELAB_SEVEN, mean.Operand(), oldMean.Operand()},    \
                                                     work, tiling, CUBELAB_ROWS, params);                              \
    }                                                                                                                  \
    template <class T, bool = false, bool IS_NZ = false>                                                               \
    CUBELAB_API void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& gradient, const LocalTensor<T>& src, \
                                 __VA_ARGS__ const SoftMaxTiling& tiling, bool isFront = false,                        \
                                 const SoftMaxShapeInfo& shape = {})                                                   \
    {                                                                                                                  \
        using Form = cubelab::sdk::high_level::SoftMaxForm;                                                            \
        cubelab::sdk::high_level::SoftMaxGradient("SoftmaxGrad", {isFront ? Form::GradFront : Form::Grad, false, IS_NZ}, \
                                                  dst.Operand(), gradient.Operand(), src.Operand(), work, tiling,      \
                                                  CUBELAB_ROWS);                                                       \
    }                                                                                                                  \
    template <class T, bool IS_BASIC = false, bool IS_NZ = false>                                                      \
    CUBELAB_API void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& gradient,                       \
                                      const LocalTensor<T>& src, __VA_ARGS__ const SoftMaxTiling& tiling,              \
                                      const SoftMaxShapeInfo& shape = {})                                              \
    {                                                                                                                  \
        cubelab::sdk::high_level::SoftMaxGradient("SoftmaxGradFront", CUBELAB_FORM(GradFront, IS_BASIC, IS_NZ),        \
                                                  dst.Operand(), gradient.Operand(), src.Operand(), work, tiling,      \
                                                  CUBELAB_ROWS);                                                       \
    }
// clang-format on

namespace AscendC {

CUBELAB_ROW_FRONTS(CUBELAB_SOFTMAX)

/// The logarithm is to base 10. The card does not read the tiling.
template <class T, bool = false, bool IS_NZ = false>
CUBELAB_API void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& maximum,
                            const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
                            const LogSoftMaxTiling& /*tiling*/, const SoftMaxShapeInfo& shape = {})
{
    cubelab::sdk::high_level::SoftMax(CUBELAB_FORM(Log, false, IS_NZ), {CUBELAB_FOUR}, work, {}, CUBELAB_ROWS);
}

/// Fills each row whose maximum has the bits `from` with `to`, and says whether there was one.
template <class T, class U, bool IS_NZ = false, uint8_t STEP_MODE = 0>
CUBELAB_API bool AdjustSoftMaxRes(const LocalTensor<T>& result, const LocalTensor<U>& maximum, uint32_t from, T to,
                                  const SoftMaxShapeInfo& shape)
{
    return cubelab::sdk::high_level::ReplaceRows(result.Operand(), maximum.Operand(), from, cubelab::sdk::PatternOf(to),
                                                 shape, IS_NZ, STEP_MODE != 0);
}

}  // namespace AscendC

#undef CUBELAB_CONFIG
#undef CUBELAB_STATISTICS
#undef CUBELAB_FLASH_TENSORS
#undef CUBELAB_FOUR
#undef CUBELAB_SEVEN
#undef CUBELAB_FORM
#undef CUBELAB_ROWS
#undef CUBELAB_WITH_STATISTICS
#undef CUBELAB_SOFTMAX
