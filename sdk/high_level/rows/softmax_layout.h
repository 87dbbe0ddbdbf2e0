// The shape that a call of the SoftMax family works on, and its tensors in that shape. Not for kernels to include.
#pragma once

#include "sdk/high_level/rows/row_call.h"
#include "sdk/high_level/rows/softmax.h"

namespace cubelab::sdk::high_level {

/// In NZ, a strip of this many columns has all rows, and the strips follow one another.
inline constexpr int64_t STRIP_COLUMNS = 16;

struct SoftMaxLayout {
    int64_t rows;        // that are computed
    int64_t columns;     // that count towards a row's sum and maximum
    int64_t paddedRows;  // of a strip
    int64_t paddedColumns;
    int64_t rowsPerPiece;  // 0 where the call splits its rows by itself
    bool isNz;

    /// The card follows the tiling if that is for this shape. Reports a call without a usable shape.
    static std::optional<SoftMaxLayout> Of(const RowCall& call, const SoftMaxForm& form, const SoftMaxTiling& tiling,
                                           const AscendC::SoftMaxShapeInfo& given);

    /// The columns into which a row is folded to reduce it.
    int64_t FoldedColumns() const { return columns <= FLOAT_LANES ? 0 : isNz ? STRIP_COLUMNS : FLOAT_LANES; }

    /// For a call that keeps `copies` of each row and a few numbers about it. `wideBytes` is what dav-3510 asks for.
    RowPlan Plan(const RowCall& call, int64_t copies, int64_t numbers, int64_t wideBytes) const;
};

/// A source or a result, in ND or NZ.
class SoftMaxTensor {
public:
    SoftMaxTensor(RowCall& call, const SoftMaxLayout& layout, const Operand& start, const char* role);

    /// Whether the steps work on a copy of it.
    bool IsStaged() const { return layout_.isNz || whole_.start.type != DType::Fp32; }

    /// The piece's part of the strip that starts at `column`. ND is one strip.
    Matrix Strip(const Piece& piece, int64_t column) const;
    int64_t StripColumns() const { return layout_.isNz ? STRIP_COLUMNS : layout_.paddedColumns; }

    /// As rows of floats.
    Matrix Read(const Piece& piece) const;
    /// From rows of floats, which may leave out padding.
    void Write(const Piece& piece, const Matrix& from) const;

private:
    RowCall& call_;
    const SoftMaxLayout& layout_;
    Matrix whole_;
};

/// A number for each row: repeated to fill a block, or alone.
class RowNumbers {
public:
    RowNumbers() = default;
    RowNumbers(RowCall& call, const Operand& start, const char* role, int64_t rows, bool arePacked = false);

    Matrix Read(const Piece& piece) const { return piece.Of(whole_).Columns(0, 1); }
    /// Does nothing for a tensor that the call does not have.
    void Write(const Piece& piece, const Matrix& column) const;

private:
    const RowCall* call_ = nullptr;
    Matrix whole_;
};

}  // namespace cubelab::sdk::high_level
