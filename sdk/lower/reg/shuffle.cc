#include "sdk/lower/reg/lowerings.h"

#include "sdk/lower/reg/halves.h"

namespace cubelab::sdk::vector::reg {
namespace {

using RegisterPair = std::array<const Register*, 2>;

void InterleaveRegisters(const RegisterCall& call, const RegisterPair& to, const RegisterPair& from, int32_t bytes,
                         bool undoes)
{
    call.Expect(to[0] != to[1], rules::RESULTS_DIFFER);
    // A destination may be a source.
    const std::array sources = {Scratch(SOURCES), Scratch(SOURCES + 1)};
    call.Copy(call.In(sources[0], PackedBytes(1)), call.In(*from[0], PackedBytes(1)), REGISTER_BYTES);
    call.Copy(call.In(sources[1], PackedBytes(1)), call.In(*from[1], PackedBytes(1)), REGISTER_BYTES);
    const auto half = [&](const Register& of, int32_t which) {
        return call.In(of, PackedBytes(bytes), which * REGISTER_BYTES / 2);
    };
    const auto alternate = [&](const Register& of, int32_t which) {
        return call.In(of, Every(16 * bytes, 8 * bytes), which * bytes);
    };
    for (const int32_t result : {0, 1}) {
        for (const int32_t source : {0, 1}) {
            call.Copy(undoes ? half(*to[result], source) : alternate(*to[result], source),
                      undoes ? alternate(sources[source], result) : half(sources[source], result),
                      REGISTER_BYTES / 2 / bytes, source == 0);
        }
    }
}

}  // namespace

void Select(const Value& to, const Value& a, const Value& b, const Predicate& mask)
{
    CUBELAB_REGISTER_CALL("Select");
    const int32_t bytes = WordBytes(to);
    const isa::LaneStrides lanes = PackedBytes(bytes);
    for (int32_t word = 0; word < Words(to); ++word) {
        RegisterStep step = {
            Copying(bytes),
            call.In(Word(to, word), lanes),
            {call.In(Word(a, word), lanes), call.In(Word(b, word), lanes), call.InMask(mask, Every(8 * bytes, 8))}};
        step.formula.op = isa::VectorOp::Select;
        step.lanes = static_cast<int16_t>(REGISTER_BYTES / bytes);
        step.clears = true;
        call.Record(step);
    }
}

void DuplicateLane(const Modes& modes, const Value& to, const Value& from, AscendC::Reg::HighLowPart end)
{
    CUBELAB_REGISTER_CALL("Duplicate");
    const int32_t bytes = WordBytes(to);
    const int32_t offset = end == AscendC::Reg::HighLowPart::LOWEST ? 0 : REGISTER_BYTES - bytes;
    for (int32_t word = 0; word < Words(to); ++word) {
        RegisterStep step = {Copying(bytes),
                             call.In(Word(to, word), PackedBytes(bytes)),
                             {call.In(Word(from, word), Every(0, 8 * bytes), offset)}};
        step.lanes = static_cast<int16_t>(REGISTER_BYTES / bytes);
        step.clears = !modes.merges;
        call.Govern(step, *modes.mask, PackedBytes(bytes));
        call.Record(step);
    }
}

void Interleave(const char* api, const Pair& to, const Pair& from, bool undoes)
{
    CUBELAB_REGISTER_CALL(api);
    call.Expect(WordBytes(to.first) < 8, rules::INTERLEAVES_TWO_REGISTERS);
    for (int32_t word = 0; word < Words(to.first); ++word) {
        InterleaveRegisters(call, {&Word(to.first, word), &Word(to.second, word)},
                            {&Word(from.first, word), &Word(from.second, word)}, WordBytes(to.first), undoes);
    }
}

void InterleaveMasks(const char* api, Predicate& to0, Predicate& to1, const Predicate& from0, const Predicate& from1,
                     int32_t bytes, bool undoes)
{
    CUBELAB_REGISTER_CALL(api);
    call.InMask(from0, PackedBytes(1));
    call.InMask(from1, PackedBytes(1));
    InterleaveRegisters(call, {&to0, &to1}, {&from0, &from1}, bytes, undoes);
    Forget(to0);
    Forget(to1);
}

void Resize(const char* api, const Value& to, const Value& from, AscendC::Reg::HighLowPart part)
{
    CUBELAB_REGISTER_CALL(api);
    const int32_t offset = static_cast<int32_t>(part) * REGISTER_BYTES / 2;
    const int32_t bits = std::min(Bits(to.type), Bits(from.type));
    const auto lanes = static_cast<int16_t>(4 * REGISTER_BYTES / bits);
    const isa::Formula widening = {.to = to.type, .from = {from.type}, .conversion = {.wrapsIntegers = true}};
    // Two registers have as many elements as the one, so there is no half to choose.
    if (from.high != nullptr) {
        call.Copy(call.In(*to.source, PackedBytes(1)), call.In(*from.source, PackedBytes(1)), REGISTER_BYTES);
    } else if (to.high != nullptr) {
        InHalves(call, {}, to, {&from, 1}, [&](const Half& half) {
            RegisterStep step = call.Lanewise({}, half.to, half.from);
            step.formula = widening;
            call.Record(step);
        });
    } else if (Bits(to.type) < Bits(from.type)) {
        call.Copy(call.In(*to.source, Every(bits, bits), offset), call.In(*from.source, Every(2 * bits, bits)), lanes);
    } else {
        call.Record({.formula = widening,
                     .to = call.In(*to.source, Every(2 * bits, 2 * bits)),
                     .from = {call.In(*from.source, Every(bits, bits), offset)},
                     .lanes = lanes,
                     .clears = true});
    }
}

}  // namespace cubelab::sdk::vector::reg
