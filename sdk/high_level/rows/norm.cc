// The normalisations that go forward.
#include "sdk/high_level/rows/norm.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/rows/norm_steps.h"

namespace cubelab::sdk::high_level {

namespace {

using Row = isa::VectorRow;
using vector::types::FLOAT;

/// RmsNorm and BatchNorm take exp(-ln(v) / 2) for the reciprocal of the root.
void InverseDeviationByLogarithm(const RowCall& call, const Matrix& to, const Matrix& variance, float epsilon)
{
    call.Compute(Row::Add, to, variance, epsilon);
    call.Compute(Row::Ln, to, to);
    call.Compute(Row::Mul, to, to, -0.5);
    call.Compute(Row::Exp, to, to);
}

/// Rows that are each normalised by their own mean and variance.
struct Layer {
    struct Shape {
        int64_t rows;
        int64_t columns;  // that count
        int64_t written;  // with the padding, where the call computes that
        int64_t pitch;
    };

    /// A mean is a sum of terms that were multiplied by `before`, so that it cannot overflow, times `after`.
    struct Averaging {
        float before;
        float after = 1;
    };

    Layer(RowCall& rowCall, const NormOperands& operands, const Shape& shape, bool hasGamma = true, bool hasBeta = true)
        : call(rowCall),
          columns(shape.columns),
          epsilon(operands.epsilon),
          result(call.Use({operands.result, shape.rows, shape.written, shape.pitch}, "a destination")),
          source(call.Use({operands.source, shape.rows, shape.written, shape.pitch}, "a source")),
          means(call.UseColumn(operands.mean, "a mean", shape.rows)),
          spreads(call.UseColumn(operands.spread, "a variance", shape.rows))
    {
        call.Expect(!means.Overlaps(source) && !spreads.Overlaps(source), rules::MOMENTS_APART);
        if (hasGamma) {
            gamma = call.UseRow(operands.gamma, "gamma", shape.written).FirstRowForAll();
        }
        if (hasBeta) {
            beta = call.UseRow(operands.beta, "beta", shape.written).FirstRowForAll();
        }
    }

    void ExpectNotInPlace() const { call.Expect(!result.Overlaps(source), rules::NORM_NOT_IN_PLACE); }

    void Average(const Matrix& to, const Matrix& from, const Matrix& terms, Averaging averaging) const
    {
        call.Compute(Row::Mul, terms, from, averaging.before);
        call.SumRows(to, terms);
        if (averaging.after != 1) {
            call.Compute(Row::Mul, to, to, averaging.after);
        }
    }

    /// Takes a row of scratch and two floats. `centred` may be `x`.
    void Normalize(const Piece& piece, const Matrix& x, const Matrix& centred, Averaging averaging,
                   bool givesVariance) const
    {
        const Matrix terms = call.Scratch(piece.rows, columns);
        const Matrix mean = call.Scratch(piece.rows, 1);
        const Matrix spread = call.Scratch(piece.rows, 1);
        Average(mean, x, terms, averaging);
        call.Compute(Row::Sub, centred, x, mean.FirstColumnForAll());
        call.Compute(Row::Mul, terms, centred, centred);
        Average(spread, terms, terms, averaging);
        call.Move(piece.Of(means), mean);
        if (givesVariance) {
            call.Move(piece.Of(spreads), spread);
        }
        InverseDeviation(call, spread, spread, epsilon);
        if (!givesVariance) {
            call.Move(piece.Of(spreads), spread);
        }
        Scale(piece, centred, spread);
    }

    void Scale(const Piece& piece, const Matrix& centred, const Matrix& inverseDeviation) const
    {
        call.Compute(Row::Mul, centred, centred, inverseDeviation.FirstColumnForAll());
        if (gamma) {
            call.Compute(Row::Mul, centred, centred, *gamma);
        }
        if (beta) {
            call.Compute(Row::Add, centred, centred, *beta);
        }
        call.Store(piece.Of(result), centred);
    }

    /// Where to centre `x`, which is the source or a copy of it in scratch.
    Matrix RoomToCentre(const Matrix& x, bool worksInSource) const
    {
        return worksInSource || source.start.type != DType::Fp32 ? x : call.Scratch(x.rows, x.columns);
    }

    RowCall& call;
    int64_t columns;
    float epsilon;
    Matrix result;
    Matrix source;
    Matrix means;
    Matrix spreads;
    std::optional<Matrix> gamma;
    std::optional<Matrix> beta;
};

/// Reports rows that have no elements, or more than their place holds.
bool HasRows(const RowCall& call, int64_t columns, int64_t pitch)
{
    return call.Insist(columns > 0 && columns <= pitch, rules::ROW_FITS_PITCH,
                       "has rows of {} elements, which are {} apart", columns, pitch);
}

void CheckBasicBlock(const RowCall& call, const NormOperands& operands, const Matrix& source)
{
    if (operands.isBasicBlock) {
        ExpectBasicBlock(call, source.rows, source.columns);
    }
}

/// Of LayerNorm, DeepNorm and GroupNorm, whose tilings place two or three copies of a piece in the work buffer.
template <class Tiling>
int64_t BytesOfCopies(const Tiling& tiling, bool worksInSource)
{
    return (int64_t{worksInSource ? tiling.secondTmpStartPos : tiling.thirdTmpStartPos} + tiling.oneTmpSize) *
           FLOAT_BYTES;
}

/// LayerNorm of B x S x H, or DeepNorm. `prepare` gives the floats to normalise, and where to centre them.
template <class Tiling, class Prepare>
void NormalizeLayer(RowCall& call, const NormOperands& operands, const Tiling& tiling, Prepare prepare)
{
    call.RequireType({FLOAT}, operands.source.type);
    const int64_t rows = int64_t{tiling.bLength} * tiling.sLength;
    const int64_t width = tiling.hLength;
    if (!HasRows(call, tiling.originalHLength, width)) {
        return;
    }
    const Layer layer(call, operands, {rows, tiling.originalHLength, width, width});
    CheckBasicBlock(call, operands, layer.source);
    if (std::is_same_v<Tiling, DeepNormTiling> && !operands.reusesSource) {
        layer.ExpectNotInPlace();
    }
    const bool worksInSource = WorksInSource(call, operands.reusesSource, operands.source);
    const RowPlan plan = {rows, (worksInSource ? 1 : 2) * width + 2,
                          call.HasRegisters() ? 0 : BytesOfCopies(tiling, worksInSource), tiling.meanVarRoundSize};
    call.InPieces(operands.work, plan, [&](const Piece& piece) {
        const Matrix x = call.AsFloats(piece.Of(layer.source));
        const Matrix centred = layer.RoomToCentre(x, worksInSource);
        layer.Normalize(piece, prepare(piece, x, centred), centred, {tiling.lastDimValueBack}, true);
    });
}

void RequireScaleTypes(const RowCall& call, const NormOperands& operands)
{
    call.RequireType(WITH_BFLOAT, operands.source.type);
    call.RequireType({{operands.source.type, DType::Fp32}}, operands.gamma.type);
}

}  // namespace

void LayerNorm(const NormOperands& operands, const LayerNormTiling& tiling)
{
    CUBELAB_ROW_CALL("LayerNorm");
    if (call.HasTiling(tiling.hLength != 0, "GetLayerNormNDTilingInfo")) {
        NormalizeLayer(call, operands, tiling, [](const Piece&, const Matrix& x, const Matrix&) { return x; });
    }
}

// Its page calls the third result the reciprocal of the deviation. The card gives the variance (observed).
void DeepNorm(const NormOperands& operands, const Operand& sublayer, float alpha, const DeepNormTiling& tiling)
{
    CUBELAB_ROW_CALL("DeepNorm");
    if (!call.HasTiling(tiling.hLength != 0, "GetDeepNormTilingInfo")) {
        return;
    }
    call.Expect(tiling.hLength <= 2040, rules::DEEP_NORM_WIDTH, "has H = {}", tiling.hLength);
    const Matrix added = call.Use({sublayer, int64_t{tiling.bLength} * tiling.sLength, tiling.hLength}, "a source");
    NormalizeLayer(call, operands, tiling, [&](const Piece& piece, const Matrix& x, const Matrix& sum) {
        call.Compute(Row::Mul, sum, x, alpha);
        call.Compute(Row::Add, sum, sum, piece.Of(added));
        return sum;
    });
}

void LayerNorm(const NormOperands& operands, const AscendC::LayerNormConfig& config,
               const AscendC::LayerNormPara& shape, const LayerNormSeparateTiling& tiling)
{
    CUBELAB_ROW_CALL("LayerNorm");
    RequireScaleTypes(call, operands);
    const bool isWide = call.HasRegisters();
    if (!config.isOutputRstd && !isWide) {
        call.Lacks("the variance for outputRstd",
                   [](const Architecture& arch) { return arch.vectorRegisterBytes != 0; });
    }
    const int64_t rows = shape.aLength;
    const int64_t columns = tiling.rLength;
    if (!call.HasTiling(columns != 0, "GetLayerNormNDTilingInfo") ||
        !HasRows(call, columns, shape.rLengthWithPadding)) {
        return;
    }
    if (!call.Insist(isWide || (rows <= tiling.aLength && columns == shape.rLength), rules::LAYER_NORM_TILING,
                     "has {} x {} elements, and a tiling for {} x {}", rows, shape.rLength, tiling.aLength, columns)) {
        return;
    }
    const Layer layer(call, operands, {rows, columns, columns, shape.rLengthWithPadding}, !config.isNoGamma,
                      !config.isNoBeta);
    layer.ExpectNotInPlace();
    const int64_t cardFloats = isWide ? rows : int64_t{tiling.secondTmpStartPos} + tiling.oneTmpSize;
    const auto averaging = isWide ? Layer::Averaging{tiling.k2Rec, tiling.k2RRec} : Layer::Averaging{tiling.rValueBack};
    const RowPlan plan = {rows, 2 * columns + 2, cardFloats * FLOAT_BYTES, tiling.meanVarRoundSize};
    call.InPieces(operands.work, plan, [&](const Piece& piece) {
        const Matrix x = call.AsFloats(piece.Of(layer.source));
        layer.Normalize(piece, x, layer.RoomToCentre(x, false), averaging, !config.isOutputRstd);
    });
}

void Normalize(const NormOperands& operands, const Operand& variance, const AscendC::NormalizeConfig& config,
               const AscendC::NormalizePara& shape)
{
    CUBELAB_ROW_CALL("Normalize");
    RequireScaleTypes(call, operands);
    const int64_t rows = shape.aLength;
    const int64_t columns = shape.rLength;
    if (!HasRows(call, columns, shape.rLengthWithPadding)) {
        return;
    }
    call.Expect(config.reducePattern == AscendC::ReducePattern::AR, rules::NORMALIZE_CONFIG, "has another pattern");
    call.Expect(config.aLength == -1 || config.aLength == rows, rules::NORMALIZE_CONFIG,
                "has {} rows, and a config for {}", rows, config.aLength);
    const Layer layer(call, operands, {rows, columns, columns, shape.rLengthWithPadding}, !config.isNoGamma,
                      !config.isNoBeta);
    layer.ExpectNotInPlace();
    const Matrix variances = call.UseColumn(variance, "a variance", rows);
    const int64_t cardRows = call.HasRegisters() ? 0 : operands.gamma.type == DType::Fp32 ? 2 : 4;
    const RowPlan plan = {rows, columns + 1, cardRows * shape.rLengthWithPadding * FLOAT_BYTES};
    call.InPieces(operands.work, plan, [&](const Piece& piece) {
        const Matrix x = call.AsFloats(piece.Of(layer.source));
        const Matrix centred = layer.RoomToCentre(x, false);
        const Matrix spread = call.Scratch(piece.rows, 1);
        InverseDeviation(call, spread, piece.Of(variances), operands.epsilon);
        call.Compute(Row::Sub, centred, x, piece.Of(layer.means).FirstColumnForAll());
        call.Move(piece.Of(layer.spreads), spread);
        layer.Scale(piece, centred, spread);
    });
}

void RmsNorm(const NormOperands& operands, const RmsNormTiling& tiling)
{
    CUBELAB_ROW_CALL("RmsNorm");
    call.RequireType({FLOAT}, operands.source.type);
    const int64_t rows = int64_t{tiling.bLength} * tiling.sLength;
    const int64_t width = tiling.hLength;
    if (!call.HasTiling(width != 0, "GetRmsNormTilingInfo") || !HasRows(call, tiling.originalHLength, width)) {
        return;
    }
    const Matrix result = call.Use({operands.result, rows, width}, "a destination");
    const Matrix source = call.Use({operands.source, rows, width}, "a source");
    const Matrix gamma = call.UseRow(operands.gamma, "gamma", width).FirstRowForAll();
    CheckBasicBlock(call, operands, source);
    call.Expect(rows == 1 || !result.Overlaps(gamma), rules::GAMMA_APART);
    const int64_t copies = source.start.type == DType::Fp32 ? 1 : 2;
    const int64_t cardFloats = tiling.mainBsLengthAlign + (call.HasRegisters() ? 0 : copies * tiling.mainBshLength);
    const RowPlan plan = {rows, copies * width + 1, cardFloats * FLOAT_BYTES, tiling.mainBsLength};
    call.InPieces(operands.work, plan, [&](const Piece& piece) {
        const Matrix x = call.AsFloats(piece.Of(source));
        const Matrix y = call.Scratch(piece.rows, width);
        const Matrix spread = call.Scratch(piece.rows, 1);
        call.Compute(Row::Mul, y, x, x);
        call.SumRows(spread, y.Columns(0, tiling.originalHLength));
        call.Compute(Row::Mul, spread, spread, tiling.reciprocalOfHLength);
        InverseDeviationByLogarithm(call, spread, spread, operands.epsilon);
        call.Compute(Row::Mul, y, x, spread.FirstColumnForAll());
        call.Compute(Row::Mul, y, y, gamma);
        call.Move(piece.Of(result), y);
    });
}

// Each of the S x H columns is normalised over the batch. Gamma and beta go by the batch's index, as documented.
void BatchNorm(const NormOperands& operands, const BatchNormTiling& tiling)
{
    CUBELAB_ROW_CALL("BatchNorm");
    call.RequireType({FLOAT}, operands.source.type);
    const int64_t batch = tiling.originalBLength;
    const int64_t width = tiling.meanVarSize;
    if (!call.HasTiling(batch != 0 && width != 0, "GetBatchNormNDTilingInfo")) {
        return;
    }
    const Matrix result = call.Use({operands.result, batch, width}, "a destination");
    const Matrix source = call.Use({operands.source, batch, width}, "a source");
    CheckBasicBlock(call, operands, source);
    const Matrix means = call.UseRow(operands.mean, "a mean", width);
    const Matrix variances = call.UseRow(operands.spread, "a variance", width);
    const Matrix gamma = call.UseColumn(operands.gamma, "gamma", batch).FirstColumnForAll();
    const Matrix beta = call.UseColumn(operands.beta, "beta", batch).FirstColumnForAll();
    const int64_t cardBytes = call.HasRegisters() ? 2 * width * FLOAT_BYTES : BytesOfCopies(tiling, false);
    // The pieces are of columns here.
    call.InPieces(operands.work, {width, 2 * batch + 1, cardBytes, tiling.shCurLength}, [&](const Piece& piece) {
        const auto part = [&](const Matrix& whole) { return whole.Columns(piece.first, piece.rows); };
        const Matrix centred = call.Scratch(batch, piece.rows);
        const Matrix terms = call.Scratch(batch, piece.rows);
        const Matrix average = call.Scratch(1, piece.rows);
        const auto averageInto = [&](const Matrix& to, const Matrix& from) {
            call.Compute(Row::Mul, terms, from, tiling.firstDimValueBack);
            call.Move(average, 0.0);
            call.AddRows(average, terms);
            call.Move(part(to), average);
        };
        call.Move(centred, part(source));
        averageInto(means, centred);
        call.Compute(Row::Sub, centred, centred, average.FirstRowForAll());
        call.Compute(Row::Mul, terms, centred, centred);
        averageInto(variances, terms);
        InverseDeviationByLogarithm(call, average, average, operands.epsilon);
        call.Compute(Row::Mul, centred, centred, average.FirstRowForAll());
        call.Compute(Row::Mul, centred, centred, gamma);
        call.Compute(Row::Add, centred, centred, beta);
        call.Move(part(result), centred);
    });
}

// A row is a channel, padded to whole blocks, and a group is `d` neighbouring channels of one sample.
void GroupNorm(const NormOperands& operands, const GroupNormTiling& tiling)
{
    CUBELAB_ROW_CALL("GroupNorm");
    call.RequireType({FLOAT}, operands.source.type);
    const int64_t depth = tiling.d;
    const int64_t width = tiling.hwAlignSize;
    if (!call.HasTiling(depth != 0 && tiling.g != 0, "GetGroupNormNDTilingInfo") || !HasRows(call, tiling.hw, width)) {
        return;
    }
    const Matrix means = call.UseColumn(operands.mean, "a mean", int64_t{tiling.n} * tiling.g);
    const Matrix variances = call.UseColumn(operands.spread, "a variance", means.rows);
    const Matrix result = call.Use({operands.result, means.rows * depth, width}, "a destination");
    const Matrix source = call.Use({operands.source, means.rows * depth, width}, "a source");
    const Matrix gamma = call.UseColumn(operands.gamma, "gamma", tiling.g * depth);
    const Matrix beta = call.UseColumn(operands.beta, "beta", tiling.g * depth);
    const bool worksInSource = WorksInSource(call, operands.reusesSource, operands.source);
    const RowPlan plan = {tiling.g, (worksInSource ? 1 : 2) * depth * width + depth + 1,
                          call.HasRegisters() ? 2 * depth * width * FLOAT_BYTES : BytesOfCopies(tiling, worksInSource),
                          tiling.meanVarRoundSize};
    const auto normalize = [&](int64_t sample, const Piece& piece) {
        const Piece groups = {sample * tiling.g + piece.first, piece.rows};
        const Piece channels = {groups.first * depth, groups.rows * depth};
        const Piece ownChannels = {piece.first * depth, channels.rows};
        const Matrix x = call.AsFloats(channels.Of(source));
        const Matrix centred = worksInSource || source.start.type != DType::Fp32 ? x : call.Scratch(x.rows, width);
        const Matrix terms = call.Scratch(channels.rows, tiling.hw);
        const Matrix ofChannel = call.Scratch(channels.rows, 1);
        const Matrix ofGroup = call.Scratch(groups.rows, 1);
        const Matrix byGroup = {ofChannel.start, groups.rows, depth};
        const auto averageInto = [&](const Matrix& to, const Matrix& from) {
            call.Compute(Row::Mul, terms, from, tiling.factor);
            call.SumRows(ofGroup, {terms.start, groups.rows, depth * tiling.hw});
            call.Move(groups.Of(to), ofGroup);
        };
        averageInto(means, x);
        call.Move(byGroup, ofGroup.FirstColumnForAll());
        call.Compute(Row::Sub, centred, x, ofChannel.FirstColumnForAll());
        call.Compute(Row::Mul, terms, centred, centred);
        averageInto(variances, terms);
        InverseDeviation(call, ofGroup, ofGroup, operands.epsilon);
        call.Move(byGroup, ofGroup.FirstColumnForAll());
        call.Compute(Row::Mul, centred, centred, ofChannel.FirstColumnForAll());
        call.Compute(Row::Mul, centred, centred, ownChannels.Of(gamma).FirstColumnForAll());
        call.Compute(Row::Add, centred, centred, ownChannels.Of(beta).FirstColumnForAll());
        call.Store(channels.Of(result), centred);
    };
    call.WithWork(operands.work, plan, [&] {
        for (int64_t sample = 0; sample < tiling.n; ++sample) {
            call.ForEachPiece(plan, [&](const Piece& piece) { normalize(sample, piece); });
        }
    });
}

}  // namespace cubelab::sdk::high_level
