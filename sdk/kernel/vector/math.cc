#include "sdk/kernel/vector/math.h"

#include "sdk/kernel/vector/vector_call.h"

namespace cubelab::sdk::vector {
namespace {

using isa::LaneOperand;

/// A repeat for each row.
isa::Lanes RowsOf(const VectorCall& call, Shape shape)
{
    const int64_t elements = call.LanesOf(Count(int64_t{shape.rows} * shape.columns), 1).Total();
    return isa::Lanes::Repeated(shape.columns, elements == 0 ? 0 : shape.rows);
}

}  // namespace

void Spread(const Operand& to, const Operand& from, Shape toShape, Shape fromShape)
{
    CUBELAB_VECTOR_CALL("Broadcast");
    call.RequireType({types::INT8 | types::FLOAT, types::NUMBER}, from.type);
    if ((fromShape.rows != 1 && fromShape.rows != toShape.rows) ||
        (fromShape.columns != 1 && fromShape.columns != toShape.columns)) {
        return call.Complain(FindingKind::Unsupported,
                             fmt::format("cannot spread {} x {} over {} x {}", fromShape.rows, fromShape.columns,
                                         toShape.rows, toShape.columns),
                             "an axis of the source is 1, or as long as the destination's");
    }
    call.Run(
        isa::VectorMap{.lanes = RowsOf(call, toShape),
                       .to = LaneOperand::Elements(call.PlacedInUb(to, "a destination"), 1, toShape.columns),
                       .from = {LaneOperand::Elements(call.PlacedInUb(from, "a source"), fromShape.columns == 1 ? 0 : 1,
                                                      fromShape.rows == 1 ? 0 : fromShape.columns)}});
}

void Dequantise(const Operand& to, const Operand& from, const Argument& scale, AscendC::DequantParams params,
                AscendC::DeQuantMode mode)
{
    CUBELAB_VECTOR_CALL("AscendDequant");
    if (scale.operand.type == DType::Uint64) {
        call.NotModelled("scales of uint64_t");
    }
    call.RequireType({types::ANY_FLOAT}, to.type);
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
    const isa::Lanes lanes = isa::Lanes::Repeated(columns, RowsOf(call, {rows, pitch}).repeats);
    isa::VectorMap map =
        call.Mapping(lanes, LaneOperand::Elements(call.PlacedInUb(to, "a destination"), 1, RoundUp(pitch, C0(to.type))),
                     std::array{Argument{from, Argument::Kind::Packed}, scale});
    map.op = isa::VectorOp::Mul;
    map.conversion.saturatesFloats = call.Regs().saturateFloats;  // it ends in a cast, so bfloat16_t does too
    map.from[0] = LaneOperand::Elements(map.from[0]->start, 1, pitch);
    if (map.from[1]) {
        map.from[1]->repeatStride = 0;
    }
    call.Run(map);
}

}  // namespace cubelab::sdk::vector
