// The operations that move elements between the lanes of registers, or count them.
#pragma once

#include "sdk/ascendc/reg/tensor.h"

namespace AscendC::Reg {

// clang-format off
#define CUBELAB_INTERLEAVE(Name, undoes)                                                                               \
    template <class = DefaultType, class U>                                                                            \
    CUBELAB_API void Name(U& dst0, U& dst1, const U& src0, const U& src1)                                              \
    {                                                                                                                  \
        cubelab::sdk::vector::reg::Interleave(#Name, {dst0, dst1}, {src0, src1}, undoes);                              \
    }
#define CUBELAB_SQUEEZE(Name, InverseName)                                                                             \
    template <class = DefaultType, GatherMaskMode MODE = GatherMaskMode::NO_STORE_REG, class U>                        \
    CUBELAB_API void Name(U& dst, const U& src, const MaskReg& mask)                                                   \
    {                                                                                                                  \
        cubelab::sdk::vector::reg::Squeeze(#Name, dst, src, mask, MODE == GatherMaskMode::STORE_REG);                  \
    }                                                                                                                  \
    template <class = DefaultType, class U>                                                                            \
    CUBELAB_API void InverseName(U& dst, const MaskReg& mask)                                                          \
    {                                                                                                                  \
        cubelab::sdk::vector::reg::CountLanesBefore(#InverseName, dst, mask);                                          \
    }
CUBELAB_INTERLEAVE(Interleave, false)
CUBELAB_INTERLEAVE(DeInterleave, true)
CUBELAB_SQUEEZE(Squeeze, Unsqueeze)
CUBELAB_SQUEEZE(GatherMask, PrefixSum)
#undef CUBELAB_INTERLEAVE
#undef CUBELAB_SQUEEZE
// clang-format on

/// Keeps the low half of each element.
template <class = DefaultType, class = DefaultType, HighLowPart PART = HighLowPart::LOWEST, class S, class V>
CUBELAB_API void Pack(S& dst, const V& src)
{
    static_assert(2 * sizeof(typename S::ActualT) == sizeof(typename V::ActualT),
                  "Pack halves the width of the elements");
    cubelab::sdk::vector::reg::Resize("Pack", dst, src, PART);
}

template <class = DefaultType, class = DefaultType, HighLowPart PART = HighLowPart::LOWEST, class S, class V>
CUBELAB_API void UnPack(S& dst, const V& src)
{
    using To = typename S::ActualT;
    using From = typename V::ActualT;
    static_assert(sizeof(To) == 2 * sizeof(From) && std::is_integral_v<To> && std::is_integral_v<From>,
                  "UnPack doubles the width of integers");
    cubelab::sdk::vector::reg::Resize("UnPack", dst, src, PART);
}

template <class = DefaultType, class U>
CUBELAB_API void Select(U& dst, const U& a, const U& b, const MaskReg& mask)
{
    cubelab::sdk::vector::reg::Select(dst, a, b, mask);
}

template <class = DefaultType, HighLowPart END = HighLowPart::LOWEST, MaskMergeMode MODE = MaskMergeMode::ZEROING,
          class U>
CUBELAB_API void Duplicate(U& dst, const U& src, const MaskReg& mask)
{
    cubelab::sdk::vector::reg::DuplicateLane({&mask, MODE == MaskMergeMode::MERGING}, dst, src, END);
}

template <class = DefaultType, class = DefaultType, class S, class V>
CUBELAB_API void Gather(S& dst, const S& table, const V& index)
{
    using Index = typename V::ActualT;
    static_assert(sizeof(Index) == sizeof(typename S::ActualT) && sizeof(Index) <= 4 && std::is_integral_v<Index>,
                  "an index is an integer as wide as an element, which has at most 32 bits");
    cubelab::sdk::vector::reg::GatherLanes(dst, table, index);
}

template <class = DefaultType, class = DefaultType, HistogramsBinType PART, HistogramsType TYPE, class S, class V>
CUBELAB_API void Histograms(V& bins, const S& src, const MaskReg& mask)
{
    static_assert(std::is_same_v<typename S::ActualT, uint8_t> && std::is_same_v<typename V::ActualT, uint16_t>,
                  "Histograms counts uint8_t in bins of uint16_t");
    static_assert(PART <= HistogramsBinType::BIN1, "BIN0 and BIN1 cover all 256 values");
    cubelab::sdk::vector::reg::AddToBins(bins, src, mask, static_cast<int32_t>(PART),
                                         TYPE == HistogramsType::ACCUMULATE);
}

}  // namespace AscendC::Reg
