// How each input type becomes the 32-bit words that a multiply instruction takes.
//
// A step is one such instruction: it adds to each sum the product of a word of A and a word of B, which hold one float,
// two 16-bit numbers or four bytes. A 32-byte block of input gives PARTS groups of 8 steps. A format has:
//
//     Cell     the unit in which B is transposed
//     Expand   for 32-bit cells: one of the PARTS words that each cell gives. When there are several, their steps
//              come in no order of depth, which suits only integers
//     Widen    for 16-bit cells: the float that each cell gives
#pragma once

#include "model/simd/vector/round.h"
#include "model/simd/vector/target.h"

CUBELAB_SIMD_BEGIN

/// The instruction takes the input as it is.
template <DType TYPE>
struct Unchanged {
    static constexpr DType INPUT = TYPE;
    static constexpr int PARTS = 1;
    using Cell = uint32_t;

    template <class Vector>
    HWY_INLINE Vector Expand(Vector cells, int /*part*/) const
    {
        return cells;
    }
};

struct RoundedFp32 : Unchanged<DType::Fp32> {
    InputRounding rounding;

    template <class Vector>
    HWY_INLINE Vector Expand(Vector cells, int /*part*/) const
    {
        const hn::DFromV<Vector> tag;
        const int dropped = 23 - rounding.mantissaBits;
        const auto isNan = hn::IsNaN(hn::BitCast(hn::RebindToFloat<decltype(tag)>(), cells));
        const Vector rounded = hn::ShiftLeftSame(DropBits(cells, dropped, rounding.tiesToEven), dropped);
        return hn::IfThenElse(hn::RebindMask(tag, isNan), cells, rounded);
    }
};

template <DType TYPE>
struct WidenedToFloat {
    static constexpr DType INPUT = TYPE;
    static constexpr int PARTS = 2;
    static constexpr bool ODD_FIRST = TYPE == DType::Bf16;
    using Cell = uint16_t;

    template <class Vector>
    static HWY_INLINE auto Widen(Vector cells)
    {
        using Tag = hn::DFromV<Vector>;
        if constexpr (TYPE == DType::Fp16) {
            return hn::PromoteTo(hn::Rebind<float, Tag>(), hn::BitCast(hn::Rebind<hwy::float16_t, Tag>(), cells));
        } else {
            return hn::ShiftLeft<16>(hn::PromoteTo(hn::Rebind<uint32_t, Tag>(), cells));
        }
    }
};

/// Integers are sign-extended to `Lane`, which is int8_t or int16_t.
template <DType TYPE, class Lane>
struct SignExtended {
    static constexpr DType INPUT = TYPE;
    static constexpr int PARTS = 8 * sizeof(Lane) / Bits(TYPE);
    using Cell = uint32_t;

    template <class Vector>
    HWY_INLINE Vector Expand(Vector cells, int part) const
    {
        const hn::DFromV<Vector> tag;
        const auto lanes = hn::BitCast(hn::Repartition<Lane, decltype(tag)>(), cells);
        const auto atTop = hn::ShiftLeftSame(lanes, part * Bits(TYPE));
        return hn::BitCast(tag, hn::ShiftRight<(PARTS - 1) * Bits(TYPE)>(atTop));
    }
};

CUBELAB_SIMD_END
