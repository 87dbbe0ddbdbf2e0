// The operations that make a mask from other masks, or from bits.
#include "sdk/lower/reg/recorder.h"

namespace cubelab::sdk::vector::reg {
namespace {

using isa::VectorOp;

constexpr int32_t HALF_BYTES = REGISTER_BYTES / 2;

/// Keeps the even bits.
void PackMask(const RegisterCall& call, Predicate& to, const Predicate& from, int32_t half)
{
    const int32_t reach = half * HALF_BYTES + (from.reach + 1) / 2;
    if (half == 0 && from.period != 0) {
        to.period = from.period % 2 == 0 ? from.period / 2 : from.period;
        to.reach = reach;
        return;
    }
    const StepOperand even = call.InMask(from, Every(16, 8));
    call.Copy(call.In(to, PackedBytes(1), half * HALF_BYTES), even, HALF_BYTES);
    Forget(to, reach);
}

}  // namespace

void RegisterCall::UnpackMask(Predicate& to, const Predicate& from, int32_t half) const
{
    const int32_t skipped = half * HALF_BYTES;
    const int32_t reach = 2 * std::clamp(from.reach - skipped, 0, HALF_BYTES);
    if (from.period != 0 && skipped % from.period == 0) {
        // No period reaches a second bit from beyond the register.
        to.period = std::min(2 * from.period, REGISTER_BYTES);
        to.reach = reach;
        return;
    }
    const StepOperand bits = InMask(from, PackedBytes(1), skipped);
    Copy(In(to, Every(16, 8)), bits, HALF_BYTES);
    Forget(to, reach);
}

void RegisterCall::SpreadBits(Predicate& to, const StepOperand& bits, int32_t times) const
{
    for (int32_t copy = 0; copy < times; ++copy) {
        Copy(In(to, Every(8 * times, 8), copy), bits, REGISTER_BYTES / times, copy == 0);
    }
    Forget(to);
}

void ResizeMask(const char* api, Predicate& to, const Predicate& from, AscendC::Reg::HighLowPart part, bool packs)
{
    CUBELAB_REGISTER_CALL(api);
    const auto half = static_cast<int32_t>(part);
    packs ? PackMask(call, to, from, half) : call.UnpackMask(to, from, half);
}

void Combine(const char* api, VectorOp op, Predicate& to, const Predicate& a, const Predicate& b, const Predicate& mask)
{
    CUBELAB_REGISTER_CALL(api);
    const isa::LaneStrides bits = PackedBytes(1);
    RegisterStep step = {.formula = {.op = op},
                         .to = call.In(to, bits),
                         .from = {call.InMask(a, bits), call.InMask(b, bits)},
                         .lanes = REGISTER_BYTES,
                         .clears = true};
    if (op == VectorOp::Select) {
        step.from[2] = call.InMask(mask, bits);
    } else {
        call.Govern(step, mask, bits);
    }
    call.Record(step);
    Forget(to, std::min<int32_t>(step.lanes,
                                 op == VectorOp::And ? std::min(a.reach, b.reach) : std::max(a.reach, b.reach)));
}

void MaskFromBits(Predicate& to, const Value& bits, int32_t part)
{
    CUBELAB_REGISTER_CALL("MaskGenWithRegTensor");
    const int32_t bytes = ElementBytes(bits);
    call.SpreadBits(to, call.In(*bits.source, Every(1, 1), part * BLOCK_BYTES / bytes), bytes);
}

void MaskFromVectorMask(Predicate& to, int32_t bytes)
{
    CUBELAB_REGISTER_CALL("MoveMask");
    const isa::LaneMask words = {call.Regs().vectorMask[0], bytes == 2 ? call.Regs().vectorMask[1] : 0};
    const auto lanes = static_cast<int32_t>(words[1] != 0 ? 64 + std::bit_width(words[1]) : std::bit_width(words[0]));
    if (words == isa::FirstLanes(lanes)) {
        to.period = 1;
    } else {
        for (const int32_t word : {0, 1}) {
            RegisterStep step = {Copying(8, 0), call.In(Scratch(SOURCES), PackedBytes(8), 8 * word)};
            step.formula.scalar = words[word];
            step.lanes = 1;
            step.clears = word == 0;
            call.Record(step);
        }
        call.SpreadBits(to, call.In(Scratch(SOURCES), Every(1, 1)), bytes);
    }
    to.reach = lanes * bytes;
}

}  // namespace cubelab::sdk::vector::reg
