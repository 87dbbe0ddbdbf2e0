// The floats of 8 and 4 bits, times their scales, are exact in bf16 down to 2^-126. They are multiplied as that.
#include "model/execute/mmad.h"

#include <vector>

#include "model/numeric/small_float.h"
#include "model/simd/simd.h"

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
    } else {
        simd::Multiply(job);
    }
}

}  // namespace cubelab
