// Moves operands from GM to L1, and from L1 to L0.
//
// The Tensor API's Copy takes the layouts from its tensors' types. The calls that take Lines issue the same
// instructions for a caller that learns only at run time whether an operand is transposed.
#pragma once

#include "cube/tensors.h"
#include "tensor_api/atom/copy_operations.h"

namespace Blaze::Cube {

using Te::Detail::Lines;

/// Copies `count` elements of a bias, or of scales, from GM to L1.
template <class T>
__aicore__ inline void LoadRow(int64_t offset, GM_ADDR from, int64_t first, int64_t count)
{
    Te::Copy(Te::MakeCopy(Te::CopyGM2L1{}), RowAt<Te::Location::L1, T>(offset, count),
             Te::MakeTensor(Te::MakeMemPtr<Te::Location::GM>(reinterpret_cast<__gm__ T*>(from) + first),
                            Te::MakeFrameLayout<Te::NDExtLayoutPtn>(1, count)));
}

/// Copies a plain or a fractal matrix in GM to fractals in L1, whose panels are `panelPitch` bytes apart.
template <class T>
TE_INLINE void CopyToL1(uint64_t offset, int64_t panelPitch, const Lines& from, bool fromFractals)
{
    using Moved = Te::Detail::Unit<T>;
    const Lines to = {offset, from.count, from.bytes, panelPitch, 1, 0, 0};
    if (fromFractals) {
        Te::Detail::CopyRunsToL1<Moved>(to, from, from.Panels(), from.count * BLOCK_BYTES);
    } else {
        Te::Detail::SpreadLines<Moved>(to, from, 1, panelPitch / BLOCK_BYTES);
    }
}

/// Copies a plain matrix in GM to fractals in L1, and transposes it. Only dav-3510 can.
template <class T>
TE_INLINE void TransposeToL1(const Lines& to, const Lines& from)
{
    Te::Detail::SpreadAcrossLines<Te::Detail::Unit<T>>(to, from);
}

/// Loads fractals from L1 to L0A or L0B, transposing them unless K is their inner axis.
template <class L0, class T>
TE_INLINE void LoadToL0(const Lines& to, const Lines& from, bool kIsInner)
{
    using Moved = AscendC::Std::conditional_t<ELEMENT_BITS<T> == 4, T, Te::Detail::Unit<T>>;
    if (kIsInner) {
        Te::Detail::LoadOperand<L0, Moved, false>(to, from);
    } else if constexpr (ON_2201 && AscendC::Std::is_same_v<L0, Te::Location::L0A> && ELEMENT_BITS<T> == 4) {
        ascendc_assert(false, "dav-2201 cannot transpose an A of int4b_t");
    } else {
        Te::Detail::LoadOperand<L0, Moved, true>(to, from);
    }
}

/// Where the MX exponents of the operand at this offset of L0A or L0B go, in the buffer beside it.
TE_INLINE uint64_t ExponentOffset(int64_t operandOffset)
{
    return operandOffset / Te::Detail::OPERAND_BYTES_PER_SCALE_BYTE;
}

/// Loads the MX exponents of the operand at that offset of L0A or L0B. They are `pairs` pairs deep.
template <class L0>
TE_INLINE void LoadExponentsToL0(int64_t operandOffset, int64_t pairs, const Lines& from)
{
    Te::Detail::LoadScales<L0>({ExponentOffset(operandOffset), 0, 0, pairs * BLOCK_BYTES, 1, 0, 0}, from);
}

}  // namespace Blaze::Cube
