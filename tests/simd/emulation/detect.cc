// Stands in for model/simd/detect.cc, and offers the AVX-512 paths as they are built here.
#include "model/simd/routines.h"

namespace cubelab::simd {

std::vector<Path> DetectPaths()
{
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
        return {{"portable-for-lack-of-avx2", PortableRoutines()}};
    }
    return {{"emulated-avx512", Avx512Routines()},
            {"emulated-avx512-bf16", WithAvx512Bf16(WithAvx512Vnni(Avx512Routines()))}};
}

}  // namespace cubelab::simd
