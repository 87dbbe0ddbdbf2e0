// A call that works along rows. Its algorithm is written once, as steps on matrices. On dav-2201 each step is an
// instruction, and what lies between the steps is in the work buffer. On dav-3510 that is in registers, and the steps
// become vector functions. Not for kernels to include.
#pragma once

#include <boost/container/static_vector.hpp>

#include "sdk/high_level/sequence.h"

/// Declares `call`, in a function that the kernel calls directly. A cube core returns at once.
#define CUBELAB_ROW_CALL(api)                         \
    RowCall call({api, __builtin_return_address(0)}); \
    if (!call.IsFor(CoreKind::Vector))                \
    return

namespace cubelab::sdk::high_level {

inline constexpr int64_t FLOAT_BYTES = sizeof(float);
inline constexpr int64_t FLOAT_LANES = vector::LanesPerRepeat(DType::Fp32);

/// A call's rows, and what they ask of its work buffer.
struct RowPlan {
    int64_t rows;
    int64_t floatsPerRow;      // of Scratch
    int64_t cardBytes;         // that the card needs
    int64_t rowsPerPiece = 0;  // on dav-2201; 0 for as many as fit
    int64_t sharedFloats = 0;  // of Scratch that outlives the pieces
    bool mayNeedLess = false;  // on dav-3510, where `cardBytes` is then only what the documents ask for
};

/// Some neighbouring rows.
struct Piece {
    int64_t first;
    int64_t rows;

    Matrix Of(const Matrix& whole) const { return whole.Rows(first, rows); }
};

class RowCall : public Sequence {
public:
    using Sequence::Sequence;
    using PieceWork = std::function<void(const Piece&)>;

    /// An operand, which is checked. Each row starts at a multiple of `alignment`.
    Matrix Use(const Matrix& operand, const char* role, int64_t alignment = BLOCK_BYTES);
    /// One with an element for each row, side by side.
    Matrix UseColumn(const Operand& start, const char* role, int64_t rows);
    /// One with an element for each column.
    Matrix UseRow(const Operand& start, const char* role, int64_t columns);

    /// Reports a tiling that no host function has filled.
    bool HasTiling(bool isFilled, const char* function) const;

    /// Takes the work buffer, and runs `body` if that is large enough. Steps are made only in there.
    void WithWork(const WorkBuffer& given, const RowPlan& plan, const std::function<void()>& body);
    /// Each piece reuses the scratch of the one before.
    void ForEachPiece(const RowPlan& plan, const PieceWork& body);
    /// Both of those.
    void InPieces(const WorkBuffer& given, const RowPlan& plan, const PieceWork& body);

    Matrix Scratch(int64_t rows, int64_t columns, DType type = DType::Fp32);
    /// Where to compute what is to become `result`: there, if it is of that type and the steps are in UB.
    Matrix Draft(const Matrix& result, DType type = DType::Fp32);
    /// Cast into scratch, unless it is floats already.
    Matrix AsFloats(const Matrix& from);

    /// Gives the first column of `to` the sum of each row, as one binary tree.
    void SumRows(const Matrix& to, const Matrix& from);
    /// Gives `to` the sum of each block of 32 bytes. A row is at most 256 bytes.
    void SumBlocks(const Matrix& to, const Matrix& from) const;
    /// Adds the rows of `from` to the one of `sums`, in order.
    void AddRows(const Matrix& sums, const Matrix& from) const;

    void Step(const isa::VectorMap& map) const override;
    void ReducingStep(const isa::VectorReduce& reduce) const override;

private:
    bool TakeWork(const WorkBuffer& given, const RowPlan& plan);
    void StartFunction(const WorkBuffer& given, const RowPlan& plan);
    void IssueFunction();
    void NoteAccesses(const Footprint& footprint) const;
    void RecordSteps(const isa::VectorMap& map) const;

    boost::container::static_vector<Matrix, 12> operands_;
    WorkBuffer work_;
    Operand scratch_;
    int64_t scratchBytes_ = 0;
    int64_t takenBytes_ = 0;
    int64_t mostTakenBytes_ = 0;
    std::shared_ptr<isa::RegisterProgram> program_;  // on a chip with registers
};

/// For a call with isBasicBlock, for which dav-2201 runs code that knows only whole repeats. Returns whether a row is
/// that.
bool ExpectBasicBlock(const RowCall& call, int64_t rows, int64_t columns);

}  // namespace cubelab::sdk::high_level
