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
    call.RequireApart(*work, shape.rows * BLOCK_BYTES, from, BytesOf(from.type, shape.rows));
    call.RequireApart(*work, shape.rows * BLOCK_BYTES, to, BytesOf(to.type, int64_t{shape.rows} * shape.columns));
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
               bool alongRows, const WorkBuffer& work)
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
    if (call.Counted(int64_t{toShape.rows} * toShape.columns) == 0) {
        return;
    }
    if (const bool isSingle = fromShape.rows * fromShape.columns == 1; !call.HasRegisters() && !isSingle) {
        const bool repeatsRow = fromShape.rows < toShape.rows;
        call.Expect(alongRows ? fromShape.columns == toShape.columns : !repeatsRow,
                    "the source is 1 along the axis that is named, and only there");
        call.Expect(!repeatsRow || BytesOf(from.type, fromShape.columns) % BLOCK_BYTES == 0,
                    "a row that is repeated is a multiple of 32 bytes");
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
