// NEON's dot product of bytes. Its bf16 counterpart, BFDOT, rounds to odd, and so cannot give the bits of other hosts.
#if defined(__aarch64__)

#define HWY_BASELINE_TARGETS HWY_NEON
#define CUBELAB_SIMD_TARGET neon_dot
#define CUBELAB_SIMD_FEATURES "dotprod"
#include "model/simd/vector/formats.h"
#include "model/simd/vector/multiply.h"

CUBELAB_SIMD_BEGIN

struct ByteDot : TileShape<6, 1> {
    static HWY_INLINE Words Step(Words sum, Words a, Words b)
    {
        return Words(vreinterpretq_u32_s32(
            vdotq_s32(vreinterpretq_s32_u32(sum.raw), vreinterpretq_s8_u32(b.raw), vreinterpretq_s8_u32(a.raw))));
    }
};

CUBELAB_SIMD_END

namespace cubelab::simd {

Routines WithNeonDot(Routines base)
{
    base.multiplyInt8 = neon_dot::Multiply<neon_dot::ByteDot, neon_dot::Unchanged<DType::Int8>>;
    base.multiplyInt4 = neon_dot::Multiply<neon_dot::ByteDot, neon_dot::SignExtended<DType::Int4, int8_t>>;
    return base;
}

}  // namespace cubelab::simd

#endif
