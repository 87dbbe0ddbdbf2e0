// NEON, as every 64-bit Arm has it. Of 32 registers, 24 hold a tile of 6 x 16.
#if defined(__aarch64__)

#define HWY_BASELINE_TARGETS HWY_NEON
#define CUBELAB_SIMD_TARGET neon
#define CUBELAB_SIMD_FEATURES "neon"
#include "model/simd/vector/base_routines.h"

CUBELAB_SIMD_BEGIN

/// Splitting the pairs takes registers, so the tile is lower.
struct PairProducts : TileShape<4, 1> {
    static HWY_INLINE Words Step(Words sum, Words a, Words b)
    {
        const int16x8_t left = vreinterpretq_s16_u32(a.raw);
        const int32x4_t right = vreinterpretq_s32_u32(b.raw);
        const int32x4_t first = vmlal_laneq_s16(vreinterpretq_s32_u32(sum.raw), vmovn_s32(right), left, 0);
        return Words(vreinterpretq_u32_s32(vmlal_laneq_s16(first, vshrn_n_s32(right, 16), left, 1)));
    }
};

using Fma = FusedMultiplyAdd<6, 1>;

/// Whether a block of bf16 numbers has one that is below 2^-67 and is not flushed.
inline bool HasTinyNumber(const std::byte* from)
{
    const hn::ScalableTag<uint16_t> tag;
    constexpr int EXPONENT_ONE = 1 << 8;  // once the sign is shifted out
    auto least = hn::Set(tag, UINT16_MAX);
    for (int64_t at = 0; at < BLOCK_BYTES; at += BYTES<WordTag>) {
        least = hn::Min(least, hn::Sub(hn::ShiftLeft<1>(Load(tag, from + at)), hn::Set(tag, EXPONENT_ONE)));
    }
    return vminvq_u16(least.raw) < (127 - 67 - 1) * EXPONENT_ONE;
}

/// Arm flushes a sum that is subnormal before rounding, and x86 one that is subnormal after it. They differ only when a
/// product has bits below 2^-149, which takes a factor below 2^-67. Such jobs go the portable way.
inline void MultiplyBf16AsX86(const MultiplyJob& job)
{
    bool tiny = false;
    const int64_t strided = job.plainB.depthIsContiguous ? 0 : job.plainB.count;
    for (int64_t depth = 0; depth < job.k; ++depth) {
        for (int64_t at = 0; at < BytesOf(DType::Bf16, strided); at += BLOCK_BYTES) {
            tiny |= HasTinyNumber(job.plainB.At(depth, at));
        }
    }
    for (int64_t block = 0; block < DivideUp(BytesOf(DType::Bf16, job.k), BLOCK_BYTES); ++block) {
        for (int64_t column = strided; column < RoundUp(job.n, FRACTAL_ROWS); ++column) {
            tiny |= HasTinyNumber(job.BlockOfB(column, block));
        }
        for (int64_t row = 0; row < job.m; ++row) {
            tiny |= HasTinyNumber(job.BlockOfA(row, block));
        }
    }
    (tiny ? PortableRoutines().multiplyBf16 : MultiplyBf16<Fma>)(job);
}

CUBELAB_SIMD_END

namespace cubelab::simd {

Routines NeonRoutines()
{
    Routines routines = neon::BaseRoutines<neon::Fma, neon::PairProducts>();
    routines.multiplyBf16 = neon::MultiplyBf16AsX86;
    return routines;
}

}  // namespace cubelab::simd

#endif
