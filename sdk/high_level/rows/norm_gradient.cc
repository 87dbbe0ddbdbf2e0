// The gradients of LayerNorm.
#include "sdk/high_level/rows/norm_steps.h"

namespace cubelab::sdk::high_level {

using Row = isa::VectorRow;

void LayerNormGrad(const NormOperands& operands, const Operand& normalized, const Operand& gradient,
                   const LayerNormGradTiling& tiling)
{
    CUBELAB_ROW_CALL("LayerNormGrad");
    call.RequireType({vector::types::FLOAT}, operands.source.type);
    const int64_t rows = int64_t{tiling.bLength} * tiling.sLength;
    const int64_t width = tiling.hLength;
    if (!call.HasTiling(width != 0 && tiling.originalHLength != 0, "GetLayerNormGradNDTilingInfo")) {
        return;
    }
    const Matrix dx = call.Use({operands.result, rows, width}, "a destination");
    const Matrix forGamma = call.Use({normalized, rows, width}, "a destination");
    const Matrix dy = call.Use({gradient, rows, width}, "a gradient");
    const Matrix x = call.Use({operands.source, rows, width}, "a source");
    const Matrix means = call.UseColumn(operands.mean, "a mean", rows);
    const Matrix variances = call.UseColumn(operands.spread, "a variance", rows);
    const Matrix gamma = call.UseRow(operands.gamma, "gamma", width).FirstRowForAll();
    const bool worksInSource = WorksInSource(call, operands.reusesSource, operands.source);
    // The tiling rounds a piece up to a block of rows, and may so reach past the buffer that it was made for.
    const int64_t lastFloats = std::max(tiling.x3TensorPos, tiling.tmpTensor2Pos) + width;
    const int64_t cardBytes =
        call.HasRegisters() ? 0 : std::min<int64_t>(tiling.stackBufferSize, lastFloats * FLOAT_BYTES);
    const RowPlan plan = {rows, (worksInSource ? 2 : 3) * width + 4, cardBytes, tiling.nohCalSize};
    call.InPieces(operands.work, plan, [&](const Piece& piece) {
        const auto column = [&] { return call.Scratch(piece.rows, 1); };
        const Matrix scaled = call.Scratch(piece.rows, width);
        const Matrix centred = worksInSource ? piece.Of(x) : call.Scratch(piece.rows, width);
        const Matrix terms = call.Scratch(piece.rows, width);
        const auto sumOf = [&](const Matrix& from, double factor) {
            const Matrix sum = column();
            call.SumRows(sum, from.Columns(0, tiling.originalHLength));
            call.Compute(Row::Mul, sum, sum, factor);
            return sum;
        };
        const Matrix inverse = column();
        InverseDeviation(call, inverse, piece.Of(variances), operands.epsilon);
        call.Compute(Row::Mul, scaled, piece.Of(dy), gamma);
        call.Compute(Row::Sub, centred, piece.Of(x), piece.Of(means).FirstColumnForAll());
        call.Compute(Row::Mul, scaled, scaled, inverse.FirstColumnForAll());
        call.Compute(Row::Mul, terms, scaled, centred);
        const Matrix dVariance = sumOf(terms, -0.5);
        call.Compute(Row::Mul, dVariance, dVariance, inverse);
        call.Compute(Row::Mul, dVariance, dVariance, inverse);
        call.Compute(Row::Mul, dVariance, dVariance, std::bit_cast<float>(tiling.lastDimValueBackMulTwo));
        const Matrix dMean = sumOf(scaled, -1);
        const Matrix throughVariance = sumOf(centred, -1);
        call.Compute(Row::Mul, throughVariance, throughVariance, dVariance);
        call.Compute(Row::Add, dMean, dMean, throughVariance);
        call.Compute(Row::Mul, dMean, dMean, std::bit_cast<float>(tiling.lastDimValueBack));
        call.Compute(Row::Mul, terms, centred, dVariance.FirstColumnForAll());
        call.Compute(Row::Add, scaled, scaled, terms);
        call.Compute(Row::Add, scaled, scaled, dMean.FirstColumnForAll());
        call.Compute(Row::Mul, terms, centred, inverse.FirstColumnForAll());
        call.Move(piece.Of(forGamma), terms);
        call.Move(piece.Of(dx), scaled);
    });
}

// The source is LayerNormGrad's resForGamma, and gamma and beta are the results.
void LayerNormGradBeta(const NormOperands& operands, const Operand& gradient, const LayerNormGradBetaTiling& tiling)
{
    CUBELAB_ROW_CALL("LayerNormGradBeta");
    call.RequireType({vector::types::FLOAT}, gradient.type);
    const int64_t rows = int64_t{tiling.bLength} * tiling.sLength;
    const int64_t columns = tiling.originalHLength;
    if (!call.HasTiling(columns != 0, "GetLayerNormGradBetaNDTilingInfo")) {
        return;
    }
    const Matrix dGamma = call.UseRow(operands.gamma, "a destination", columns);
    const Matrix dBeta = call.UseRow(operands.beta, "a destination", columns);
    const Matrix normalized = call.Use({operands.source, rows, columns, tiling.hLength}, "a source");
    const Matrix dy = call.Use({gradient, rows, columns, tiling.hLength}, "a gradient");
    const bool worksInSource = WorksInSource(call, operands.reusesSource, operands.source);
    const int64_t cardFloats = int64_t{tiling.resForGammaTmpTensorPos} + tiling.oneCalSize;
    const RowPlan plan = {rows, worksInSource ? 0 : columns,
                          worksInSource || call.HasRegisters() ? 0 : cardFloats * FLOAT_BYTES, tiling.bsCurLength,
                          gradient.type == DType::Fp32 ? 0 : 2 * columns};
    call.WithWork(operands.work, plan, [&] {
        const Matrix gammaSums = call.Draft(dGamma);
        const Matrix betaSums = call.Draft(dBeta);
        call.ForEachPiece(plan, [&](const Piece& piece) {
            // A result may lie on the first row of a source, so that row starts the sum.
            const auto add = [&](const Matrix& sums, const Matrix& terms) {
                const int64_t skipped = piece.first == 0 ? 1 : 0;
                call.Store(sums.Rows(0, skipped), terms);
                call.AddRows(sums, terms.Rows(skipped, terms.rows));
            };
            const Matrix products = worksInSource ? piece.Of(normalized) : call.Scratch(piece.rows, columns);
            call.Compute(Row::Mul, products, piece.Of(dy), piece.Of(normalized));
            add(betaSums, piece.Of(dy));
            add(gammaSums, products);
        });
        call.Store(dGamma, gammaSums);
        call.Store(dBeta, betaSums);
    });
}

}  // namespace cubelab::sdk::high_level
