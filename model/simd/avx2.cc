// AVX2. Of 16 registers, 12 hold a tile of 6 x 16, two a step of B and one a word of A.
#if defined(__x86_64__)

#define HWY_BASELINE_TARGETS HWY_AVX2
#define CUBELAB_SIMD_TARGET avx2
#define CUBELAB_SIMD_FEATURES HWY_TARGET_STR
#include "model/simd/vector/base_routines.h"

CUBELAB_SIMD_BEGIN

struct Fma : TileShape<6, 1> {
    static HWY_INLINE Words Step(Words sum, Words a, Words b)
    {
        sum = FusedMultiplyAdd<ROWS, PANELS>::Step(sum, a, b);
        asm volatile("" : "+x"(sum.raw));  // or the compiler multiplies out of order, and runs out of registers
        return sum;
    }
};

/// vpmaddubsw would take bytes, but it saturates at 16 bits. Crossing takes as many instructions as not, but more units
/// can add than multiply. It needs twice the operands, so the tile is lower.
struct PairProducts : TileShape<4, 1> {
    static constexpr bool CROSSES = true;

    static HWY_INLINE Words Step(Words sum, Words a, Words b)
    {
        // In place and in order, for the same reason.
        asm volatile("vpaddd %1, %0, %0" : "+x"(sum.raw) : "x"(_mm256_madd_epi16(a.raw, b.raw)));
        return sum;
    }
};

CUBELAB_SIMD_END

namespace cubelab::simd {

Routines Avx2Routines() { return avx2::BaseRoutines<avx2::Fma, avx2::PairProducts>(); }

}  // namespace cubelab::simd

#endif
