// Chooses an instruction set, and hands each call of simd.h to it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "model/simd/float_environment.h"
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

int32_t StartValue(const MultiplyJob& job, int64_t panel, int64_t index)
{
    int32_t value = 0;
    std::memcpy(&value,
                job.start == Accumulator::Keep ? job.c + panel * job.cColumnStride + index * 4
                                               : job.bias + panel * SUM_ROW_BYTES + index % FRACTAL_ROWS * 4,
                sizeof value);
    return value;
}

/// The products apart, and then a saturating addition.
void MultiplySaturating(const MultiplyJob& job)
{
    const int64_t panelSums = job.m * FRACTAL_ROWS;
    std::vector<int32_t> products(DivideUp(job.n, FRACTAL_ROWS) * panelSums);
    MultiplyJob apart = job;
    apart.start = Accumulator::Zero;
    apart.c = reinterpret_cast<std::byte*>(products.data());
    apart.cColumnStride = job.m * SUM_ROW_BYTES;
    RoutineFor(job.input)(apart);
    for (int64_t at = 0; at < std::ssize(products); ++at) {
        const int64_t exact = int64_t{StartValue(job, at / panelSums, at % panelSums)} + products[at];
        const auto sum = static_cast<int32_t>(std::clamp<int64_t>(exact, INT32_MIN, INT32_MAX));
        std::memcpy(job.c + at / panelSums * job.cColumnStride + at % panelSums * 4, &sum, sizeof sum);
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

void Widen(const WidenJob& job)
{
    const FloatEnvironment environment;
    Current().widen(job);
}

void Multiply(const MultiplyJob& job)
{
    const FloatEnvironment environment;
    if (job.m > 0 && job.n > 0) {
        (MaySaturate(job) ? MultiplySaturating : RoutineFor(job.input))(job);
    }
}

bool MaySaturate(const MultiplyJob& job)
{
    if (IsFloat(job.input) || job.start == Accumulator::Zero) {
        return false;
    }
    // Sums of products stay below 2^30.
    const int64_t count = (job.start == Accumulator::Keep ? job.m : 1) * FRACTAL_ROWS;
    uint32_t signs = 0;
    for (int64_t panel = 0; panel < DivideUp(job.n, FRACTAL_ROWS); ++panel) {
        for (int64_t index = 0; index < count; ++index) {
            signs |= static_cast<uint32_t>(StartValue(job, panel, index)) + (1U << 30);
        }
    }
    return signs >> 31 != 0;
}

void Drain(const DrainJob& job)
{
    const FloatEnvironment environment;
    Current().drain(job);
}

}  // namespace cubelab::simd
