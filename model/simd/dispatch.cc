// Chooses an instruction set, and hands each call of simd.h to it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <stdexcept>

#include "model/simd/float_environment.h"
#include "model/simd/lookahead.h"
#include "model/simd/paths.h"
#include "model/simd/routines.h"
#include "model/simd/simd.h"

namespace cubelab::simd {
namespace {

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

void NdToNz(const NdToNzJob& job)
{
    Lookahead::OfThread().Observe({reinterpret_cast<uintptr_t>(job.from), job.rows, job.rowBytes, job.fromRowStride});
    Current().ndToNz(job);
}

void MoveFractals(const FractalJob& job) { Current().moveFractals(job); }

void Widen(const WidenJob& job)
{
    const FloatEnvironment environment;
    Current().widen(job);
}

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
