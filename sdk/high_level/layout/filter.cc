#include "sdk/high_level/layout/filter.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/quant/chain.h"

namespace cubelab::sdk::high_level {

namespace {

using isa::LaneOperand;
using isa::VectorOp;

struct MaskedRows {
    Matrix to;
    Matrix from;
    Matrix mask;  // of unsigned integers

    /// As one row, once the rows of the mask follow one another.
    MaskedRows Flat() const
    {
        const int64_t count = to.rows * to.columns;
        return {{to.start, 1, count}, {from.start, 1, count}, {mask.start, 1, mask.rows * mask.columns}};
    }
};

MaskedRows Place(const Sequence& call, const MaskedOperands& operands, int64_t rows, int64_t columns, int64_t maskPitch)
{
    Operand mask = call.PlacedInUb(operands.mask, "a mask");
    mask.type = vector::UnsignedLike(mask.type);
    return {{call.PlacedInUb(operands.to, "a destination"), rows, columns},
            {call.PlacedInUb(operands.from, "a source"), rows, columns},
            {mask, rows, columns, maskPitch}};
}

/// dav-2201 first drops the unused end of each row of a mask. It steps from row to row in whole blocks.
void Compact(const Sequence& call, Matrix& mask, const Operand& to)
{
    const int64_t bytes = BytesOf(mask.start.type, mask.pitch);
    call.Expect(mask.rows <= 1 || bytes % BLOCK_BYTES == 0, rules::MASK_ROWS_ARE_BLOCKS,
                "has a mask with rows of {} bytes", bytes);
    const Matrix compact = {to, mask.rows, mask.columns};
    call.Move(compact, mask);
    mask = compact;
}

/// Takes the source where `choices` are set and the scalar elsewhere, or with `isInverted` the other way round.
isa::VectorMap Choosing(Matrix to, Matrix from, uint64_t scalar, const LaneOperand& choices, bool isInverted = false)
{
    to.start.type = from.start.type = vector::UnsignedLike(to.start.type);
    isa::VectorMap map = {
        .lanes = to.Lanes(), .to = to.Laid(), .scalar = scalar, .scalarType = to.start.type, .op = VectorOp::Select};
    map.from[isInverted ? 1 : 0] = from.Laid();
    map.from[2] = choices;
    return map;
}

/// A piece at a time, the mask becomes halves and then bits in the work buffer.
void SelectInWorkBuffer(const Sequence& call, const MaskedRows& flat, uint64_t scalar, bool isScalarFirst,
                        const Operand& work, int64_t piece)
{
    for (int64_t first = 0; first < flat.to.columns; first += piece) {
        const Matrix mask = flat.mask.Columns(first, piece);
        const Matrix halves = {work, 1, mask.columns};
        const LaneOperand bits = LaneOperand::OneBitEach(work, 0);
        call.Move(halves, mask);
        call.Step({.lanes = halves.Lanes(),
                   .to = bits,
                   .from = {halves.Laid()},
                   .scalarType = DType::Fp16,
                   .op = isScalarFirst ? VectorOp::NotEqual : VectorOp::Equal});
        call.Step(Choosing(flat.to.Columns(first, piece), flat.from.Columns(first, piece), scalar, bits));
    }
}

void SelectInMemory(const Sequence& call, MaskedRows all, uint64_t scalar, bool isScalarFirst, bool mayOverwriteMask,
                    const WorkBuffer& given)
{
    constexpr int64_t RESERVED_BYTES = isa::REPEAT_BYTES;
    constexpr int64_t UNIT = 32;
    const int64_t count = all.to.rows * all.to.columns;
    const bool isRagged = all.mask.pitch != all.mask.columns;
    const int64_t copyBytes =
        isRagged && !mayOverwriteMask ? RoundUp(BytesOf(all.mask.start.type, count), BLOCK_BYTES) : 0;
    const std::optional<WorkBuffer> work =
        call.Take(given, DType::Fp16, copyBytes + RESERVED_BYTES + BytesOf(DType::Fp16, UNIT));
    if (!work) {
        return;
    }
    const int64_t piece = (work->bytes - copyBytes - RESERVED_BYTES) / BytesOf(DType::Fp16, UNIT) * UNIT;
    for (const Matrix& operand : {all.to, all.from}) {
        call.RequireApart(*work, copyBytes + BytesOf(DType::Fp16, std::min(piece, count)), operand.start,
                          operand.Bytes());
    }
    call.Barrier();
    if (isRagged) {
        Operand copy = work->start;
        copy.type = all.mask.start.type;
        Compact(call, all.mask, mayOverwriteMask ? all.mask.start : copy);
    }
    SelectInWorkBuffer(call, all.Flat(), scalar, isScalarFirst, work->start + copyBytes, piece);
}

uint32_t InferredMode(const AscendC::DropOutShapeInfo& info)
{
    using namespace AscendC;
    if (info.srcLastAxis <= info.maskLastAxis) {
        return info.srcLastAxis < info.maskLastAxis ? DROPOUT_MODE_BYTE_MISALIGN : DROPOUT_MODE_BYTE_ALIGN;
    }
    return info.srcLastAxis == 8 * int64_t{info.maskLastAxis} ? DROPOUT_MODE_BIT_ALIGN : DROPOUT_MODE_BIT_MISALIGN;
}

/// The source is multiplied by the mask, so a dropped infinity becomes NaN.
void DropByBytes(const Sequence& call, const MaskedRows& all, double gain, const WorkBuffer& work)
{
    const DType type = all.to.start.type;
    Chain chain(DType::Uint8);
    chain.Cast(DType::Fp16).Cast(type).Then(isa::VectorRow::Mul, 0).Then(isa::VectorRow::Mul, 1);
    const Chain::Block block = {all.to, all.mask, {all.from, gain}};
    if (call.HasRegisters()) {
        return chain.RunInRegisters(call, {&block, 1});
    }
    chain.RunInWorkBuffer(call, {&block, 1}, work, type == DType::Fp16 ? 64 : 192);
}

void DropByBits(const Sequence& call, const MaskedRows& all, double gain, bool hasZeros, const WorkBuffer& given)
{
    // dav-2201 selects between the source and a repeat of zeros in the work buffer.
    if (!call.HasRegisters() && !hasZeros) {
        const std::optional<WorkBuffer> work = call.Take(given, DType::Int16, isa::REPEAT_BYTES);
        if (!work) {
            return;
        }
        call.RequireApart(*work, isa::REPEAT_BYTES, all.from.start, all.from.Bytes());
        call.Move({work->start, 1, vector::LanesPerRepeat(DType::Int16)}, 0.0);
    }
    call.Step(Choosing(all.to, all.from, 0, LaneOperand::OneBitEach(all.mask.start, all.mask.pitch)));
    call.Compute(isa::VectorRow::Mul, all.to, all.to, gain);
}

}  // namespace

void SelectByMask(const char* api, const MaskedOperands& operands, uint64_t scalar, bool isScalarFirst,
                  bool mayOverwriteMask, const AscendC::SelectWithBytesMaskShapeInfo& info, const WorkBuffer& work)
{
    using namespace vector::types;
    CUBELAB_SEQUENCE(api);
    call.RequireType({FLOAT}, operands.from.type);
    call.RequireType({INT8 | INT16 | INT32}, vector::UnsignedLike(operands.mask.type));
    if (!call.Insist(info.maskLastAxis >= info.srcLastAxis, rules::MASK_COVERS_ROW,
                     "has rows of {} elements, and a mask for {}", info.srcLastAxis, info.maskLastAxis)) {
        return;
    }
    const int64_t count = call.Counted(int64_t{info.firstAxis} * info.srcLastAxis);
    call.Expect(BytesOf(operands.from.type, info.srcLastAxis) % BLOCK_BYTES == 0, rules::SELECT_ROW,
                "has rows of {} elements", info.srcLastAxis);
    MaskedRows all = Place(call, operands, info.firstAxis, info.srcLastAxis, info.maskLastAxis);
    if (call.HasRegisters()) {
        isa::VectorMap map = Choosing(all.to, all.from, scalar, all.mask.Laid(), !isScalarFirst);
        map.cycles = 2;  // a comparison comes first
        return call.Run(map);
    }
    // dav-2201 goes by the size of the tensor.
    call.Expect(count == operands.size, rules::SELECT_SIZE, "has a shape of {} elements, and a source of {}", count,
                operands.size);
    if (info.srcLastAxis == info.maskLastAxis && (count == 0 || count > operands.size)) {
        all = Place(call, operands, 1, operands.size, operands.size);
    }
    SelectInMemory(call, all, scalar, isScalarFirst, mayOverwriteMask, work);
}

void DropByMask(const MaskedOperands& operands, float keepProbability, uint32_t mode, bool hasZeros,
                const AscendC::DropOutShapeInfo& info, const WorkBuffer& work)
{
    using namespace AscendC;
    CUBELAB_SEQUENCE("DropOut");
    call.RequireType({vector::types::FLOAT, vector::types::ANY_FLOAT}, operands.from.type);
    call.Expect(keepProbability > 0 && keepProbability <= 1, rules::DROPOUT_PROBABILITY, "has keepProb = {}",
                keepProbability);
    if (call.Counted(int64_t{info.firstAxis} * info.srcLastAxis) == 0) {
        return;
    }
    mode = mode == 0 ? InferredMode(info) : mode;
    const bool hasBits = mode >= DROPOUT_MODE_BIT_ALIGN;
    MaskedRows all = Place(call, operands, info.firstAxis, info.srcLastAxis, info.maskLastAxis);
    all.mask.columns = hasBits ? DivideUp(info.srcLastAxis, 8) : info.srcLastAxis;
    if (mode == DROPOUT_MODE_BYTE_ALIGN || mode == DROPOUT_MODE_BIT_ALIGN) {
        all = all.Flat();
    } else if (!call.Insist(all.mask.columns <= all.mask.pitch, rules::MASK_COVERS_ROW,
                            "needs {} bytes of mask for each row, and has {}", all.mask.columns, all.mask.pitch)) {
        return;
    } else {
        call.Expect(info.srcLastAxis % (hasBits ? 16 : 2) == 0, rules::DROPOUT_EVEN_MASK);
        if (!call.HasRegisters()) {
            Compact(call, all.mask, all.mask.start);
        }
    }
    const float gain = 1 / keepProbability;
    hasBits ? DropByBits(call, all, gain, hasZeros, work) : DropByBytes(call, all, gain, work);
}

}  // namespace cubelab::sdk::high_level
