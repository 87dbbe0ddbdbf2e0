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

void Sequence::ReduceRows(isa::ReduceOp op, const Matrix& to, const Matrix& from, const Operand& scratch) const
{
    using Row = isa::VectorRow;
    const int64_t width = vector::LanesPerRepeat(from.start.type);
    Matrix last = from;
    if (from.columns > width) {
        last = {scratch, from.rows, width};
        last.start.type = from.start.type;
        Move(last, from);
        for (int64_t first = width; first < from.columns; first += width) {
            const Matrix part = last.Columns(0, from.columns - first);
            Compute(std::array{Row::Add, Row::Max, Row::Min}[static_cast<int>(op)], part, part,
                    from.Columns(first, width));
        }
    }
    Run(isa::VectorReduce{.lanes = isa::Lanes::Repeated(width, last.rows, isa::FirstLanes(last.columns)),
                          .from = last.Laid(),
                          .values = isa::LaneOperand::Elements(to.start, 1, to.pitch),
                          .groupLanes = static_cast<int32_t>(width),
                          .op = op,
                          .saturatesFloats = Regs().saturateFloats});
    Barrier();
}

}  // namespace cubelab::sdk::high_level
