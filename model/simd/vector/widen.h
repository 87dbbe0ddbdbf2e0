// Widen: the floats of 8 and 4 bits become bf16. All but hifloat8 are an fp16 in disguise, once their bits are shifted.
#pragma once

#include <algorithm>
#include <iterator>

#include "model/numeric/small_float.h"
#include "model/simd/vector/target.h"

CUBELAB_SIMD_BEGIN

/// Two vectors of floats. Each code has its sign in bit 7 of a byte.
template <DType INPUT>
HWY_INLINE void DecodeFloats(hn::Vec<FloatTag> (&decoded)[2], const std::byte* codes,
                             [[maybe_unused]] const float* values)
{
    const FloatTag floats;
    if constexpr (INPUT == DType::HiFloat8) {
        float found[2 * hn::MaxLanes(floats)];
        for (size_t i = 0; i < std::size(found); ++i) {
            found[i] = values[std::to_integer<int>(codes[i])];
        }
        decoded[0] = hn::LoadU(floats, found);
        decoded[1] = hn::LoadU(floats, found + hn::MaxLanes(floats));
    } else {
        constexpr int EXPONENT_BITS = INPUT == DType::Fp8E5M2   ? 5
                                      : INPUT == DType::Fp8E4M3 ? 4
                                      : INPUT == DType::Fp4E2M1 ? 2
                                                                : 1;
        constexpr int SHIFT = 5 - EXPONENT_BITS;
        constexpr int BIAS = Bits(INPUT) == 4 ? 1 : (1 << (EXPONENT_BITS - 1)) - 1;
        using Tag = hn::Repartition<int16_t, FloatTag>;
        const auto extended = hn::ShiftLeft<8 - SHIFT>(hn::PromoteTo(Tag(), Load(hn::Rebind<int8_t, Tag>(), codes)));
        auto halves = hn::And(extended, hn::Set(Tag(), INT16_MIN | INT16_MAX >> SHIFT));
        if constexpr (INPUT == DType::Fp8E4M3) {
            const auto nan = hn::Set(Tag(), 0x7f00 >> SHIFT);
            halves = hn::IfThenElse(hn::Eq(hn::And(halves, nan), nan), hn::Set(Tag(), 0x7e00), halves);
        }
        const hn::Half<Tag> half;
        const auto widen = [&](auto part) {
            const auto small = hn::PromoteTo(floats, hn::BitCast(hn::Rebind<hwy::float16_t, FloatTag>(), part));
            return hn::Mul(small, hn::Set(floats, 1 << (15 - BIAS)));
        };
        decoded[0] = widen(hn::LowerHalf(half, halves));
        decoded[1] = widen(hn::UpperHalf(half, halves));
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
    constexpr int LANES = hn::MaxLanes(FloatTag());
    CUBELAB_UNROLL
    for (int first = 0; first < SCALE_GROUP; first += 2 * LANES) {
        hn::Vec<FloatTag> decoded[2];
        DecodeFloats<INPUT>(decoded, from + first, values);
        CUBELAB_UNROLL
        for (int i = 0; i < 2; ++i) {
            const int at = first + i * LANES;
            const auto scaled = hn::Mul(decoded[i], hn::Set(FloatTag(), scale));
            const auto top = hn::BitCast(IntTag(), hn::ShiftRight<16>(hn::BitCast(WordTag(), scaled)));
            Store(to + at / 16 * toDepthStride + at % 16 * 2, hn::DemoteTo(hn::Rebind<uint16_t, IntTag>(), top));
        }
    }
}

template <DType INPUT>
void WidenRows(const WidenJob& shared)
{
    const WidenJob job = shared;  // a copy, which stores of bytes cannot alias
    const float* values = SmallFloatValues(INPUT);
    const float* scales = SmallFloatValues(DType::Fp8E8M0);
    for (int64_t depth = 0; depth < job.k; depth += SCALE_GROUP) {
        for (int64_t first = 0; first < job.rows; first += FRACTAL_ROWS) {
            std::byte* to = job.To(first, depth);
            const std::byte* from = job.From(first, depth);
            const std::byte* codes = job.scales == nullptr ? nullptr : job.ScaleOf(first, depth);
            for (int64_t row = 0; row < std::min(FRACTAL_ROWS, job.rows - first); ++row) {
                WidenGroup<INPUT>(to + row * BLOCK_BYTES, job.ToDepthStride(), from + row * BLOCK_BYTES,
                                  codes == nullptr ? 1 : scales[std::to_integer<int>(codes[2 * row])], values);
            }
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
