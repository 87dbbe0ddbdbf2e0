// The steps of a Sequence that work on matrices.
#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {

namespace {

isa::VectorMap Reading(const Matrix& to, std::span<const Source> from)
{
    isa::VectorMap map = {.lanes = to.Lanes(), .to = to.Laid(), .scalarType = to.start.type};
    for (size_t input = 0; input < from.size(); ++input) {
        if (const auto* matrix = std::get_if<Matrix>(&from[input])) {
            map.from[input] = matrix->Laid();
            map.scalarType = matrix->start.type;
        }
    }
    for (const Source& source : from) {
        if (const auto* number = std::get_if<double>(&source)) {
            map.scalar = PatternIn(map.scalarType, *number);
        }
    }
    return map;
}

}  // namespace

uint64_t PatternIn(DType type, double value)
{
    switch (type) {
        case DType::Fp16: return PatternOf(Fp16(static_cast<float>(value)));
        case DType::Bf16: return PatternOf(Bf16(static_cast<float>(value)));
        case DType::Fp32: return PatternOf(static_cast<float>(value));
        default: break;
    }
    const auto whole = static_cast<int64_t>(value);
    switch (Bits(type)) {
        case 8: return PatternOf(static_cast<int8_t>(whole));
        case 16: return PatternOf(static_cast<int16_t>(whole));
        case 32: return PatternOf(static_cast<int32_t>(whole));
        default: return PatternOf(whole);
    }
}

void Sequence::Compute(isa::VectorRow row, const Matrix& to, const Source& a, const Source& b) const
{
    const isa::VectorCallFacts& facts = FactsOf(row);
    const std::array from = {a, b};
    isa::VectorMap map = Reading(to, std::span(from).first(SourcesOf(facts.shape)));
    map.conversion = ArithmeticTo(to.start.type);
    Step(Specified(map, facts));
}

void Sequence::Move(const Matrix& to, const Source& from, Rounding rounding) const
{
    isa::VectorMap map = Reading(to, {&from, 1});
    map.conversion = {.rounding = rounding, .saturatesFloats = Regs().saturateFloats};
    Step(map);
}

void Sequence::Store(const Matrix& to, const Matrix& from) const
{
    if (to.start.space != from.start.space || to.start.address != from.start.address) {
        Move(to, from);
    }
}

void Sequence::ReduceRows(isa::ReduceOp op, const Matrix& to, const Matrix& from, const Operand& scratch) const
{
    Matrix folded = {scratch, from.rows, vector::LanesPerRepeat(from.start.type)};
    folded.start.type = from.start.type;
    FoldRows(op, to, from, folded);
}

void Sequence::FoldRows(isa::ReduceOp op, const Matrix& to, const Matrix& from, const Matrix& folded) const
{
    using Row = isa::VectorRow;
    const int64_t lanes = vector::LanesPerRepeat(from.start.type);
    Matrix last = from;
    if (from.columns > lanes) {
        const int64_t width = folded.columns;
        if (from.columns < 2 * width) {
            Store(folded, from);
            last = folded;
        }
        for (int64_t first = width; first < from.columns; first += width, last = folded) {
            Compute(std::array{Row::Add, Row::Max, Row::Min}[static_cast<int>(op)],
                    folded.Columns(0, from.columns - first), last, from.Columns(first, width));
        }
    }
    ReducingStep({.lanes = isa::Lanes::Repeated(lanes, last.rows, isa::FirstLanes(last.columns)),
                  .from = last.Laid(),
                  .values = isa::LaneOperand::Elements(to.start, 1, to.pitch),
                  .groupLanes = static_cast<int32_t>(lanes),
                  .op = op,
                  .saturatesFloats = Regs().saturateFloats});
}

}  // namespace cubelab::sdk::high_level
