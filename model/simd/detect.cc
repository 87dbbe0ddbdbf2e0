// Which instruction sets the host has.
#include <hwy/targets.h>
#include <sys/auxv.h>

#include "model/simd/routines.h"

namespace cubelab::simd {

std::vector<Path> DetectPaths()
{
    std::vector<Path> paths = {{"portable", PortableRoutines()}};
#if defined(__x86_64__)
    // Highway also asks whether the operating system saves the registers.
    const int64_t targets = hwy::SupportedTargets();
    if ((targets & HWY_AVX2) != 0) {
        paths.push_back({"avx2", Avx2Routines(), Width::Avx2});
    }
    if ((targets & HWY_AVX3) != 0) {
        paths.push_back({"avx512", Avx512Routines(), Width::Avx512});
        __builtin_cpu_init();
        if (__builtin_cpu_supports("avx512vnni")) {
            paths.push_back({"avx512-vnni", WithAvx512Vnni(paths.back().routines), Width::Avx512});
            if (__builtin_cpu_supports("avx512bf16")) {
                paths.push_back({"avx512-bf16", WithAvx512Bf16(paths.back().routines), Width::Avx512Dot});
            }
        }
    }
#elif defined(__aarch64__)
    paths.push_back({"neon", NeonRoutines()});
    if ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0) {
        paths.push_back({"neon-dot", WithNeonDot(paths.back().routines)});
    }
#endif
    return paths;
}

}  // namespace cubelab::simd
