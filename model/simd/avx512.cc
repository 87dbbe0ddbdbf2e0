// AVX-512 without its dot products. A tile of 4 x 64 has 16 sums, enough for two units with a latency of up to 8, needs
// 8 loads for 16 products, and divides the fractals evenly.
#if defined(__x86_64__)

#define HWY_BASELINE_TARGETS HWY_AVX3
#define CUBELAB_SIMD_TARGET avx512
#define CUBELAB_SIMD_FEATURES HWY_TARGET_STR
#include "model/simd/vector/base_routines.h"

CUBELAB_SIMD_BEGIN

struct PairProducts : TileShape<4, 4> {
    static HWY_INLINE Words Step(Words sum, Words a, Words b)
    {
        return hn::Add(sum, Words{_mm512_madd_epi16(a.raw, b.raw)});
    }
};

CUBELAB_SIMD_END

namespace cubelab::simd {

Routines Avx512Routines() { return avx512::BaseRoutines<avx512::FusedMultiplyAdd<4, 4>, avx512::PairProducts>(); }

}  // namespace cubelab::simd

#endif
