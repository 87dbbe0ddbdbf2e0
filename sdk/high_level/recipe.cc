#include "sdk/high_level/recipe.h"

#include "model/execute/vector/compute.h"
#include "sdk/lower/reg/recorder.h"

namespace cubelab::sdk::high_level {

namespace {

using vector::Argument;
using enum Recipe::Slot;

/// What a recipe works on.
struct Job {
    const Recipe& recipe;
    Operand to;
    Operand from;
    int64_t count;

    bool Widens() const { return recipe.widensHalf && from.type == DType::Fp16; }
    DType WorkingType() const { return Widens() ? DType::Fp32 : from.type; }

    /// Of the work buffer. The widened source takes one more.
    int64_t Parts() const
    {
        const Recipe::Slot last = std::ranges::max(recipe.lines, {}, &Recipe::Line::to).to;
        return last - Y + (Widens() ? 1 : 0);
    }

    void RequireApart(const Sequence& call, const WorkBuffer& work, int64_t usedBytes) const
    {
        for (const Operand& operand : {to, from}) {
            call.RequireApart(work, usedBytes, operand, BytesOf(operand.type, count));
        }
    }
};

/// Whether the recipe reads its source after it has begun to write its result.
bool NeedsThemApart(const Recipe& recipe)
{
    const auto firstWrite = std::ranges::find(recipe.lines, Y, &Recipe::Line::to);
    return std::any_of(firstWrite + 1, recipe.lines.end(),
                       [](const Recipe::Line& line) { return line.a == X || line.b == X; });
}

void FollowInMemory(const Sequence& call, const Job& job, const WorkBuffer& given)
{
    const DType type = job.WorkingType();
    if (NeedsThemApart(job.recipe) && std::abs(job.to.address - job.from.address) < BytesOf(type, job.count)) {
        call.Complain(FindingKind::Limit, "has a destination that overlaps its source, which it reads again at the end",
                      "give it a destination of its own");
    }
    const int64_t parts = job.Parts();
    const int64_t unit = C0(job.from.type);
    const std::optional<WorkBuffer> work = parts == 0 ? given : call.Take(given, type, parts * isa::REPEAT_BYTES);
    if (!work) {
        return;
    }
    const int64_t piece = parts == 0 ? job.count : work->bytes / parts / BytesOf(type, unit) * unit;
    // Each part starts at its share of the whole buffer, however few the elements are.
    job.RequireApart(call, *work, BytesOf(type, (parts - 1) * piece + std::min(piece, job.count)));
    const auto part = [&](int64_t index) {
        return Argument{work->start + BytesOf(type, index * piece), Argument::Kind::Packed};
    };
    for (int64_t first = 0; first < job.count; first += piece) {
        const vector::LaneRange range = vector::Count(std::min(piece, job.count - first));
        const Argument source = {job.from + BytesOf(job.from.type, first), Argument::Kind::Packed};
        const Argument result = {job.to + BytesOf(job.to.type, first), Argument::Kind::Packed};
        const auto cast = [&](const Argument& to, const Argument& from) {
            const isa::Lanes lanes = call.LanesOf(range, vector::LanesPerRepeat(type));
            call.Step(call.Mapping(lanes, call.Place(to, "a destination", lanes), {&from, 1}));
        };
        std::array slots = {source,  result,  part(0),
                            part(1), part(2), Argument{{.type = type}, Argument::Kind::Scalar}};
        if (job.Widens()) {
            slots[X] = slots[Y] = part(parts - 1);
            cast(slots[X], source);
        }
        for (const Recipe::Line& line : job.recipe.lines) {
            const isa::VectorCallFacts& facts = FactsOf(line.row);
            slots[CONSTANT].scalar = PatternIn(type, line.constant);
            const std::array inputs = {slots[line.a], slots[line.b]};
            call.Map(facts, range, slots[line.to], std::span(inputs).first(InputCount(facts.op)));
            call.Barrier();
        }
        if (job.Widens()) {
            cast(result, slots[Y]);
        }
    }
}

/// A slot is as many registers as the host computes at once, so one step stands for several rounds of the card's loop.
void FollowInRegisters(const Sequence& call, const Job& job, const WorkBuffer& work)
{
    using Home = isa::StepOperand::Home;
    constexpr int64_t PIECE = cubelab::vector::BATCH_LANES;
    constexpr int32_t SLOT_BYTES = PIECE * sizeof(float);
    const DType type = job.WorkingType();
    const auto slot = [&](Recipe::Slot index) {
        return index == CONSTANT
                   ? isa::StepOperand{}
                   : isa::StepOperand{vector::reg::PackedBytes(Bits(type) / 8), index * SLOT_BYTES, Home::Registers};
    };
    const auto program = std::make_shared<isa::RegisterProgram>();
    program->registerBytes = int64_t{CONSTANT} * SLOT_BYTES;
    // The bounds check stops a call with more.
    const int64_t count = std::min(job.count, call.Arch().Capacity(Space::UB));
    for (int64_t first = 0; first < count; first += PIECE) {
        const auto inUb = [&](const Operand& start) {
            const auto address = static_cast<int32_t>(start.address + BytesOf(start.type, first));
            return isa::StepOperand{vector::reg::PackedBytes(Bits(start.type) / 8), address, Home::Ub};
        };
        const auto add = [&](DType to, DType from, const isa::StepOperand& result, const isa::StepOperand& a,
                             const isa::StepOperand& b = {}) -> isa::Formula& {
            program->steps.push_back(
                {.formula = {.to = to, .from = {from, from, from}, .conversion = call.ArithmeticTo(to)},
                 .to = result,
                 .from = {a, b},
                 .lanes = static_cast<int16_t>(std::min(PIECE, count - first)),
                 .clears = result.home == Home::Registers,
                 .site = call.Site()});
            return program->steps.back().formula;
        };
        add(type, job.from.type, slot(X), inUb(job.from));
        for (const Recipe::Line& line : job.recipe.lines) {
            isa::Formula& formula = add(type, type, slot(line.to), slot(line.a), slot(line.b));
            formula.scalar = PatternIn(type, line.constant);
            call.Specify(formula, FactsOf(line.row), type, type);
        }
        add(job.to.type, type, inUb(job.to), slot(Y));
    }
    program->reads = {{{job.from, BytesOf(job.from.type, job.count)}, call.Site()}};
    program->writes = {{{job.to, BytesOf(job.to.type, job.count)}, call.Site()}};
    // The documents give the buffer to the call, whether or not this chip needs it.
    if (const int64_t bytes = std::min(work.bytes, job.Parts() * BytesOf(type, job.count)); bytes > 0) {
        job.RequireApart(call, work, bytes);
        program->writes.push_back({{call.Placed(work.start, "its work buffer", Space::UB), bytes}, call.Site()});
    }
    auto& registers = call.Regs().highLevelRegisters;
    registers = registers ? registers : std::make_shared<std::vector<std::byte>>();
    call.Issue(isa::VectorFunction{program, registers}, Pipe::V);
}

}  // namespace

void Follow(const Sequence& call, const Recipe& recipe, const Operand& to, const Operand& from, const WorkBuffer& work,
            int64_t count)
{
    call.RequireType({vector::types::FLOAT}, from.type);
    const Job job = {recipe, call.PlacedInUb(to, "a destination"), call.PlacedInUb(from, "a source"),
                     call.Counted(count)};
    if (job.count > 0) {
        call.HasRegisters() ? FollowInRegisters(call, job, work) : FollowInMemory(call, job, work);
    }
}

}  // namespace cubelab::sdk::high_level
