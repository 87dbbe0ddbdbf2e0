// Filling, copying and rearranging within UB.
#pragma once

#include "sdk/ascendc/vector/arguments.h"

namespace cubelab::sdk::vector {

template <class T>
CUBELAB_API Operand RowAt(uint64_t address)
{
    return {OnChipOffset(address), 0, 0, Space::UB, DTYPE_OF<T>};
}

}  // namespace cubelab::sdk::vector

namespace AscendC {

/// `value` is a scalar, or a tensor whose first element is.
template <class T, class S>
CUBELAB_API void Duplicate(const LocalTensor<T>& dst, const S& value, int32_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::Duplicate("Duplicate", vec::Count(count), vec::Packed(dst), vec::Side<T, true>(value, {}, {}));
}

template <class T, bool SETS_MASK = true, class S>
CUBELAB_API void Duplicate(const LocalTensor<T>& dst, const S& value, cubelab::sdk::vector::Mask mask, int64_t repeats,
                           int64_t blockStride, int64_t repeatStride)
{
    namespace vec = cubelab::sdk::vector;
    vec::Duplicate("Duplicate", {mask, repeats, SETS_MASK}, vec::Strided(dst, {blockStride, repeatStride, 16}),
                   vec::ScalarFor<T>(value));
}

template <class T, class S>
CUBELAB_API void CreateVecIndex(const LocalTensor<T>& dst, const S& first, int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::NumberLanes(vec::Count(count), vec::Packed(dst), vec::ScalarFor<T>(first));
}

template <class T, class S>
CUBELAB_API void CreateVecIndex(const LocalTensor<T>& dst, const S& first, cubelab::sdk::vector::Mask mask,
                                int64_t repeats, int64_t blockStride, int64_t repeatStride)
{
    namespace vec = cubelab::sdk::vector;
    vec::NumberLanes({mask, repeats, true}, vec::Strided(dst, {blockStride, repeatStride, 16}),
                     vec::ScalarFor<T>(first));
}

#if CUBELAB_3510
template <class T, bool SETS_MASK = true>
CUBELAB_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::CopyLanes(vec::Count(count, SETS_MASK), vec::Packed(dst), vec::Packed(src));
}
#endif

template <class T, bool SETS_MASK = true>
CUBELAB_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubelab::sdk::vector::Mask mask,
                      int64_t repeats, const CopyRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::CopyLanes({mask, repeats, SETS_MASK}, vec::Strided(dst, {params.dstStride, params.dstRepeatSize, 16, 12}),
                   vec::Strided(src, {params.srcStride, params.srcRepeatSize, 16, 12}));
}

/// Each repeat fills eight blocks, each with one element of `src`.
template <class T>
CUBELAB_API void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats,
                      const BrcbRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::BroadcastToBlocks(vec::Strided(dst, {params.dstBlkStride, params.dstRepStride, 16, 16}), src.Operand(),
                           repeats);
}

/// Of 16 x 16 elements.
template <class T>
CUBELAB_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src)
{
    cubelab::sdk::vector::TransposeSquare(dst.Operand(), src.Operand());
}

template <class T>
CUBELAB_API void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                                const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE],
                                const TransDataTo5HDParams& params)
{
    cubelab::sdk::vector::Rows to;
    cubelab::sdk::vector::Rows from;
    for (int row = 0; row < NCHW_CONV_ADDR_LIST_SIZE; ++row) {
        to[row] = dst[row].Operand();
        from[row] = src[row].Operand();
    }
    cubelab::sdk::vector::TransposeRows(to, from, params);
}

template <class T>
CUBELAB_API void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::Rows to;
    vec::Rows from;
    for (int row = 0; row < NCHW_CONV_ADDR_LIST_SIZE; ++row) {
        to[row] = vec::RowAt<T>(dst[row]);
        from[row] = vec::RowAt<T>(src[row]);
    }
    vec::TransposeRows(to, from, params);
}

template <class T>
CUBELAB_API void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                                const TransDataTo5HDParams& params)
{
    uint64_t to[NCHW_CONV_ADDR_LIST_SIZE];
    uint64_t from[NCHW_CONV_ADDR_LIST_SIZE];
    cubelab::sdk::LoadScalar(dst.Operand(), to, sizeof to);
    cubelab::sdk::LoadScalar(src.Operand(), from, sizeof from);
    TransDataTo5HD<T>(to, from, params);
}

// GatherMask packs the elements that a tensor of bits, or one of seven patterns, picks.

template <class T, class U, GatherMaskMode = defaultGatherMaskMode>
CUBELAB_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits,
                            bool counts, uint32_t mask, const GatherMaskParams& params, uint64_t& kept)
{
    const cubelab::Operand pattern = bits.Operand();
    kept = cubelab::sdk::vector::GatherMask(dst.Operand(), src.Operand(), &pattern, 0, counts, mask, params);
}

template <class T, GatherMaskMode = defaultGatherMaskMode>
CUBELAB_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counts,
                            uint32_t mask, const GatherMaskParams& params, uint64_t& kept)
{
    kept = cubelab::sdk::vector::GatherMask(dst.Operand(), src.Operand(), nullptr, pattern, counts, mask, params);
}

template <class T>
CUBELAB_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& bits,
                            uint8_t pattern, const GatherMaskParams& params)
{
    cubelab::sdk::vector::Compress("GatherMask", dst.Operand(), src.Operand(), bits.Operand(), pattern, params);
}

template <class T>
CUBELAB_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern,
                            const GatherMaskParams& params)
{
    GatherMask(dst, src, src, pattern, params);
}

CUBELAB_API int64_t GetGatherMaskRemainCount()
{
    namespace vec = cubelab::sdk::vector;
    return static_cast<int64_t>(vec::ReadResult("GetGatherMaskRemainCount", vec::Result::KeptCount));
}

// Offsets are in bytes.

template <class T>
CUBELAB_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                        uint32_t base, int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::GatherOrScatter(vec::Count(count), vec::Packed(dst), src.Operand() + base, offsets.Operand(), false);
}

template <class T>
CUBELAB_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                        uint32_t base, cubelab::sdk::vector::Mask mask, int64_t repeats, int64_t repeatStride)
{
    namespace vec = cubelab::sdk::vector;
    vec::GatherOrScatter({mask, repeats, true}, vec::Strided(dst, {1, repeatStride, 8, 16}), src.Operand() + base,
                         offsets.Operand(), false);
}

template <class T>
CUBELAB_API void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                         int64_t repeats, const GatherRepeatParams& params)
{
    namespace vec = cubelab::sdk::vector;
    vec::GatherBlocks(vec::Strided(dst, {params.dstBlkStride, params.dstRepStride, 8, 16}), src.Operand(),
                      offsets.Operand(), repeats);
}

#if CUBELAB_3510
template <class T>
CUBELAB_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                         uint32_t base, int64_t count)
{
    namespace vec = cubelab::sdk::vector;
    vec::GatherOrScatter(vec::Count(count), vec::Packed(src), dst.Operand() + base, offsets.Operand(), true);
}

template <class T>
CUBELAB_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                         uint32_t base, cubelab::sdk::vector::Mask mask, int64_t repeats, int64_t repeatStride)
{
    namespace vec = cubelab::sdk::vector;
    vec::GatherOrScatter({mask, repeats, true}, vec::Strided(src, {1, repeatStride}), dst.Operand() + base,
                         offsets.Operand(), true);
}

template <class T>
CUBELAB_API void Interleave(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& even,
                            const LocalTensor<T>& odd, int32_t count)
{
    cubelab::sdk::vector::Interleave(even.Operand(), odd.Operand(), low.Operand(), high.Operand(), count, false);
}

template <class T>
CUBELAB_API void DeInterleave(const LocalTensor<T>& even, const LocalTensor<T>& odd, const LocalTensor<T>& low,
                              const LocalTensor<T>& high, int32_t count)
{
    cubelab::sdk::vector::Interleave(even.Operand(), odd.Operand(), low.Operand(), high.Operand(), count, true);
}

template <class T>
CUBELAB_API void DeInterleave(const LocalTensor<T>& even, const LocalTensor<T>& odd, const LocalTensor<T>& src,
                              int32_t srcCount)
{
    DeInterleave(even, odd, src, src[srcCount / 2], srcCount / 2);
}
#endif

}  // namespace AscendC
