#include "sdk/high_level/rows/softmax_layout.h"

#include "model/rules/high_level.h"

namespace cubelab::sdk::high_level {

namespace {

using AscendC::SoftMaxShapeInfo;

/// The product of all axes but the last, and the last.
std::pair<uint32_t, uint32_t> Flattened(const uint32_t* axes, int count)
{
    uint32_t rows = 1;
    for (int axis = 0; axis + 1 < count; ++axis) {
        rows *= axes[axis];
    }
    return count == 0 ? std::pair(0U, 0U) : std::pair(rows, axes[count - 1]);
}

/// Whether the card takes the tiling as it is, whatever the shape (observed).
bool TrustsTiling(const RowCall& call, const SoftMaxForm& form)
{
    return form.kind == SoftMaxForm::FlashV3
               ? !call.HasRegisters()
               : form.kind == SoftMaxForm::FlashV2 && !form.isNz && !form.config.isCheckTiling;
}

/// dav-2201 then runs code that knows neither padding nor a last, shorter piece.
void KeepToBasicBlocks(const RowCall& call, SoftMaxLayout& layout)
{
    if (!ExpectBasicBlock(call, layout.paddedRows, layout.paddedColumns)) {
        return;
    }
    layout.columns = layout.paddedColumns;
    call.Expect(layout.rowsPerPiece == 0 || layout.rows % layout.rowsPerPiece == 0, rules::BASIC_BLOCK_SHAPE,
                "has {} rows in pieces of {}", layout.rows, layout.rowsPerPiece);
}

}  // namespace

SoftMaxShapeInfo RowsOf(const AscendC::ShapeInfo& shape)
{
    const auto padded = Flattened(shape.shape, shape.shapeDim);
    const auto original = shape.originalShapeDim == 0 ? padded : Flattened(shape.originalShape, shape.originalShapeDim);
    return {padded.first, padded.second, original.first, original.second};
}

std::optional<SoftMaxLayout> SoftMaxLayout::Of(const RowCall& call, const SoftMaxForm& form,
                                               const SoftMaxTiling& tiling, const SoftMaxShapeInfo& given)
{
    SoftMaxShapeInfo shape = given;
    const bool isNarrow = !call.HasRegisters();
    if (TrustsTiling(call, form)) {
        const bool isSplit = tiling.splitM != 0 || tiling.srcM == 0 || !isNarrow;
        if (!call.HasTiling(tiling.srcK != 0 && isSplit, "its tiling function")) {
            return std::nullopt;
        }
        shape.srcM = tiling.srcM;
        shape.srcK = tiling.srcK;
    }
    if (isNarrow && !form.isNz && form.config.oriSrcM != 0 && form.config.oriSrcK != 0) {
        shape.oriSrcK = form.config.oriSrcK;
    }
    if (!call.Insist(shape.srcK != 0, rules::SOFTMAX_HAS_SHAPE, "has no shape")) {
        return std::nullopt;
    }
    // SimpleSoftMax reduces nothing.
    shape.oriSrcK = form.kind == SoftMaxForm::Simple ? shape.srcK : shape.oriSrcK;
    if (!call.Insist(
            shape.oriSrcK > 0 && shape.oriSrcK <= shape.srcK && (!form.isNz || shape.srcK % STRIP_COLUMNS == 0),
            rules::SOFTMAX_ROW, "has srcK = {} and oriSrcK = {}", shape.srcK, shape.oriSrcK)) {
        return std::nullopt;
    }
    const bool followsTiling = !form.isNz && tiling.srcM == shape.srcM && tiling.srcK == shape.srcK;
    const bool computesPadding = isNarrow && (followsTiling || form.kind > SoftMaxForm::Log);
    SoftMaxLayout layout = {.rows = computesPadding ? shape.srcM : std::min(shape.oriSrcM, shape.srcM),
                            .columns = shape.oriSrcK,
                            .paddedRows = shape.srcM,
                            .paddedColumns = shape.srcK,
                            .rowsPerPiece = followsTiling ? tiling.splitM : 0,
                            .isNz = form.isNz};
    if (isNarrow && form.isBasicBlock && !form.isNz && form.config.oriSrcK == 0) {
        KeepToBasicBlocks(call, layout);
    }
    return layout;
}

RowPlan SoftMaxLayout::Plan(const RowCall& call, int64_t copies, int64_t numbers, int64_t wideBytes) const
{
    const int64_t floats = copies * paddedColumns + (numbers == 0 ? 0 : FoldedColumns());
    const int64_t narrowBytes = std::max<int64_t>(rowsPerPiece, 1) * floats * FLOAT_BYTES;
    return {rows, floats + numbers, call.HasRegisters() ? wideBytes : narrowBytes, rowsPerPiece};
}

SoftMaxTensor::SoftMaxTensor(RowCall& call, const SoftMaxLayout& layout, const Operand& start, const char* role)
    : call_(call), layout_(layout)
{
    call.RequireType({vector::types::FLOAT}, start.type);
    whole_ = call.Use({start, layout.isNz ? layout.paddedRows : layout.rows, layout.paddedColumns}, role);
}

Matrix SoftMaxTensor::Strip(const Piece& piece, int64_t column) const
{
    return piece.Of({whole_.start + BytesOf(whole_.start.type, column * whole_.rows), whole_.rows, StripColumns()});
}

Matrix SoftMaxTensor::Read(const Piece& piece) const
{
    if (!IsStaged()) {
        return Strip(piece, 0);
    }
    const Matrix floats = call_.Scratch(piece.rows, whole_.columns);
    for (int64_t column = 0; column < floats.columns; column += StripColumns()) {
        call_.Move(floats.Columns(column, StripColumns()), Strip(piece, column));
    }
    return floats;
}

void SoftMaxTensor::Write(const Piece& piece, const Matrix& from) const
{
    for (int64_t column = 0; column < from.columns; column += StripColumns()) {
        call_.Store(Strip(piece, column).Columns(0, from.columns - column), from.Columns(column, StripColumns()));
    }
}

RowNumbers::RowNumbers(RowCall& call, const Operand& start, const char* role, int64_t rows, bool arePacked)
    : call_(&call)
{
    call.RequireType({vector::types::FLOAT}, start.type);
    if (!arePacked) {
        whole_ = call.Use({start, rows, C0(start.type)}, role);
    } else {
        whole_ = call.UseColumn(call.HasRegisters() ? start : call.PlacedInUb(start, role), role, rows);
    }
}

void RowNumbers::Write(const Piece& piece, const Matrix& column) const
{
    if (call_ != nullptr) {
        call_->Move(piece.Of(whole_), whole_.columns == 1 ? column : column.FirstColumnForAll());
    }
}

}  // namespace cubelab::sdk::high_level
