#include "sdk/high_level/lanewise/recipe.h"

#include "model/execute/vector/convert.h"

namespace cubelab::sdk::high_level::lanewise {

using Kind = Slot::Kind;

Value Value::OfBits(uint64_t pattern)
{
    Value value;
    value.pattern = pattern;
    return value;
}

double NumberIn(const vector::Argument& scalar)
{
    const auto decoded = [&](auto number) {
        cubelab::vector::Decode(scalar.operand.type, reinterpret_cast<const std::byte*>(&scalar.scalar), &number, 1);
        return static_cast<double>(number);
    };
    return IsFloat(scalar.operand.type) ? decoded(float{}) : decoded(int64_t{});
}

Value Recipe::Source(size_t index)
{
    const vector::Argument& source = sources_[index];
    Value value;
    value.recipe = this;
    value.type = TypeInside(source.operand.type);
    if (source.kind != vector::Argument::Kind::Scalar) {
        value.slot = {Kind::Source, static_cast<int16_t>(index)};
    } else if (Bits(value.type) <= 32) {
        value.number = NumberIn(source);
    } else {
        value.pattern = source.scalar;
    }
    return value;
}

Value Recipe::LaneNumbers(DType type)
{
    Value value;
    value.recipe = this;
    value.type = type;
    value.slot = Append({.op = isa::VectorOp::AddLaneNumber, .to = type, .from = {type, DType::Int32}}, {});
    return value;
}

Slot Recipe::Append(const isa::Formula& formula, const std::array<Slot, 3>& from)
{
    return lines_.emplace_back(Line{formula, {Kind::Temporary, static_cast<int16_t>(lines_.size())}, from}).to;
}

Slot Recipe::Moved(const Slot& slot, DType from, DType to, uint64_t scalar)
{
    return Append({.scalar = scalar, .to = to, .from = {from}, .conversion = call_.ArithmeticTo(to)}, {slot});
}

/// A source is loaded, or widened, when it is first needed.
Slot Recipe::Read(const Slot& slot)
{
    if (slot.kind != Kind::Source) {
        return slot;
    }
    std::optional<Slot>& loaded = loaded_[slot.index];
    if (const DType type = sources_[slot.index].operand.type; !loaded) {
        loaded = call_.HasRegisters() || TypeInside(type) != type ? Moved(slot, type, TypeInside(type)) : slot;
    }
    return *loaded;
}

Value Recipe::Add(const isa::VectorCallFacts& facts, std::initializer_list<Value> inputs, std::optional<DType> to,
                  Rounding rounding)
{
    Value result = *std::ranges::find_if(inputs, [](const Value& input) { return input.recipe != nullptr; });
    const DType type = result.type;
    result.type = to.value_or(type);
    const bool isSelect = facts.op == isa::VectorOp::Select;
    const auto taken = [&](DType of) {
        return isSelect || facts.Has(vector::types::ON_BITS) ? vector::UnsignedLike(of) : of;
    };
    isa::Formula formula = {.to = taken(result.type),
                            .from = {taken(type), taken(type), taken(isSelect ? inputs.end()[-1].type : type)},
                            .conversion = call_.ArithmeticTo(taken(result.type))};
    formula.conversion.rounding = rounding;
    // An Abs that saturated would hide an infinity from the comparison after it.
    formula.conversion.saturatesFloats &= facts.op != isa::VectorOp::Abs;
    call_.Specify(formula, facts, type, result.type);
    formula.flushes &= !keepsSubnormals_;

    // An instruction has one scalar, and a division none, so a temporary is filled with each of the others.
    bool takesScalar = facts.op == isa::VectorOp::Move ||
                       (facts.op != isa::VectorOp::Div && !std::ranges::all_of(inputs, &Value::IsScalar));
    std::array<Slot, 3> from;
    auto next = from.begin();
    for (const Value& input : inputs) {
        Slot& slot = *next++;
        if (!input.IsScalar()) {
            slot = Read(input.slot);
            continue;
        }
        const uint64_t pattern = input.pattern ? *input.pattern : PatternIn(type, input.number);
        if (std::exchange(takesScalar, false)) {
            formula.scalar = pattern;
        } else {
            slot = Moved({}, type, type, pattern);
        }
    }
    result.slot = Append(formula, from);
    result.pattern.reset();
    return result;
}

void Recipe::Store(const Value& value)
{
    const DType type = results_[stored_].start.type;
    const bool isLast = value.slot.kind == Kind::Temporary && value.slot.index == std::ssize(lines_) - 1;
    if (call_.HasRegisters() || value.type != type || !isLast) {
        Moved(Read(value.slot), value.type, type);
    }
    lines_.back().to = {Kind::Result, stored_++};
}

int64_t Recipe::TemporaryBytes() const
{
    int64_t bytes = 1;
    for (const Line& line : lines_) {
        bytes = std::max(bytes, line.to.kind == Kind::Temporary ? BytesOf(line.formula.to, 1) : 0);
    }
    return bytes;
}

int64_t Recipe::Allocate(const Lending& lending)
{
    const auto count = static_cast<int16_t>(lines_.size());
    boost::container::small_vector<int16_t, 128> lastRead(count);
    std::array<int16_t, MOST_OPERANDS> lastSourceRead = {};
    for (int16_t index = 0; index < count; ++index) {
        for (const Slot& input : lines_[index].from) {
            if (input.kind != Kind::Scalar) {
                (input.kind == Kind::Source ? lastSourceRead[input.index] : lastRead[input.index]) = index;
            }
        }
    }

    struct Place {
        Slot slot;
        int16_t freeFrom;  // a line may overwrite what it is the last to read
    };
    boost::container::small_vector<Place, 16> places;
    if (lending.firstSource) {
        places.push_back({{Kind::Source, 0}, lastSourceRead[0]});
    }
    if (lending.result) {
        // The result may be one of the other sources.
        int16_t freeFrom = 0;
        for (size_t source = 0; source < sources_.size(); ++source) {
            freeFrom =
                (lending.rereadSources >> source & 1) != 0 ? freeFrom : std::max(freeFrom, lastSourceRead[source]);
        }
        places.push_back({{Kind::Result, 0}, freeFrom});
    }

    int16_t temporaries = 0;
    for (int16_t index = 0; index < count; ++index) {
        Line& line = lines_[index];
        for (Slot& input : line.from) {
            input = input.kind == Kind::Temporary ? lines_[input.index].to : input;
        }
        if (line.to.kind == Kind::Temporary) {
            auto place = std::ranges::find_if(places, [&](const Place& known) { return known.freeFrom <= index; });
            if (place == places.end()) {
                place = places.insert(place, Place{{Kind::Temporary, temporaries++}, 0});
            }
            line.to = place->slot;
            place->freeFrom = lastRead[index];
        }
    }
    return temporaries;
}

}  // namespace cubelab::sdk::high_level::lanewise
