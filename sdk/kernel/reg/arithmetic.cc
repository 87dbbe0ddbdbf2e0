#include "sdk/kernel/reg/arithmetic.h"

#include "sdk/kernel/reg/recorder.h"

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

RegisterStep Mapping(const RegisterCall& call, const Modes& modes, const Value& to, std::span<const Value> from)
{
    const DType input = from[0].type;
    const LaneShape shape = {std::max(Bits(to.type), Bits(input)), std::max(static_cast<int32_t>(modes.layout), 0)};
    const DType narrow = Bits(to.type) < Bits(input) ? to.type : input;
    if (Bits(narrow) > 4 && 8 * shape.Offset(narrow) >= shape.bits) {
        call.Fail(FindingKind::Unsupported, fmt::format("has layout {}, but only {} of {} fit a lane", shape.place,
                                                        shape.bits / Bits(narrow), Name(narrow)));
    }
    const auto place = [&](const Value& value) {
        return call.In(*value.source, shape.Strides(value.type), shape.Offset(value.type));
    };
    RegisterStep step = {
        .formula = {.to = to.type, .from = {input, input, input}, .conversion = call.ArithmeticTo(to.type)},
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
        call.Govern(step, *modes.mask, shape.Strides(narrow), shape.Offset(input));
    }
    return step;
}

}  // namespace

void Map(const Function& function, const Modes& modes, const Value& to, std::initializer_list<Value> from)
{
    CUBELAB_REGISTER_CALL(function.name);
    const VectorOp op = function.op;
    call.RequireType(function.types, from.begin()->type);
    const bool movesBits = op == VectorOp::Not || op == VectorOp::And || op == VectorOp::Or || op == VectorOp::Xor ||
                           (op == VectorOp::Move && function.traits == Function::PLAIN);
    std::array<Value, 3> values = {to};
    std::ranges::copy(from, values.begin() + 1);
    for (Value& value : values) {
        value.type = movesBits ? UnsignedLike(value.type) : value.type;
    }
    RegisterStep step = Mapping(call, modes, values[0], std::span(values).subspan(1, from.size()));
    call.Specify(step.formula, function);
    // These widen half first (documented).
    step.formula.flushes &= (op != VectorOp::Log2 && op != VectorOp::Log10) || to.type == DType::Fp32;
    if ((function.traits & Function::ADDS_TO_DST) != 0) {
        step.from[2] = step.to;
    } else if ((function.traits & Function::SCALES_DST) != 0) {
        step.from[2] = std::exchange(step.from[1], step.to);
    } else if (op == VectorOp::AddLaneNumber) {
        step.formula.from[1] = DType::Int32;
    } else if (op == VectorOp::AbsSub && !IsFloat(to.type)) {
        // Only floats have it as one operation.
        step.formula.op = VectorOp::Sub;
        call.Record(step);
        step.formula.op = VectorOp::Abs;
        step.from = {step.to};
    }
    call.Record(step);
}

void Convert(const char* api, const Predicate& mask, const Value& to, const Value& from,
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
    RegisterStep step = Mapping(call, {&mask, Merges(trait.mrgMode), trait.layoutMode}, to, {&from, 1});
    step.formula.op = from.type == to.type ? VectorOp::Round : VectorOp::Move;
    step.formula.conversion = conversion;
    call.Record(step);
}

void Relate(Predicate& to, const Value& a, const Value& b, AscendC::CMPMODE mode, const Predicate& mask)
{
    CUBELAB_REGISTER_CALL("Compare");
    call.RequireType({types::NUMBER}, a.type);
    RegisterStep step = Mapping(call, {&mask}, {&to, UnsignedLike(a.type)}, std::array{a, b});
    step.formula.op = Relation(mode);
    call.Record(step);
    to.reach = mask.reach;
    to.period = 0;
}

void ReduceGroups(const char* api, AscendC::ReduceType type, int32_t groupBytes, const Value& to, const Value& from,
                  const Predicate& mask)
{
    using namespace types;
    CUBELAB_REGISTER_CALL(api);
    const auto bytes = static_cast<int32_t>(BytesOf(from.type, 1));
    call.RequireType({groupBytes == 2 * bytes ? FLOAT : FLOAT | INT16 | INT32 | INT64}, from.type);
    call.RequireResult(from.type, to.type, type);
    RegisterStep step = Mapping(call, {&mask}, {to.source, from.type}, {&from, 1});
    step.formula.to = to.type;
    step.to = call.In(*to.source, Every(Bits(to.type), Bits(to.type)));
    step.groupLanes = static_cast<int16_t>(groupBytes / bytes);
    step.reduceOp = ReduceOpOf(type);
    call.Record(step);
}

}  // namespace cubelab::sdk::vector::reg
