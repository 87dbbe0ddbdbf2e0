// AVX2. Of 16 registers, 12 hold a tile of 6 x 16, two a step of B and one a word of A.
#if defined(__x86_64__)

#define HWY_BASELINE_TARGETS HWY_AVX2
#define CUBELAB_SIMD_TARGET avx2
#define CUBELAB_SIMD_FEATURES HWY_TARGET_STR
#include "model/simd/vector/base_routines.h"

CUBELAB_SIMD_BEGIN

/// Keeps the steps in their order. The compiler would load and multiply ahead, and run out of registers.
HWY_INLINE Words InOrder(Words sum)
{
    asm volatile("" : "+x"(sum.raw));
    return sum;
}

struct Fma : TileShape<6, 1> {
    static HWY_INLINE Words Step(Words sum, Words a, Words b)
    {
        return InOrder(FusedMultiplyAdd<6, 1>::Step(sum, a, b));
    }
};

/// vpmaddubsw would take bytes, but it saturates at 16 bits.
struct PairProducts : TileShape<6, 1> {
    static HWY_INLINE Words Step(Words sum, Words a, Words b)
    {
        return InOrder({_mm256_add_epi32(sum.raw, _mm256_madd_epi16(a.raw, b.raw))});
    }
};

CUBELAB_SIMD_END

namespace cubelab::simd {

Routines Avx2Routines() { return avx2::BaseRoutines<avx2::Fma, avx2::PairProducts>(); }

}  // namespace cubelab::simd

#endif
