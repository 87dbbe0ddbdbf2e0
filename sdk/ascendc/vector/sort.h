// Sorting, greatest first. A sorted list is made of pairs of 8 bytes: a score, and in the high word its index.
#pragma once

#include "sdk/ascendc/vector/arguments.h"

namespace AscendC {

inline constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t* lengths, bool suspends, uint16_t valid, int32_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(suspends),
          validBit(valid),
          repeatTimes(repeats)
    {
    }

    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    cubelab::Wide<uint8_t> repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                   const LocalTensor<T>& fourth)
        : src1(first), src2(second), src3(third), src4(fourth)
    {
    }

    LocalTensor<T> src1, src2, src3, src4;
};

/// The elements of `T` that so many pairs fill.
template <class T>
constexpr uint32_t GetSortLen(uint32_t pairs)
{
    return pairs * (sizeof(typename LocalTensor<T>::PrimType) == 2 ? 4 : 2);
}

template <class T>
constexpr uint32_t GetSortOffset(uint32_t pairs)
{
    return GetSortLen<T>(pairs);
}

template <class T>
CUBELAB_API void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                        int64_t repeats)
{
    cubelab::sdk::vector::SortGroups("Sort32", dst.Operand(), scores.Operand(), indices.Operand(), repeats);
}

template <class T>
CUBELAB_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params)
{
    cubelab::sdk::vector::Merge("MrgSort", dst.Operand(),
                                {{src.src1.Operand(), src.src2.Operand(), src.src3.Operand(), src.src4.Operand()},
                                 params.elementLengths,
                                 params.validBit,
                                 params.ifExhaustedSuspension},
                                params.repeatTimes);
}

template <class T, bool SUSPENDS = false>
CUBELAB_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t* lengths,
                         uint32_t* taken, uint16_t validBit, int32_t repeats)
{
    namespace vec = cubelab::sdk::vector;
    MrgSort(dst, src, {lengths, SUSPENDS, validBit, repeats});
    if constexpr (SUSPENDS) {
        const uint64_t counts = vec::ReadResult("MrgSort", vec::Result::Merged);
        for (int list = 0; list < MRG_SORT_ELEMENT_LEN; ++list) {
            taken[list] = static_cast<uint16_t>(counts >> 16 * list);
        }
    }
}

CUBELAB_API void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth)
{
    namespace vec = cubelab::sdk::vector;
    const uint64_t counts = vec::ReadResult("GetMrgSortResult", vec::Result::Merged);
    first = static_cast<uint16_t>(counts);
    second = static_cast<uint16_t>(counts >> 16);
    third = static_cast<uint16_t>(counts >> 32);
    fourth = static_cast<uint16_t>(counts >> 48);
}

}  // namespace AscendC
