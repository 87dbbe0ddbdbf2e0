// AVX-512's dot products of bytes (VNNI) and of bf16 pairs, in the tiles of avx512.cc. Some hosts have only the first;
// the compiler makes no bf16 instruction by itself, so one file serves both.
#if defined(__x86_64__)

#define HWY_BASELINE_TARGETS HWY_AVX3
#define CUBELAB_SIMD_TARGET avx512_dot
#define CUBELAB_SIMD_FEATURES HWY_TARGET_STR ",avx512vnni,avx512bf16"
#include "model/simd/vector/formats.h"
#include "model/simd/vector/multiply.h"

CUBELAB_SIMD_BEGIN

/// vpdpbusd multiplies unsigned bytes by signed ones.
struct ByteDot : TileShape<4, 4, 0x80808080> {
    static HWY_INLINE Words Step(Words sum, Words a, Words b) { return {_mm512_dpbusd_epi32(sum.raw, a.raw, b.raw)}; }
};

struct Bf16Dot : TileShape<4, 4> {
    static HWY_INLINE Words Step(Words sum, Words a, Words b)
    {
        return {_mm512_castps_si512(_mm512_dpbf16_ps(_mm512_castsi512_ps(sum.raw), reinterpret_cast<__m512bh>(a.raw),
                                                     reinterpret_cast<__m512bh>(b.raw)))};
    }
};

CUBELAB_SIMD_END

namespace cubelab::simd {

Routines WithAvx512Vnni(Routines base)
{
    base.multiplyInt8 = avx512_dot::Multiply<avx512_dot::ByteDot, avx512_dot::Unchanged<DType::Int8>>;
    base.multiplyInt4 = avx512_dot::Multiply<avx512_dot::ByteDot, avx512_dot::SignExtended<DType::Int4, int8_t>>;
    return base;
}

Routines WithAvx512Bf16(Routines base)
{
    base.multiplyBf16 = avx512_dot::Multiply<avx512_dot::Bf16Dot, avx512_dot::Unchanged<DType::Bf16>>;
    return base;
}

}  // namespace cubelab::simd

#endif
