#include "sdk/high_level/interpolation.h"

#include "model/execute/element.h"
#include "model/rules/high_level.h"
#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {
namespace {

using isa::LaneOperand;
using isa::Lanes;
using isa::REPEAT_BLOCKS;

/// The first term of a sum is only multiplied.
void AddTerm(const Sequence& call, const Lanes& lanes, const LaneOperand& sums, const LaneOperand& values,
             const LaneOperand& weights, bool isFirst)
{
    call.Run(isa::VectorMap{.lanes = lanes,
                            .to = sums,
                            .from = {values, weights, isFirst ? std::nullopt : std::optional(sums)},
                            .op = isFirst ? isa::VectorOp::Mul : isa::VectorOp::MulThenAdd,
                            .conversion = call.ArithmeticTo(DType::Fp16)});
}

}  // namespace

void Interpolate(const Operand& to, const Interpolation& from, const vector::Mask& mask, const WorkBuffer& work)
{
    CUBELAB_SEQUENCE("BilinearInterpolation");
    const DType type = to.type;
    call.RequireType({vector::types::HALF}, type);
    const int64_t terms = call.Field("hRepeat", from.terms, 8);
    const int64_t rows = call.Field("vRepeat", from.rows, 8);
    const int64_t pitch = BytesOf(type, call.Field("vROffset", from.rowPitch, 16));
    call.Expect(terms > 0 && rows > 0, rules::INTERPOLATION_REPEATS);
    call.Expect(rows <= 1 || (pitch >= isa::REPEAT_BYTES && pitch % BLOCK_BYTES == 0), rules::INTERPOLATION_PITCH);
    call.Regs().vectorMaskCounts = false;
    const Lanes lanes = call.LanesOf({mask, 1, true}, vector::LanesPerRepeat(type));
    const int64_t blocks = terms * rows * REPEAT_BLOCKS;
    if (blocks == 0) {
        return;
    }
    if (!call.HasRegisters()) {
        // dav-2201 keeps the gathered blocks there, and a block for each weight.
        const int64_t bytes = (blocks + (from.weighsBlocks ? blocks : terms * rows)) * BLOCK_BYTES;
        const std::optional<WorkBuffer> buffer = call.Take(work, DType::Uint8, bytes);
        if (!buffer) {
            return;
        }
        call.Move({buffer->start, 1, bytes}, 0.0);
    }
    const Operand table = call.PlacedInUb(from.table, "a source");
    const Operand weights = call.PlacedInUb(from.weights, "its weights");
    const Operand sums = call.PlacedInUb(to, "a destination");
    const int64_t blockStride = call.Field("dstBlkStride", from.blockStride, 16) * BLOCK_BYTES;
    const Matrix list = {call.PlacedInUb(from.offsets, "its offsets"), 1, blocks};
    call.Fetch(list.Lanes(), list.Laid());
    const std::byte* offsets = call.GetCore().Peek(list.start, list.Bytes(), call.Site());
    // Each block comes straight from the table, since dav-3510 has no work buffer to gather them in.
    for (int64_t term = 0; term < terms; ++term) {
        for (int64_t place = 0; place < rows * REPEAT_BLOCKS; ++place) {
            const int64_t row = place / REPEAT_BLOCKS;
            const int64_t block = place % REPEAT_BLOCKS;
            const int64_t repeat = row * terms + term;
            const int64_t number = repeat * REPEAT_BLOCKS + block;
            const int64_t firstLane = block * C0(type);
            const int64_t offset = LoadElement<uint32_t>(offsets + BytesOf(DType::Uint32, number));
            AddTerm(call, Lanes::Repeated(C0(type), 1, {lanes.mask[firstLane / 64] >> firstLane % 64, 0}),
                    LaneOperand::Elements(sums + row * pitch + block * blockStride, 1, 0),
                    LaneOperand::Elements(call.PlacedInUb(table + offset, "an offset that leads to a block"), 1, 0),
                    LaneOperand::Elements(weights + BytesOf(type, from.weighsBlocks ? number : repeat), 0, 0),
                    term == 0);
        }
        call.Barrier();
    }
}

}  // namespace cubelab::sdk::high_level
