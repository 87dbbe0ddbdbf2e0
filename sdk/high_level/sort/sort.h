// Whole sorts and TopK, which are made of Sort32 and MrgSort, or on dav-3510 may sort by radix.
#pragma once

#include "sdk/high_level/work_buffer.h"
#include "sdk/types/sort_params.h"

namespace AscendC {

struct TopKInfo {
    int32_t outter = 1;  // rows
    int32_t inner;       // from row to row
    int32_t n;           // the elements of a row that count
};

inline constexpr SortConfig DEFAULT_SORT_CONFIG = {};

}  // namespace AscendC

namespace cubelab::sdk::high_level {

/// Values and their indices. A call says whether it has the indices.
struct Indexed {
    Operand values;
    Operand indices;
};

struct TopKOptions {
    bool hasIndices;
    bool hasFinish;
    bool reusesSource;
    AscendC::TopKMode mode;
    AscendC::TopKConfig config;
    bool isLargest;
};

inline constexpr AscendC::TopKConfig MERGING_TOP_K = {};

CUBELAB_VECTOR_LOWERING void SortPairs(const Operand& to, const Indexed& from, const Operand& spare, int64_t repeats,
                                       bool merges);
CUBELAB_VECTOR_LOWERING void Extract(const Indexed& to, const Operand& pairs, int64_t repeats);
CUBELAB_VECTOR_LOWERING void SortValues(const Indexed& to, const Indexed& from, int64_t count,
                                        const AscendC::SortConfig& config, bool reusesSource, const WorkBuffer& work);
CUBELAB_VECTOR_LOWERING void TopK(const Indexed& to, const Indexed& from, const Operand& finish, int32_t k,
                                  const TopkTiling& tiling, const AscendC::TopKInfo& info, const TopKOptions& options,
                                  const WorkBuffer& work);

}  // namespace cubelab::sdk::high_level

namespace AscendC {

#if CUBELAB_3510_OR_HOST
inline constexpr TopKConfig defaultTopKConfig = {};
#endif

/// These chips sort the scores where they are.
template <class T>
CUBELAB_API void Concat(LocalTensor<T>& scores, const LocalTensor<T>& src, const LocalTensor<T>& /*work*/,
                        int64_t /*repeats*/)
{
    scores = src;
}

/// Sorts each 32 scores into pairs, and may then merge those lists into one.
template <class T, bool MERGES>
CUBELAB_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                      const LocalTensor<T>& work, int64_t repeats)
{
    cubelab::sdk::high_level::SortPairs(dst.Operand(), {scores.Operand(), indices.Operand()}, work.Operand(), repeats,
                                        MERGES);
}

/// Each repeat takes 32 pairs apart.
template <class T>
CUBELAB_API void Extract(const LocalTensor<T>& values, const LocalTensor<uint32_t>& indices,
                         const LocalTensor<T>& pairs, int64_t repeats)
{
    cubelab::sdk::high_level::Extract({values.Operand(), indices.Operand()}, pairs.Operand(), repeats);
}

// Each of these comes without a work buffer and with one.
// clang-format off
#define CUBELAB_SORT_OPTIONS bool REUSES_SOURCE = false, const SortConfig& CONFIG = DEFAULT_SORT_CONFIG
#define CUBELAB_SORT_BODY(hasSrcIndex, hasDstIndex, work, ...)                                                         \
    {                                                                                                                  \
        cubelab::sdk::high_level::SortValues(__VA_ARGS__, count,                                                       \
                                             {CONFIG.type, CONFIG.isDescend, hasSrcIndex, hasDstIndex}, REUSES_SOURCE, \
                                             work);                                                                    \
    }
#define CUBELAB_SORTS(work, ...)                                                                                       \
    template <class T, CUBELAB_SORT_OPTIONS>                                                                           \
    CUBELAB_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ count)                     \
    CUBELAB_SORT_BODY(false, false, work, {dst.Operand(), {}}, {src.Operand(), {}})                                    \
    template <class T, CUBELAB_SORT_OPTIONS>                                                                           \
    CUBELAB_API void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndices,                          \
                          const LocalTensor<T>& src, __VA_ARGS__ count)                                                \
    CUBELAB_SORT_BODY(false, true, work, {dst.Operand(), dstIndices.Operand()}, {src.Operand(), {}})                   \
    template <class T, class U, CUBELAB_SORT_OPTIONS>                                                                  \
    CUBELAB_API void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dstIndices, const LocalTensor<T>& src,      \
                          const LocalTensor<U>& indices, __VA_ARGS__ count)                                            \
    CUBELAB_SORT_BODY(true, true, work, {dst.Operand(), dstIndices.Operand()}, {src.Operand(), indices.Operand()})     \
    template <class T, bool HAS_INDICES = false, bool HAS_FINISH = false, bool REUSES_SOURCE = false,                  \
              TopKMode MODE = TopKMode::TOPK_NORMAL,                                                                   \
              const TopKConfig& CONFIG = cubelab::sdk::high_level::MERGING_TOP_K>                                      \
    CUBELAB_API void TopK(const LocalTensor<T>& dst, const LocalTensor<int32_t>& dstIndices,                           \
                          const LocalTensor<T>& src, const LocalTensor<int32_t>& indices,                              \
                          const LocalTensor<bool>& finish, __VA_ARGS__ k, const TopkTiling& tiling,                    \
                          const TopKInfo& info, bool isLargest = true)                                                 \
    {                                                                                                                  \
        cubelab::sdk::high_level::TopK({dst.Operand(), dstIndices.Operand()}, {src.Operand(), indices.Operand()},      \
                                       finish.Operand(), k, tiling, info,                                              \
                                       {HAS_INDICES, HAS_FINISH, REUSES_SOURCE, MODE, CUBELAB_VALUE_OF(CONFIG),        \
                                        isLargest}, work);                                                             \
    }
CUBELAB_SORTS({}, int32_t)
CUBELAB_SORTS(work, const LocalTensor<uint8_t>& work, int32_t)
#undef CUBELAB_SORTS
#undef CUBELAB_SORT_BODY
#undef CUBELAB_SORT_OPTIONS
// clang-format on

}  // namespace AscendC
