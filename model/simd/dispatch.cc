// Chooses an instruction set, and hands each call of simd.h to it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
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

using SumRow = std::array<int32_t, FRACTAL_ROWS>;

SumRow StartRow(const MultiplyJob& job, int64_t panel, int64_t row)
{
    SumRow values;
    std::memcpy(values.data(),
                job.start == Accumulator::Keep ? job.c + panel * job.cColumnStride + row * SUM_ROW_BYTES
                                               : job.bias + panel * SUM_ROW_BYTES,
                sizeof values);
    return values;
}

/// The products apart, and then a saturating addition.
void MultiplySaturating(const MultiplyJob& job)
{
    std::vector<SumRow> products(DivideUp(job.n, FRACTAL_ROWS) * job.m);
    MultiplyJob apart = job;
    apart.start = Accumulator::Zero;
    apart.c = reinterpret_cast<std::byte*>(products.data());
    apart.cColumnStride = job.m * SUM_ROW_BYTES;
    RoutineFor(job.input)(apart);
    for (int64_t at = 0; at < std::ssize(products); ++at) {
        SumRow sums = StartRow(job, at / job.m, at % job.m);
        std::ranges::transform(sums, products[at], sums.begin(), [](int64_t start, int64_t product) {
            return static_cast<int32_t>(std::clamp<int64_t>(start + product, INT32_MIN, INT32_MAX));
        });
        std::memcpy(job.c + at / job.m * job.cColumnStride + at % job.m * SUM_ROW_BYTES, sums.data(), sizeof sums);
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
Width CurrentWidth() { return Selected().load()->width; }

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
    const int64_t rows = job.start == Accumulator::Keep ? job.m : 1;
    std::array<uint32_t, FRACTAL_ROWS> signs = {};
    for (int64_t panel = 0; panel < DivideUp(job.n, FRACTAL_ROWS); ++panel) {
        for (int64_t row = 0; row < rows; ++row) {
            const SumRow starts = StartRow(job, panel, row);
            for (int column = 0; column < FRACTAL_ROWS; ++column) {
                signs[column] |= static_cast<uint32_t>(starts[column]) + (1U << 30);
            }
        }
    }
    return std::ranges::any_of(signs, [](uint32_t bits) { return bits >> 31 != 0; });
}

void Drain(const DrainJob& job)
{
    const FloatEnvironment environment;
    Current().drain(job);
}

}  // namespace cubelab::simd
