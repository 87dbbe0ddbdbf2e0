#include "sdk/lower/reg/lowerings.h"

#include "sdk/lower/reg/halves.h"

namespace cubelab::sdk::vector::reg {
namespace {

using AscendC::Reg::SatMode;
using isa::VectorOp;

/// A lane is as wide as the wider type. A narrower element has one place in it, and 4-bit ones go in pairs.
struct LaneShape {
    int32_t bits;
    int32_t place;

    isa::LaneStrides Strides(DType type) const
    {
        return Bits(type) == 4 ? isa::LaneStrides{4, bits / 4, 2, 4} : Every(bits, Bits(type));
    }
    int32_t Offset(DType type) const { return Bits(type) == bits ? 0 : place * static_cast<int32_t>(BytesOf(type, 1)); }
};

void RecordRow(const RegisterCall& call, const isa::VectorCallFacts& facts, const Half& operands)
{
    const auto& [half, modes, to, from] = operands;
    const VectorOp op = facts.op;
    std::array<Value, 3> values = {to};
    std::ranges::copy(from, values.begin() + 1);
    for (Value& value : values) {
        value.type = facts.Has(types::ON_BITS) ? UnsignedLike(value.type) : value.type;
    }
    RegisterStep step = call.Lanewise(modes, values[0], std::span(values).subspan(1, from.size()));
    call.Specify(step.formula, facts, values[1].type, values[0].type);
    // These widen half first (documented).
    step.formula.flushes &= (op != VectorOp::Log2 && op != VectorOp::Log10) || to.type == DType::Fp32;
    if (facts.Has(types::ADDS_TO_DST)) {
        step.from[2] = step.to;
    } else if (facts.Has(types::SCALES_DST)) {
        step.from[2] = std::exchange(step.from[1], step.to);
    } else if (op == VectorOp::AddLaneNumber) {
        step.formula.from[1] = DType::Int32;
        step.formula.scalar += half * HALF_LANES;
    }
    call.Record(step);
}

/// Calls `record` with operands of one register each: these, or their halves.
template <class Record>
void InOneRegister(const RegisterCall& call, const Modes& modes, const Value& to, std::span<const Value> from,
                   Record record, bool readsDestination = false)
{
    if (to.high != nullptr || from[0].high != nullptr) {
        InHalves(call, modes, to, from, record, readsDestination);
    } else {
        record(Half{0, modes, to, from});
    }
}

void Record(const RegisterCall& call, const isa::VectorCallFacts& facts, const Modes& modes, const Value& to,
            std::initializer_list<Value> from)
{
    call.RequireType({facts.onRegisters}, from.begin()->type);
    InOneRegister(
        call, modes, to, from, [&](const Half& half) { RecordRow(call, facts, half); },
        facts.Has(types::ADDS_TO_DST) || facts.Has(types::SCALES_DST));
}

/// Makes one result of those of the two halves, in the first of them. An extreme is followed by its index.
void ReduceHalves(const RegisterCall& call, isa::ReduceOp op, DType type)
{
    const auto record = [&](VectorOp how, const StepOperand& to, const std::array<StepOperand, 3>& from,
                            int16_t lanes) {
        call.Record({.formula = {HALF_LANES, how, type, {type, type, type}}, .to = to, .from = from, .lanes = lanes});
    };
    const auto in = [&](int32_t number, int32_t strideBits) { return call.In(Scratch(number), Every(strideBits, 64)); };
    const StepOperand first = in(RESULTS, 64);
    const StepOperand second = in(RESULTS + 1, 64);
    if (op == isa::ReduceOp::Sum) {
        record(VectorOp::Add, first, {first, second}, 1);
    } else {
        const StepOperand secondWins = in(SOURCES, 64);
        record(VectorOp::Add, Later(second, 8), {Later(second, 8)}, 1);
        record(op == isa::ReduceOp::Max ? VectorOp::Greater : VectorOp::Less, secondWins,
               {in(RESULTS + 1, 0), in(RESULTS, 0)}, 2);
        record(VectorOp::Select, first, {second, first, secondWins}, 2);
    }
    call.Clear(Scratch(RESULTS + 1));
}

}  // namespace

RegisterStep RegisterCall::Lanewise(const Modes& modes, const Value& to, std::span<const Value> from) const
{
    const DType input = from[0].type;
    const LaneShape shape = {std::max(Bits(to.type), Bits(input)), std::max(static_cast<int32_t>(modes.layout), 0)};
    const DType narrow = Bits(to.type) < Bits(input) ? to.type : input;
    if (Bits(narrow) > 4 && 8 * shape.Offset(narrow) >= shape.bits) {
        Fail(FindingKind::Unsupported, fmt::format("has layout {}, but only {} of {} fit a lane", shape.place,
                                                   shape.bits / Bits(narrow), Name(narrow)));
    }
    const auto place = [&](const Value& value) {
        return In(*value.source, shape.Strides(value.type), shape.Offset(value.type));
    };
    RegisterStep step = {.formula = {.to = to.type, .from = {input, input, input}, .conversion = ArithmeticTo(to.type)},
                         .to = place(to),
                         .lanes = static_cast<int16_t>(8 * REGISTER_BYTES / shape.bits),
                         .clears = !modes.merges};
    for (size_t index = 0; index < from.size(); ++index) {
        step.formula.from[index] = from[index].type;
        if (from[index].source != nullptr) {
            step.from[index] = place(from[index]);
        } else {
            step.formula.scalar = from[index].scalar;
        }
    }
    if (modes.mask != nullptr) {
        // A lane's bit is at its source element (documented).
        Govern(step, *modes.mask, shape.Strides(narrow), shape.Offset(input));
    }
    return step;
}

void Map(const Arithmetic& arithmetic, const Modes& modes, const Value& to, std::initializer_list<Value> from)
{
    const isa::VectorCallFacts facts = FactsOf(arithmetic);
    CUBELAB_REGISTER_CALL(facts.name);
    for (const Value& value : from) {
        call.Expect(value.source != to.source || Bits(value.type) == Bits(to.type), rules::OTHER_WIDTH_OTHER_REGISTER);
        // The front has cut the amount to 64, so only a negative one has a larger pattern.
        const bool shifts = facts.op == VectorOp::ShiftLeft || facts.op == VectorOp::ShiftRight;
        call.Expect(!shifts || value.source != nullptr || (value.scalar & 0xff) <= 64, rules::SHIFT_IS_NOT_NEGATIVE);
    }
    Record(call, facts, modes, to, from);
}

void Move(const char* api, const Modes& modes, const Value& to, const Value& from)
{
    CUBELAB_REGISTER_CALL(api);
    Record(call, {api, VectorOp::Move, {}, MOVED.wide, types::ON_BITS}, modes, to, {from});
}

void NumberLanes(const Value& to, const Value& least, const Value* minusLastLane)
{
    CUBELAB_REGISTER_CALL("Arange");
    constexpr isa::VectorCallFacts ADD_LANE_NUMBER = {"Arange", VectorOp::AddLaneNumber, {}, types::SIGNED};
    if (minusLastLane == nullptr) {
        return Record(call, ADD_LANE_NUMBER, {}, to, {least});
    }
    // The first step is exact, so a float is rounded once.
    Record(call, ADD_LANE_NUMBER, {}, to, {*minusLastLane});
    Record(call, FactsOf(isa::VectorRow::Sub), {}, to, {least, to});
}

void Cast(const char* api, const Predicate& mask, const Value& to, const Value& from,
          const AscendC::Reg::CastTrait& trait)
{
    CUBELAB_REGISTER_CALL(api);
    if (from.type == DType::Int32 && to.type == DType::Fp16) {
        call.Fail(FindingKind::Unsupported, "goes from int32_t to half, which no register cast does",
                  "cast to float first");
    }
    const std::optional<isa::Conversion> known = call.ConversionOf(from.type, to.type, trait.roundMode);
    if (!known) {
        return;
    }
    isa::Conversion conversion = *known;
    const bool isOwn = !call.Regs().saturatesGlobally;
    // The card starts out saturating (documented), so a trait that asks for it gets it under either control.
    conversion.saturatesFloats = trait.satMode == SatMode::SAT || (!isOwn && conversion.saturatesFloats);
    conversion.wrapsIntegers =
        isOwn && trait.satMode == SatMode::NO_SAT && (IsFloat(from.type) || Bits(to.type) < Bits(from.type));
    InOneRegister(call, {&mask, Merges(trait.mrgMode), trait.layoutMode}, to, {&from, 1}, [&](const Half& half) {
        RegisterStep step = call.Lanewise(half.modes, half.to, half.from);
        step.formula.op = from.type == to.type ? VectorOp::Round : VectorOp::Move;
        step.formula.conversion = conversion;
        step.formula.cycles = from.type == to.type ? call.CyclesOf(types::ROUNDER, to.type) : 1;
        call.Record(step);
    });
}

void Compare(const char* api, Predicate& to, const Value& a, const Value& b, AscendC::CMPMODE mode,
             const Predicate& mask)
{
    CUBELAB_REGISTER_CALL(api);
    call.RequireType({types::NUMBER}, a.type);
    InOneRegister(call, {&mask}, {&to, UnsignedLike(a.type)}, std::array{a, b}, [&](const Half& half) {
        RegisterStep step = call.Lanewise(half.modes, half.to, half.from);
        step.formula.op = Relation(mode);
        call.Record(step);
    });
    Forget(to, mask.reach);
}

void ReduceGroups(const char* api, AscendC::ReduceType type, int32_t groupBytes, const Value& to, const Value& from,
                  const Predicate& mask)
{
    using namespace types;
    CUBELAB_REGISTER_CALL(api);
    const auto bytes = static_cast<int32_t>(BytesOf(from.type, 1));
    call.RequireType({groupBytes == 2 * bytes ? FLOAT : FLOAT | INT16 | INT32 | INT64}, from.type);
    call.RequireResult(from.type, to.type, type);
    if (groupBytes != REGISTER_BYTES) {
        call.RequireOneRegister(from);
    }
    InOneRegister(call, {&mask}, to, {&from, 1}, [&](const Half& half) {
        RegisterStep step = call.Lanewise(half.modes, {half.to.source, from.type}, half.from);
        step.formula.to = to.type;
        step.to = call.In(*half.to.source, Every(Bits(to.type), Bits(to.type)));
        step.groupLanes = static_cast<int16_t>(groupBytes / bytes);
        step.reduceOp = ReduceOpOf(type);
        call.Record(step);
        if (half.index == 1) {
            ReduceHalves(call, step.reduceOp, to.type);
        }
    });
}

}  // namespace cubelab::sdk::vector::reg
