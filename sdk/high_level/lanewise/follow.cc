#include "sdk/high_level/lanewise/follow.h"

#include "model/execute/vector/compute.h"
#include "model/rules/high_level.h"
#include "sdk/lower/reg/recorder.h"

namespace cubelab::sdk::high_level::lanewise {

namespace {

using Kind = Slot::Kind;
using Home = isa::StepOperand::Home;

/// In elements, from lane to lane.
int32_t StepOf(const vector::Argument& source) { return source.kind == vector::Argument::Kind::Packed ? 1 : 0; }

int64_t SpanOf(const Operand& start, int64_t count, int64_t step)
{
    return BytesOf(start.type, (count - 1) * step + 1);
}

int64_t LanesIn(const Recipe& recipe) { return recipe.Results().front().count; }

/// Calls `visit(start, bytes, isWritten)` for each operand in UB.
template <class Visit>
void ForEachOperand(const Recipe& recipe, Visit visit)
{
    for (const vector::Argument& source : recipe.Sources()) {
        if (source.kind != vector::Argument::Kind::Scalar) {
            visit(source.operand, SpanOf(source.operand, LanesIn(recipe), StepOf(source)), false);
        }
    }
    for (const Recipe::Result& result : recipe.Results()) {
        if (result.count > 0) {
            visit(result.start, SpanOf(result.start, result.count, result.step), true);
        }
    }
}

void RequireApart(const Recipe& recipe, const WorkBuffer& work, int64_t usedBytes, bool isSafeInResult = false)
{
    ForEachOperand(recipe, [&](const Operand& start, int64_t bytes, bool isWritten) {
        WorkBuffer checked = work;
        if (!recipe.Call().Expect(!isSafeInResult || !isWritten, rules::WORK_IN_RESULT,
                                  "has a work buffer that overlaps its destination")) {
            checked.isGiven = false;  // so that it is not reported again
        }
        recipe.Call().RequireApart(checked, usedBytes, start, bytes);
    });
}

/// The line on `count` lanes. `startOf` says where the first of them lies in a slot.
template <class StartOf>
isa::VectorMap Mapped(const Recipe::Line& line, int64_t count, StartOf startOf)
{
    const isa::Formula& formula = line.formula;
    const int64_t width = std::min(vector::LanesPerRepeat(formula.to), vector::LanesPerRepeat(formula.from[0]));
    const auto laid = [&](const Slot& slot, DType type) {
        Operand start = startOf(slot);
        start.type = type;
        return isa::LaneOperand::Elements(start, 1, width);
    };
    isa::VectorMap map = {.lanes = isa::Lanes::Counted(width, count),
                          .to = laid(line.to, formula.to),
                          .scalar = formula.scalar,
                          .scalarType = formula.from[0],
                          .op = formula.op,
                          .conversion = formula.conversion,
                          .flushes = formula.flushes,
                          .cycles = formula.cycles};
    for (size_t input = 0; input < line.from.size(); ++input) {
        if (line.from[input].kind != Kind::Scalar) {
            map.from[input] = laid(line.from[input], formula.from[input]);
        }
    }
    return map;
}

/// How many lanes a step may have. One that numbers or gathers its lanes goes through a buffer of 1 KiB.
int64_t LanesPerStep(const Recipe& recipe)
{
    constexpr int64_t GATHERED_LANES = 128;
    const bool isPacked =
        std::ranges::count(recipe.Sources(), vector::Argument::Kind::FirstElement, &vector::Argument::kind) == 0 &&
        std::ranges::all_of(recipe.Results(), [](const Recipe::Result& result) { return result.step == 1; }) &&
        std::ranges::none_of(recipe.Lines(),
                             [](const Recipe::Line& line) { return line.formula.op == isa::VectorOp::AddLaneNumber; });
    return isPacked ? cubelab::vector::BATCH_LANES : GATHERED_LANES;
}

}  // namespace

void FollowInMemory(Recipe& recipe, const Recipe::Lending& lending, const WorkBuffer& given, const WorkUse& use)
{
    const Sequence& call = recipe.Call();
    const int64_t count = LanesIn(recipe);
    const int64_t partBytes = recipe.TemporaryBytes();
    const int64_t parts = recipe.Allocate(lending);
    // Every piece of every operand starts at a block.
    const int64_t unit = C0(recipe.Sources().front().operand.type);
    const int64_t laneBytes = std::max(parts * partBytes, use.bytesPerLane);
    const int64_t leastBytes = std::max(unit * laneBytes, use.leastBytes);
    const std::optional<WorkBuffer> work = leastBytes == 0 ? given : call.Take(given, DType::Uint8, leastBytes);
    if (!work) {
        return;
    }
    const int64_t piece = parts == 0 ? count : work->bytes / laneBytes / unit * unit;
    if (parts > 0) {
        // Each part starts at its share of the whole buffer, however few the elements are.
        RequireApart(recipe, *work, partBytes * ((parts - 1) * piece + std::min(piece, count)),
                     count <= piece && use.startsAtResult);
    }
    for (int64_t first = 0; first < count; first += piece) {
        const auto startOf = [&](const Slot& slot) {
            if (slot.kind == Kind::Temporary) {
                return work->start + slot.index * piece * partBytes;
            }
            const Operand& start =
                slot.kind == Kind::Source ? recipe.Sources()[slot.index].operand : recipe.Results()[slot.index].start;
            return start + BytesOf(start.type, first);
        };
        for (const Recipe::Line& line : recipe.Lines()) {
            call.Step(Mapped(line, std::min(piece, count - first), startOf));
        }
    }
}

void FollowInRegisters(Recipe& recipe, const WorkBuffer& work, int64_t usedBytes)
{
    const Sequence& call = recipe.Call();
    if (usedBytes > 0) {
        RequireApart(recipe, work, usedBytes);
    }
    const int64_t piece = LanesPerStep(recipe);
    RegisterFunction function(call, recipe.Allocate({}), piece * recipe.TemporaryBytes());
    // The bounds check stops a call with more.
    const int64_t count = std::min(LanesIn(recipe), call.Arch().Capacity(Space::UB));
    function.Reserve(DivideUp(count, piece) * std::ssize(recipe.Lines()));
    for (int64_t first = 0; first < count; first += piece) {
        const auto inUb = [&](const Operand& start, int32_t step) {
            return RegisterFunction::InUb(start + BytesOf(start.type, first * step), step);
        };
        const auto place = [&](const Slot& slot, DType type) {
            switch (slot.kind) {
                case Kind::Source:
                    return inUb(recipe.Sources()[slot.index].operand, StepOf(recipe.Sources()[slot.index]));
                case Kind::Result: return inUb(recipe.Results()[slot.index].start, recipe.Results()[slot.index].step);
                case Kind::Temporary: return function.InRegister(slot.index, type);
                default: return isa::StepOperand();
            }
        };
        for (auto [formula, to, from] : recipe.Lines()) {
            if (formula.op == isa::VectorOp::AddLaneNumber) {
                formula.scalar = PatternIn(formula.to, static_cast<double>(first));
            }
            const int64_t end = to.kind == Kind::Result ? std::min(count, recipe.Results()[to.index].count) : count;
            function.Add(
                formula, place(to, formula.to),
                {place(from[0], formula.from[0]), place(from[1], formula.from[1]), place(from[2], formula.from[2])},
                std::min(piece, end - first));
        }
    }
    ForEachOperand(recipe, [&](const Operand& start, int64_t bytes, bool isWritten) {
        isWritten ? function.Writes(start, bytes) : function.Reads(start, bytes);
    });
    if (usedBytes > 0) {
        function.Writes(call.Placed(work.start, "its work buffer", Space::UB), usedBytes);
    }
    function.Issue();
}

RegisterFunction::RegisterFunction(const Sequence& call, int64_t registers, int64_t bytesEach)
    : call_(call), bytesEach_(RoundUp(bytesEach, int64_t{isa::REGISTER_BYTES}))
{
    program_->registerBytes = registers * bytesEach_;
}

isa::StepOperand RegisterFunction::InRegister(int64_t index, DType type) const
{
    return {vector::reg::PackedBytes(Bits(type) / 8), static_cast<int32_t>(index * bytesEach_), Home::Registers};
}

isa::StepOperand RegisterFunction::InUb(const Operand& start, int32_t step)
{
    return {vector::reg::Every(step * Bits(start.type), Bits(start.type)), static_cast<int32_t>(start.address),
            Home::Ub};
}

void RegisterFunction::Add(const isa::Formula& formula, const isa::StepOperand& to,
                           const std::array<isa::StepOperand, 3>& from, int64_t lanes)
{
    if (lanes > 0) {
        program_->steps.push_back({.formula = formula,
                                   .to = to,
                                   .from = from,
                                   .lanes = static_cast<int16_t>(lanes),
                                   .clears = to.home == Home::Registers,
                                   .site = call_.Site()});
    }
}

void RegisterFunction::Issue()
{
    auto& registers = call_.Regs().highLevelRegisters;
    registers = registers ? registers : std::make_shared<std::vector<std::byte>>();
    call_.Issue(isa::VectorFunction{std::move(program_), registers}, Pipe::V);
}

}  // namespace cubelab::sdk::high_level::lanewise
