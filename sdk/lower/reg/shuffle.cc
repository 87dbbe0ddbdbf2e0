#include "sdk/lower/reg/lowerings.h"

#include "sdk/lower/reg/recorder.h"

namespace cubelab::sdk::vector::reg {

using isa::VectorOp;

void Select(const char* api, const Register& to, const Register& a, const Register& b, int32_t bytes,
            const Predicate& mask)
{
    CUBELAB_REGISTER_CALL(api);
    const isa::LaneStrides lanes = PackedBytes(bytes);
    RegisterStep step = {Copying(bytes),
                         call.In(to, lanes),
                         {call.In(a, lanes), call.In(b, lanes), call.InMask(mask, Every(8 * bytes, 8))}};
    step.formula.op = VectorOp::Select;
    step.lanes = static_cast<int16_t>(REGISTER_BYTES / bytes);
    step.clears = true;
    call.Record(step);
}

void DuplicateFirst(const char* api, const Register& to, const Register& from, int32_t bytes, const Predicate& mask,
                    bool merges)
{
    CUBELAB_REGISTER_CALL(api);
    RegisterStep step = {Copying(bytes), call.In(to, PackedBytes(bytes)), {call.In(from, Every(0, 8 * bytes))}};
    step.lanes = static_cast<int16_t>(REGISTER_BYTES / bytes);
    step.clears = !merges;
    call.Govern(step, mask, PackedBytes(bytes));
    call.Record(step);
}

void Interleave(const char* api, const Pair& to, const Pair& from, int32_t bytes, bool undoes)
{
    CUBELAB_REGISTER_CALL(api);
    // A destination may be a source.
    const std::array sources = {RegisterCall::Scratch(0), RegisterCall::Scratch(1)};
    call.Copy(call.In(sources[0], PackedBytes(1)), call.In(from.first, PackedBytes(1)), REGISTER_BYTES);
    call.Copy(call.In(sources[1], PackedBytes(1)), call.In(from.second, PackedBytes(1)), REGISTER_BYTES);
    const auto half = [&](const Register& of, int32_t which) {
        return call.In(of, PackedBytes(bytes), which * REGISTER_BYTES / 2);
    };
    const auto alternate = [&](const Register& of, int32_t which) {
        return call.In(of, Every(16 * bytes, 8 * bytes), which * bytes);
    };
    for (const int32_t result : {0, 1}) {
        const Register& destination = result == 0 ? to.first : to.second;
        for (const int32_t source : {0, 1}) {
            call.Copy(undoes ? half(destination, source) : alternate(destination, source),
                      undoes ? alternate(sources[source], result) : half(sources[source], result),
                      REGISTER_BYTES / 2 / bytes, source == 0);
        }
    }
}

void Resize(const char* api, const Value& to, const Value& from, AscendC::Reg::HighLowPart part)
{
    const bool packs = Bits(to.type) < Bits(from.type);
    CUBELAB_REGISTER_CALL(api);
    const int32_t offset = static_cast<int32_t>(part) * REGISTER_BYTES / 2;
    const int32_t bits = std::min(Bits(to.type), Bits(from.type));
    const auto lanes = static_cast<int16_t>(4 * REGISTER_BYTES / bits);
    if (packs) {
        call.Copy(call.In(*to.source, Every(bits, bits), offset), call.In(*from.source, Every(2 * bits, bits)), lanes);
    } else {
        call.Record({.formula = {.to = to.type, .from = {from.type}, .conversion = {.wrapsIntegers = true}},
                     .to = call.In(*to.source, Every(2 * bits, 2 * bits)),
                     .from = {call.In(*from.source, Every(bits, bits), offset)},
                     .lanes = lanes,
                     .clears = true});
    }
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

void GiveRegister(const char* api, const Predicate& mask)
{
    CUBELAB_REGISTER_CALL(api);
    call.InMask(mask, PackedBytes(1));
}

}  // namespace cubelab::sdk::vector::reg
