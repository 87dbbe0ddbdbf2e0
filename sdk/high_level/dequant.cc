#include "sdk/high_level/dequant.h"

#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {

namespace {

using isa::LaneOperand;

/// The rows of `whole` from `row` on, from `column` on.
LaneOperand PartOf(LaneOperand whole, int64_t row, int64_t column)
{
    whole.start.address += row * whole.repeatStride + BytesOf(whole.start.type, column);
    return whole;
}

/// Does what `whole` does in three steps: a cast into the work buffer, the product there, and a cast out of it.
void ScaleInWorkBuffer(const Sequence& call, const isa::VectorMap& whole, const WorkBuffer& given)
{
    constexpr int64_t UNIT = C0(DType::Fp16);
    const int64_t columns = whole.lanes.perRepeat;
    const int64_t paddedColumns = RoundUp(columns, C0(DType::Fp32));
    const std::optional<WorkBuffer> work =
        call.Take(given, DType::Fp32, BytesOf(DType::Fp32, std::min(paddedColumns, UNIT)));
    if (!work) {
        return;
    }
    const int64_t floats = work->bytes / BytesOf(DType::Fp32, 1);
    const int64_t width = paddedColumns <= floats ? paddedColumns : floats / UNIT * UNIT;
    for (const LaneOperand& rows : {whole.to, *whole.from[0]}) {
        const int64_t usedBytes = BytesOf(DType::Fp32, width * std::min<int64_t>(floats / width, whole.lanes.repeats));
        call.RequireApart(*work, usedBytes, rows.start, int64_t{rows.repeatStride} * whole.lanes.repeats);
    }
    const LaneOperand sums = LaneOperand::Elements(work->start, 1, width);
    for (int64_t row = 0; row < whole.lanes.repeats; row += floats / width) {
        for (int64_t column = 0; column < columns; column += width) {
            const isa::Lanes lanes = isa::Lanes::Repeated(std::min(width, columns - column),
                                                          std::min(floats / width, whole.lanes.repeats - row));
            call.Step({.lanes = lanes, .to = sums, .from = {PartOf(*whole.from[0], row, column)}});
            call.Step({.lanes = lanes,
                       .to = sums,
                       .from = {sums, whole.from[1] ? std::optional(PartOf(*whole.from[1], 0, column)) : std::nullopt},
                       .scalar = whole.scalar,
                       .scalarType = whole.scalarType,
                       .op = isa::VectorOp::Mul});
            call.Step(
                {.lanes = lanes, .to = PartOf(whole.to, row, column), .from = {sums}, .conversion = whole.conversion});
        }
    }
}

}  // namespace

void Dequant(const Operand& to, const Operand& from, const vector::Argument& scale, AscendC::DequantParams params,
             AscendC::DeQuantMode mode, const WorkBuffer& work)
{
    CUBELAB_SEQUENCE("AscendDequant");
    if (scale.operand.type == DType::Uint64) {
        call.NotModelled("scales of uint64_t");
    }
    call.RequireType({vector::types::ANY_FLOAT}, to.type);
    call.RequireType({{DType::Bf16, DType::Fp32}}, scale.operand.type);
    auto [rows, pitch, columns] = params;
    if (columns == 0 || columns > pitch || pitch % C0(from.type) != 0) {
        return call.Complain(FindingKind::Limit, fmt::format("has n = {} and calCount = {}", pitch, columns),
                             "n is a multiple of 8, and calCount is from 1 to n");
    }
    if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && rows == 1 && columns % C0(to.type) == 0 &&
        pitch % columns == 0) {
        rows = std::exchange(pitch, columns) / columns;
    }
    if (call.Counted(int64_t{rows} * pitch) == 0) {
        return;
    }
    isa::VectorMap map =
        call.Mapping(isa::Lanes::Repeated(columns, rows),
                     LaneOperand::Elements(call.PlacedInUb(to, "a destination"), 1, RoundUp(pitch, C0(to.type))),
                     std::array{vector::Argument{from, vector::Argument::Kind::Packed}, scale});
    map.op = isa::VectorOp::Mul;
    map.conversion.saturatesFloats = call.Regs().saturateFloats;  // it ends in a cast, so bfloat16_t does too
    map.from[0] = LaneOperand::Elements(map.from[0]->start, 1, pitch);
    if (map.from[1]) {
        map.from[1]->repeatStride = 0;
    }
    if (!call.HasRegisters()) {
        return ScaleInWorkBuffer(call, map, work);
    }
    map.cycles = 3;  // the same three steps, in registers
    call.Run(map);
}

}  // namespace cubelab::sdk::high_level
