// The routines of an instruction set that has fused multiply-add and no dot products.
#pragma once

#include "model/simd/float_environment.h"
#include "model/simd/vector/drain.h"
#include "model/simd/vector/formats.h"
#include "model/simd/vector/move.h"
#include "model/simd/vector/multiply.h"
#include "model/simd/vector/target.h"
#include "model/simd/vector/widen.h"

CUBELAB_SIMD_BEGIN

template <int TILE_ROWS, int TILE_PANELS>
struct FusedMultiplyAdd : TileShape<TILE_ROWS, TILE_PANELS> {
    static_assert(HWY_NATIVE_FMA, "on other targets MulAdd rounds twice");

    static HWY_INLINE Words Step(Words sum, Words a, Words b)
    {
        const FloatTag tag;
        return hn::BitCast(WordTag(), hn::MulAdd(hn::BitCast(tag, a), hn::BitCast(tag, b), hn::BitCast(tag, sum)));
    }
};

template <class Fma>
void MultiplyFp32(const MultiplyJob& job)
{
    if (job.rounding.mantissaBits < 23) {
        MultiplyAs<Fma>(RoundedFp32{{}, job.rounding}, job);
    } else {
        MultiplyAs<Fma>(Unchanged<DType::Fp32>(), job);
    }
}

template <class Fma>
void MultiplyBf16(const MultiplyJob& job)
{
    const FloatEnvironment environment(Subnormals::Flush);
    MultiplyAs<Fma>(WidenedToFloat<DType::Bf16>(), job);
}

/// `Pairs` multiplies pairs of int16.
template <class Fma, class Pairs>
Routines BaseRoutines()
{
    return {.ndToNz = CopyNdToNz,
            .moveFractals = CopyFractals,
            .drain = DrainValues,
            .widen = WidenValues,
            .multiplyFp32 = MultiplyFp32<Fma>,
            .multiplyFp16 = Multiply<Fma, WidenedToFloat<DType::Fp16>>,
            .multiplyBf16 = MultiplyBf16<Fma>,
            .multiplyInt8 = Multiply<Pairs, SignExtended<DType::Int8, int16_t>>,
            .multiplyInt4 = Multiply<Pairs, SignExtended<DType::Int4, int16_t>>};
}

CUBELAB_SIMD_END
