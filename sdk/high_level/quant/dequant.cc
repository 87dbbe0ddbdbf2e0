#include "sdk/high_level/quant/dequant.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/quant/quant_blocks.h"

namespace cubelab::sdk::high_level::quant {

namespace {

Chain ChainOf(const Sequence& call, const Operands& operands)
{
    const Rounding rounding = call.HasRegisters() ? Rounding::NearestAway : Rounding::NearestEven;
    return Chain(operands.from.type)
        .Cast(DType::Fp32, {.rounding = rounding})
        .Then(isa::VectorRow::Mul, SCALE)
        .Cast(operands.to.type);
}

/// The first `count` sums, in rows of `pitch`, of which `columns` have a scale. A row of results fills whole blocks.
void Scale(const Sequence& call, const Operands& operands, int64_t count, int64_t pitch, int64_t columns,
           const WorkBuffer& work)
{
    call.RequireType({vector::types::ANY_FLOAT}, operands.to.type);
    call.RequireType({{DType::Bf16, DType::Fp32, DType::Uint64}}, operands.scale.start.type);
    ExpectApart(call, operands, count);
    const std::vector<Chain::Block> all = BlocksOf(call, operands, {Policy::Channel, RoundUp(count, pitch), pitch});
    if (all.empty()) {
        return;
    }
    Chain::Block whole = all.front();
    whole.to.pitch = RoundUp(pitch, C0(operands.to.type));
    std::vector<Chain::Block> blocks;
    const auto add = [&](int64_t row, int64_t rows, int64_t first, int64_t end) {
        const auto cut = [&](const Matrix& matrix) { return matrix.Rows(row, rows).Columns(first, end - first); };
        const auto* scales = std::get_if<Matrix>(&whole.with[SCALE]);
        if (rows > 0 && first < end) {
            const Source scale = first >= columns ? 1.0 : scales != nullptr ? cut(*scales) : whole.with[SCALE];
            blocks.push_back({cut(whole.to), cut(whole.from), {scale}});
        }
    };
    // dav-2201 casts the rest of each row too, unscaled. In place, a row must be done before the next is begun.
    const int64_t rows = count / pitch;
    const int64_t end = call.HasRegisters() ? columns : pitch;
    const bool goesRowByRow = columns < end && operands.to.address == operands.from.address;
    for (int64_t row = 0, height = goesRowByRow ? 1 : rows; row < rows; row += height) {
        add(row, height, 0, columns);
        add(row, height, columns, end);
    }
    add(rows, 1, 0, count % pitch);
    const Chain chain = ChainOf(call, operands);
    if (call.HasRegisters()) {
        return chain.RunInRegisters(call, blocks);
    }
    // The card keeps the scales and one row as floats.
    chain.RunInWorkBuffer(call, blocks, work, BytesOf(DType::Fp32, RoundUp(columns, C0(DType::Fp32)) + pitch));
}

}  // namespace

void ScaleRows(const Operands& operands, AscendC::DequantParams params, AscendC::DeQuantMode mode,
               const WorkBuffer& work)
{
    CUBELAB_SEQUENCE("AscendDequant");
    const auto [rows, pitch, columns] = params;
    if (!call.Insist(columns > 0 && columns <= pitch && pitch % C0(operands.from.type) == 0, rules::DEQUANT_ROW,
                     "has n = {} and calCount = {}", pitch, columns)) {
        return;
    }
    const bool folds = mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && rows == 1 &&
                       columns % C0(operands.to.type) == 0 && pitch % columns == 0;
    Scale(call, operands, int64_t{rows} * pitch, folds ? columns : pitch, columns, work);
}

void ScaleCounted(const Operands& operands, int64_t size, int64_t count, const WorkBuffer& work)
{
    CUBELAB_SEQUENCE("AscendDequant");
    const int64_t scales = operands.scale.count;
    if (!call.Insist(scales > 0 && scales % C0(operands.from.type) == 0 && count <= size, rules::DEQUANT_COUNT,
                     "is asked for {} of {} elements, with {} scales", count, size, scales)) {
        return;
    }
    call.Expect(size % scales == 0, rules::QUANT_WHOLE_ROWS, "has {} elements and {} scales", size, scales);
    // dav-3510 does every whole row, whatever the count.
    Scale(call, operands, call.HasRegisters() ? size / scales * scales : count, scales, scales, work);
}

void ScaleByPolicy(Generation generation, const Operands& operands, const Grid& grid, bool hasOffset)
{
    CUBELAB_SEQUENCE(generation == Generation::Older ? "AscendDequant" : "Dequantize");
    RequirePolicy(call, operands, grid);
    call.RequireType({{DType::Int32, DType::Fp32}}, operands.from.type);
    call.RequireType({vector::types::ANY_FLOAT}, operands.to.type);
    call.RequireType({vector::types::ANY_FLOAT | EnumSet<DType>{DType::Uint64}}, operands.scale.start.type);
    call.Expect(!hasOffset, rules::QUANT_NO_OFFSET);
    ExpectApart(call, operands, grid.count);
    ChainOf(call, operands).RunInRegisters(call, BlocksOf(call, operands, grid));
}

}  // namespace cubelab::sdk::high_level::quant
