#include "sdk/high_level/broadcast.h"

#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {

namespace {

using isa::LaneOperand;
using isa::Lanes;

/// Each element first fills a block of the work buffer, as Brcb does, and the block is then copied along its row.
void RepeatColumn(const Sequence& call, const Operand& to, const Operand& from, MatrixShape shape,
                  const WorkBuffer& given)
{
    const std::optional<WorkBuffer> work = call.Take(given, from.type, BLOCK_BYTES);
    if (!work) {
        return;
    }
    const int64_t piece = work->bytes / BLOCK_BYTES;
    for (int64_t first = 0; first < shape.rows; first += piece) {
        const int64_t rows = std::min(piece, shape.rows - first);
        call.Step({.lanes = Lanes::Repeated(C0(from.type), rows),
                   .to = LaneOperand::Blocks(work->start, BLOCK_BYTES, BLOCK_BYTES),
                   .from = {LaneOperand::Elements(from + BytesOf(from.type, first), 0, 1)}});
        call.Step({.lanes = Lanes::Repeated(shape.columns, rows),
                   .to = LaneOperand::Elements(to + BytesOf(to.type, first * shape.columns), 1, shape.columns),
                   .from = {LaneOperand::Blocks(work->start, 0, BLOCK_BYTES)}});
    }
}

}  // namespace

void Broadcast(const char* api, const Operand& to, const Operand& from, MatrixShape toShape, MatrixShape fromShape,
               const WorkBuffer& work)
{
    CUBELAB_SEQUENCE(api);
    call.RequireType({vector::types::INT8 | vector::types::FLOAT, vector::types::NUMBER}, from.type);
    if ((fromShape.rows != 1 && fromShape.rows != toShape.rows) ||
        (fromShape.columns != 1 && fromShape.columns != toShape.columns)) {
        return call.Complain(FindingKind::Unsupported,
                             fmt::format("cannot spread {} x {} over {} x {}", fromShape.rows, fromShape.columns,
                                         toShape.rows, toShape.columns),
                             "an axis of the source is 1, or as long as the destination's");
    }
    if (call.LanesOf(vector::Count(int64_t{toShape.rows} * toShape.columns), 1).Empty()) {
        return;
    }
    const Operand result = call.PlacedInUb(to, "a destination");
    const Operand source = call.PlacedInUb(from, "a source");
    if (!call.HasRegisters() && fromShape.rows > 1 && fromShape.columns < toShape.columns) {
        return RepeatColumn(call, result, source, toShape, work);
    }
    call.Step({.lanes = Lanes::Repeated(toShape.columns, toShape.rows),
               .to = LaneOperand::Elements(result, 1, toShape.columns),
               .from = {LaneOperand::Elements(source, fromShape.columns == 1 ? 0 : 1,
                                              fromShape.rows == 1 ? 0 : fromShape.columns)}});
}

}  // namespace cubelab::sdk::high_level
