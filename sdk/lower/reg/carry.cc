// Arithmetic on 32 bits whose results have more. They are made in 64 bits, and the high words go to a second register.
#include "sdk/lower/reg/halves.h"

namespace cubelab::sdk::vector::reg {

using isa::VectorOp;

void AddWithCarries(const char* api, const Carries& carries, const Value& to, const Value& a, const Value& b,
                    const Predicate& mask)
{
    CUBELAB_REGISTER_CALL(api);
    call.RequireType({types::INT32}, a.type);
    const auto number = [](uint64_t value) { return Value{nullptr, DType::Uint64, value}; };
    std::array inputs = {Value{a.source, DType::Uint64}, Value{b.source, DType::Uint64}, number(carries.subtracts)};
    if (carries.in != nullptr) {
        call.InMask(*carries.in, PackedBytes(1));
        inputs[2].source = carries.in;
    }
    InHalves(call, {&mask}, {to.source, DType::Uint64, 0, &carries.out}, inputs, [&](const Half& half) {
        const auto record = [&](VectorOp op, const Modes& modes, const Value& result, const Value& x, const Value& y) {
            RegisterStep step = call.Lanewise(modes, result, std::array{x, y});
            step.formula.op = op;
            // The card does it all in its addition.
            step.formula.cycles = modes.mask != nullptr ? 1 : 0;
            call.Record(step);
        };
        const Value& addend = half.from[1];
        const Value& carry = half.from[2];
        if (carries.subtracts) {
            record(VectorOp::Xor, {}, addend, addend, number(UINT32_MAX));
        }
        if (carry.source != nullptr) {
            record(VectorOp::And, {}, carry, carry, number(1));
        }
        record(VectorOp::Add, {}, addend, addend, carry);
        record(VectorOp::Add, half.modes, half.to, half.from[0], addend);
    });
    Forget(carries.out, mask.reach);
}

void MultiplyLong(const Value& low, const Value& high, const Value& a, const Value& b, const Predicate& mask)
{
    CUBELAB_REGISTER_CALL("Mull");
    call.RequireType({types::INT32}, a.type);
    InHalves(call, {&mask}, {low.source, DType::Int64, 0, high.source}, std::array{a, b}, [&](const Half& half) {
        RegisterStep step = call.Lanewise(half.modes, half.to, half.from);
        step.formula.op = VectorOp::Mul;
        call.Record(step);
    });
}

}  // namespace cubelab::sdk::vector::reg
