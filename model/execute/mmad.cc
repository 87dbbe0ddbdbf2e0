#include "model/execute/execute.h"
#include "model/simd/simd.h"

namespace cubelab {

void Execute(const isa::Mmad& mmad, const MemoryView& memory)
{
    using Start = isa::Mmad::Start;
    const bool hasBias = mmad.start == Start::Bias;
    simd::Multiply({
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
    });
}

}  // namespace cubelab
