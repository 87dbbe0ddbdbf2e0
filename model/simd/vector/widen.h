// Widen: the floats of 8 and 4 bits become bf16. All but hifloat8 are an fp16 in disguise, once their bits are shifted.
#pragma once

#include <cstring>

#include "model/numeric/small_float.h"
#include "model/simd/vector/target.h"

CUBELAB_SIMD_BEGIN

/// Each code has its sign in bit 7 of a byte.
template <DType INPUT>
HWY_INLINE hn::Vec<FloatTag> DecodeFloats(const std::byte* codes, [[maybe_unused]] const float* values)
{
    const FloatTag floats;
    if constexpr (INPUT == DType::HiFloat8) {
        float found[hn::MaxLanes(floats)];
        for (size_t i = 0; i < hn::MaxLanes(floats); ++i) {
            found[i] = values[std::to_integer<int>(codes[i])];
        }
        return hn::LoadU(floats, found);
    } else {
        constexpr int EXPONENT_BITS = INPUT == DType::Fp8E5M2   ? 5
                                      : INPUT == DType::Fp8E4M3 ? 4
                                      : INPUT == DType::Fp4E2M1 ? 2
                                                                : 1;
        constexpr int BIAS = Bits(INPUT) == 4 ? 1 : (1 << (EXPONENT_BITS - 1)) - 1;
        const hn::Rebind<uint16_t, FloatTag> tag;
        const auto top = hn::ShiftLeft<8>(hn::PromoteTo(tag, Load(hn::Rebind<uint8_t, FloatTag>(), codes)));
        const auto magnitude = hn::And(top, hn::Set(tag, 0x7fff));
        auto halves = hn::Or(hn::Xor(top, magnitude), hn::ShiftRight<5 - EXPONENT_BITS>(magnitude));
        if constexpr (INPUT == DType::Fp8E4M3) {
            halves = hn::IfThenElse(hn::Eq(magnitude, hn::Set(tag, 0x7f00)), hn::Set(tag, 0x7e00), halves);
        }
        const auto small = hn::PromoteTo(floats, hn::BitCast(hn::Rebind<hwy::float16_t, FloatTag>(), halves));
        return hn::Mul(small, hn::Set(floats, 1 << (15 - BIAS)));
    }
}

/// The elements that share a scale become two blocks.
template <DType INPUT>
HWY_INLINE void WidenGroup(std::byte* to, int64_t toDepthStride, const std::byte* from, float scale,
                           const float* values)
{
    std::byte spread[SCALE_GROUP];
    if constexpr (Bits(INPUT) == 4) {
        const hn::FixedTag<uint8_t, 16> tag;
        const auto first = hn::ShiftLeft<4>(Load(tag, from));
        const auto second = hn::And(Load(tag, from), hn::Set(tag, 0xf0));
        Store(spread, hn::InterleaveLower(tag, first, second));
        Store(spread + 16, hn::InterleaveUpper(tag, first, second));
        from = spread;
    }
    CUBELAB_UNROLL
    for (int at = 0; at < SCALE_GROUP; at += hn::MaxLanes(FloatTag())) {
        const auto scaled = hn::Mul(DecodeFloats<INPUT>(from + at, values), hn::Set(FloatTag(), scale));
        const auto top = hn::BitCast(IntTag(), hn::ShiftRight<16>(hn::BitCast(WordTag(), scaled)));
        Store(to + at / 16 * toDepthStride + at % 16 * 2, hn::DemoteTo(hn::Rebind<uint16_t, IntTag>(), top));
    }
}

template <DType INPUT>
void WidenRows(const WidenJob& shared)
{
    const WidenJob job = shared;  // a copy, which stores of bytes cannot alias
    const float* values = SmallFloatValues(INPUT);
    const float* scales = SmallFloatValues(DType::Fp8E8M0);
    for (int64_t depth = 0; depth < job.k; depth += SCALE_GROUP) {
        for (int64_t row = 0; row < job.rows; ++row) {
            WidenGroup<INPUT>(job.To(row, depth), job.ToDepthStride(), job.From(row, depth),
                              scales[job.ScaleCode(row, depth)], values);
        }
    }
}

inline void WidenValues(const WidenJob& job)
{
    switch (job.input) {
        case DType::Fp8E4M3: WidenRows<DType::Fp8E4M3>(job); break;
        case DType::Fp8E5M2: WidenRows<DType::Fp8E5M2>(job); break;
        case DType::Fp4E2M1: WidenRows<DType::Fp4E2M1>(job); break;
        case DType::Fp4E1M2: WidenRows<DType::Fp4E1M2>(job); break;
        default: WidenRows<DType::HiFloat8>(job); break;
    }
}

CUBELAB_SIMD_END
