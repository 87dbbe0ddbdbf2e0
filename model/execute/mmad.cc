// The floats of 8 and 4 bits, times their scales, are exact in bf16 down to 2^-126. They are multiplied as that.
// A sparse B is first made dense.
#include "model/execute/mmad.h"

#include <vector>

#include "model/execute/element.h"
#include "model/numeric/small_float.h"
#include "model/simd/simd.h"
#include "model/simd/vectorized.h"

namespace cubelab {
namespace {

void MultiplyWidened(const isa::Mmad& mmad, const MemoryView& memory, simd::MultiplyJob job)
{
    simd::WidenJob a = {mmad.a.type, nullptr, job.a, job.m, job.k, job.aRowStride, job.aDepthStride};
    simd::WidenJob b = {mmad.b.type, nullptr,       job.b,           RoundUp(job.n, FRACTAL_ROWS),
                        job.k,       FRACTAL_BYTES, job.bDepthStride};
    if (mmad.scaled) {
        a.scales = memory.At(isa::ScalesOf(mmad.a));
        b.scales = memory.At(isa::ScalesOf(mmad.b));
        a.scaleRowStride = b.scaleRowStride = mmad.ScaleRowStride();
        a.scaleDepthStride = mmad.gemv ? 2 : BLOCK_BYTES;
    }
    thread_local std::vector<Fractal> widened;
    widened.resize(std::max<size_t>(widened.size(), (a.ToBytes() + b.ToBytes()) / FRACTAL_BYTES));
    job.a = a.to = reinterpret_cast<std::byte*>(widened.data());
    job.b = b.to = a.to + a.ToBytes();
    simd::Widen(a);
    simd::Widen(b);
    job.input = DType::Bf16;
    job.aRowStride = FRACTAL_BYTES;
    job.aDepthStride = a.ToDepthStride();
    job.bDepthStride = b.ToDepthStride();
    simd::Multiply(job);
}

/// A group of four depths of a sparse B. The first of its two values is at the depth that its index gives, and the
/// second one deeper than its index, except that the indices 2 and 0 both mean depth 2 (documented). Their sum may
/// not fit a byte, so a second value that meets the first is left to the `rest`.
CUBELAB_INLINE inline uint32_t ExpandGroup(uint32_t values, uint32_t indices, bool rest)
{
    const uint32_t first = indices & 3;
    const uint32_t second = indices == 2 ? 2 : ((indices >> 2) + 1) & 3;
    const uint32_t placed = (first == second) == rest ? values >> 8 << 8 * second : 0;
    return rest ? placed : placed | (values & 0xff) << 8 * first;
}

/// Makes two dense fractals of each of B's. Returns whether that leaves out any value.
template <bool REST>
bool Expand(const isa::Mmad& mmad, const MemoryView& memory, std::byte* dense)
{
    constexpr int64_t GROUPS = FRACTAL_BYTES / 2;
    constexpr int64_t INDEX_BYTES = FRACTAL_BYTES / isa::BYTES_PER_INDEX_BYTE;
    const int64_t columns = mmad.ColumnFractals();
    uint32_t left = 0;
    for (int64_t fractal = 0; fractal < mmad.BDepthFractals() * columns; ++fractal) {
        const std::byte* values = memory.At(mmad.b) + fractal * FRACTAL_BYTES;
        const std::byte* index = memory.At(isa::IndexOf(mmad.b)) + fractal * INDEX_BYTES;
        std::array<uint32_t, GROUPS> rows;
        left |= simd::Vectorized([&rows, values, index]() CUBELAB_INLINE {
            uint32_t met = 0;
            for (int64_t at = 0; at < INDEX_BYTES; ++at) {
                const auto pairs = LoadElement<uint32_t>(values + at * sizeof(uint32_t));
                const uint32_t indices = LoadElement<uint8_t>(index + at);
                rows[2 * at] = ExpandGroup(pairs & 0xffff, indices & 0xf, REST);
                rows[2 * at + 1] = ExpandGroup(pairs >> 16, indices >> 4, REST);
                met |= ExpandGroup(pairs & 0xffff, indices & 0xf, true) | ExpandGroup(pairs >> 16, indices >> 4, true);
            }
            return met;
        });
        simd::NdToNz({dense + fractal / columns * 2 * mmad.BDepthStride() + fractal % columns * FRACTAL_BYTES,
                      reinterpret_cast<const std::byte*>(rows.data()), FRACTAL_ROWS, 2 * BLOCK_BYTES, 2 * BLOCK_BYTES,
                      BLOCK_BYTES, mmad.BDepthStride()});
    }
    return left != 0;
}

void MultiplySparse(const isa::Mmad& mmad, const MemoryView& memory, simd::MultiplyJob job)
{
    thread_local std::vector<Fractal> expanded;
    expanded.resize(std::max<size_t>(expanded.size(), 2 * mmad.BDepthFractals() * mmad.ColumnFractals()));
    auto* dense = reinterpret_cast<std::byte*>(expanded.data());
    job.b = dense;
    const bool hasRest = Expand<false>(mmad, memory, dense);
    simd::Multiply(job);
    if (hasRest) {
        Expand<true>(mmad, memory, dense);
        job.start = simd::Accumulator::Keep;
        simd::Multiply(job);
    }
}

}  // namespace

simd::MultiplyJob JobOf(const isa::Mmad& mmad, const MemoryView& memory)
{
    using Start = isa::Mmad::Start;
    const bool hasBias = mmad.start == Start::Bias;
    return {
        .input = mmad.a.type,
        .a = memory.At(mmad.a),
        .b = memory.At(mmad.b),
        .c = memory.At(mmad.c),
        .m = mmad.m,
        .n = mmad.n,
        .k = mmad.k,
        .aRowStride = mmad.aRowStride,
        .aDepthStride = mmad.aDepthStride,
        .bDepthStride = mmad.BDepthStride(),
        .cColumnStride = mmad.CColumnStride(),
        .start = hasBias                     ? simd::Accumulator::Bias
                 : mmad.start == Start::Keep ? simd::Accumulator::Keep
                                             : simd::Accumulator::Zero,
        .bias = hasBias ? memory.At(mmad.bias) : nullptr,
        .rounding = {mmad.mantissaBits, mmad.tiesToEven},
    };
}

void Execute(const isa::Mmad& mmad, const MemoryView& memory)
{
    const simd::MultiplyJob job = JobOf(mmad, memory);
    if (IsSmallFloat(job.input)) {
        MultiplyWidened(mmad, memory, job);
    } else if (mmad.sparse) {
        MultiplySparse(mmad, memory, job);
    } else {
        simd::Multiply(job);
    }
}

}  // namespace cubelab
