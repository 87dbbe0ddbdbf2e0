// Drain: ReLU and the cast on the way out of L0C.
#pragma once

#include <cstring>

#include "model/simd/vector/round.h"
#include "model/simd/vector/target.h"

CUBELAB_SIMD_BEGIN

template <DType OUTPUT, bool RELU>
HWY_INLINE auto Convert(Words sums)
{
    if constexpr (OUTPUT == DType::Int32) {
        const auto values = hn::BitCast(IntTag(), sums);
        return RELU ? hn::Max(values, hn::Zero(IntTag())) : values;
    } else {
        const FloatTag tag;
        const auto raw = hn::BitCast(tag, sums);
        const auto quietNan = hn::BitCast(tag, hn::Set(WordTag(), 0x7fc00000));
        const auto values =
            hn::IfThenElse(hn::IsNaN(raw), quietNan, RELU ? hn::IfThenElseZero(hn::Gt(raw, hn::Zero(tag)), raw) : raw);
        if constexpr (OUTPUT == DType::Fp16) {
            return hn::DemoteTo(hn::Rebind<hwy::float16_t, FloatTag>(), values);
        } else if constexpr (OUTPUT == DType::Bf16) {
            // Highway's own conversion truncates.
            const Words rounded = DropBits(hn::BitCast(WordTag(), values), 16, true);
            return hn::DemoteTo(hn::Rebind<uint16_t, IntTag>(), hn::BitCast(IntTag(), rounded));
        } else {
            return values;
        }
    }
}

/// One row of one fractal.
template <DType OUTPUT, bool RELU>
HWY_INLINE void DrainRow(std::byte* to, const std::byte* from)
{
    CUBELAB_UNROLL
    for (int at = 0; at < SUM_ROW_BYTES; at += BYTES<WordTag>) {
        Store(to + BytesOf(OUTPUT, at / 4), Convert<OUTPUT, RELU>(Load(WordTag(), from + at)));
    }
}

template <DType OUTPUT, bool RELU>
void DrainRows(const DrainJob& shared)
{
    constexpr int64_t ROWS_AHEAD = 4;  // rows are too short for the hardware's prefetcher
    const DrainJob job = shared;       // a copy, which stores of bytes cannot alias
    const int64_t rest = job.columns % FRACTAL_ROWS;
    for (int64_t row = 0; row < job.rows; ++row) {
        const int64_t ahead = row + ROWS_AHEAD < job.rows ? ROWS_AHEAD * job.toRowStride : 0;
        const std::byte* from = job.from + row * SUM_ROW_BYTES;
        std::byte* to = job.to + row * job.toRowStride;
        for (int64_t fractal = 0; fractal < job.columns / FRACTAL_ROWS; ++fractal) {
            __builtin_prefetch(to + ahead, 1);
            DrainRow<OUTPUT, RELU>(to, from);
            from += job.fromColumnStride;
            to += job.toColumnStride;
        }
        if (rest > 0) {
            std::byte staged[SUM_ROW_BYTES] = {};
            std::memcpy(staged, from, rest * 4);
            DrainRow<OUTPUT, RELU>(staged, staged);
            std::memcpy(to, staged, BytesOf(OUTPUT, rest));
        }
    }
}

template <DType OUTPUT>
void DrainAs(const DrainJob& job)
{
    (job.relu ? DrainRows<OUTPUT, true> : DrainRows<OUTPUT, false>)(job);
}

inline void DrainValues(const DrainJob& job)
{
    switch (job.output) {
        case DType::Int32: DrainAs<DType::Int32>(job); break;
        case DType::Fp16: DrainAs<DType::Fp16>(job); break;
        case DType::Bf16: DrainAs<DType::Bf16>(job); break;
        default: DrainAs<DType::Fp32>(job); break;
    }
}

CUBELAB_SIMD_END
