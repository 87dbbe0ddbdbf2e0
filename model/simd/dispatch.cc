// Chooses an instruction set, and hands each call of simd.h to it.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>
#include <sys/auxv.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <stdexcept>

#include "model/simd/float_environment.h"
#include "model/simd/paths.h"
#include "model/simd/routines.h"
#include "model/simd/simd.h"

namespace cubelab::simd {
namespace {

struct Path {
    std::string_view name;
    Routines routines;
};

std::vector<Path> DetectPaths()
{
    std::vector<Path> paths = {{"portable", PortableRoutines()}};
#if defined(__x86_64__)
    // Highway also asks whether the operating system saves the registers.
    const int64_t targets = hwy::SupportedTargets();
    if ((targets & HWY_AVX2) != 0) {
        paths.push_back({"avx2", Avx2Routines()});
    }
    if ((targets & HWY_AVX3) != 0) {
        paths.push_back({"avx512", Avx512Routines()});
        __builtin_cpu_init();
        if (__builtin_cpu_supports("avx512vnni")) {
            paths.push_back({"avx512-vnni", WithAvx512Vnni(paths.back().routines)});
            if (__builtin_cpu_supports("avx512bf16")) {
                paths.push_back({"avx512-bf16", WithAvx512Bf16(paths.back().routines)});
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

const std::vector<Path>& HostPaths()
{
    // Never destroyed: a program may launch a kernel from the destructor of a global.
    static const auto* paths = new std::vector<Path>(DetectPaths());
    return *paths;
}

const Path* FindPath(std::string_view name)
{
    const auto found = std::ranges::find(HostPaths(), name, &Path::name);
    return found == HostPaths().end() ? nullptr : &*found;
}

const Path* InitialPath()
{
    const Path* fastest = &HostPaths().back();
    const char* name = std::getenv("CUBELAB_SIMD");
    if (name == nullptr || *name == '\0') {
        return fastest;
    }
    if (const Path* path = FindPath(name)) {
        return path;
    }
    fmt::print(stderr, "cubelab: warning: CUBELAB_SIMD={} is not a path of this host ({}); using {}\n", name,
               fmt::join(Paths(), ", "), fastest->name);
    return fastest;
}

std::atomic<const Path*>& Selected()
{
    static std::atomic<const Path*> selected = InitialPath();
    return selected;
}

const Routines& Current() { return Selected().load(std::memory_order_relaxed)->routines; }

MultiplyRoutine RoutineFor(DType input)
{
    switch (input) {
        case DType::Fp32: return Current().multiplyFp32;
        case DType::Fp16: return Current().multiplyFp16;
        case DType::Bf16: return Current().multiplyBf16;
        case DType::Int8: return Current().multiplyInt8;
        case DType::Int4: return Current().multiplyInt4;
        default: throw std::invalid_argument(fmt::format("simd::Multiply has no routine for {}", Name(input)));
    }
}

}  // namespace

std::vector<std::string_view> Paths()
{
    std::vector<std::string_view> names(HostPaths().size());
    std::ranges::transform(HostPaths(), names.begin(), &Path::name);
    return names;
}

std::string_view CurrentPath() { return Selected().load()->name; }

bool SelectPath(std::string_view name)
{
    const Path* path = FindPath(name);
    if (path != nullptr) {
        Selected().store(path);
    }
    return path != nullptr;
}

void NdToNz(const NdToNzJob& job) { Current().ndToNz(job); }

void MoveFractals(const FractalJob& job) { Current().moveFractals(job); }

void Multiply(const MultiplyJob& job)
{
    const FloatEnvironment environment;
    if (job.m > 0 && job.n > 0) {
        RoutineFor(job.input)(job);
    }
}

void Drain(const DrainJob& job)
{
    const FloatEnvironment environment;
    Current().drain(job);
}

}  // namespace cubelab::simd
