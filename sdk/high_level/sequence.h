// One high-level call, which issues basic instructions under its own name. Not for kernels to include.
#pragma once

#include "sdk/high_level/matrix.h"
#include "sdk/high_level/work_buffer.h"
#include "sdk/lower/vector/vector_call.h"

/// Declares `call`, in a function that the kernel calls directly. A cube core returns at once.
#define CUBELAB_SEQUENCE(api)                                \
    const Sequence call({api, __builtin_return_address(0)}); \
    if (!call.IsFor(CoreKind::Vector))                       \
    return

namespace cubelab::sdk::high_level {

/// A matrix, or a number in the type of the step's other source.
using Source = std::variant<Matrix, double>;

/// The number as a scalar operand of that type.
uint64_t PatternIn(DType type, double value);

class Sequence : public vector::VectorCall {
public:
    using VectorCall::VectorCall;
    Sequence(const Sequence&) = delete;
    /// Stops the launch if Insist has failed. Otherwise tells the checker that the used part of a work buffer that was
    /// taken now holds no data.
    virtual ~Sequence();

    /// dav-3510 has registers for what dav-2201 keeps in the work buffer.
    bool HasRegisters() const { return Arch().vectorRegisterBytes != 0; }

    /// Checks the number of elements. On dav-2201 a call leaves the mask full, and on dav-3510 as it was.
    int64_t Counted(int64_t count) const;

    /// Like Expect, for a rule without which there is no result. The caller returns, and the launch then stops, so that
    /// nothing that needed the result is blamed.
    template <class... Values>
    bool Insist(bool isKept, const Rule& rule, fmt::format_string<Values...> facts, Values&&... values) const
    {
        if (!isKept && !refusal_) {
            refusal_ = Breach(rule, fmt::vformat(facts, fmt::make_format_args(values...)));
        }
        return isKept;
    }
    /// Warns of a destination that overlaps a source, unless they start together.
    void ExpectApartOrInPlace(const Matrix& to, const Matrix& from) const;

    /// The buffer to use, as elements of `type`. Insists on `leastBytes`.
    std::optional<WorkBuffer> Take(WorkBuffer work, DType type, int64_t leastBytes) const;
    /// Reports a buffer that the call was given, if its first `usedBytes` overlap the operand's `bytes`.
    /// Those bytes count as overwritten.
    void RequireApart(const WorkBuffer& work, int64_t usedBytes, const Operand& operand, int64_t bytes) const;

    /// The vendor's sequences keep their own instructions apart, and end in a barrier too.
    void Barrier() const { Issue(isa::Barrier{}, Pipe::V); }
    virtual void Step(const isa::VectorMap& map) const
    {
        Run(map);
        Barrier();
    }
    virtual void ReducingStep(const isa::VectorReduce& reduce) const
    {
        Run(reduce);
        Barrier();
    }

    // Each of these is one step or a few, over the rows and columns of `to`.

    /// A row of the vector table. The call answers for the types.
    void Compute(isa::VectorRow row, const Matrix& to, const Source& a, const Source& b = 0.0) const;
    /// Copies, casts or fills.
    void Move(const Matrix& to, const Source& from, Rounding rounding = Rounding::NearestEven) const;
    /// Moves a result to `to`, unless it was made there.
    void Store(const Matrix& to, const Matrix& from) const;
    /// Gives the first column of `to` a result for each row. A row longer than 256 bytes is first folded into
    /// `scratch`, 256 bytes at a time, so that needs 256 bytes for each row.
    void ReduceRows(isa::ReduceOp op, const Matrix& to, const Matrix& from, const Operand& scratch) const;
    /// The same, with `folded` for the scratch. That is at most 256 bytes wide, and may be the first columns of `from`.
    void FoldRows(isa::ReduceOp op, const Matrix& to, const Matrix& from, const Matrix& folded) const;

protected:
    /// For a buffer that the card may leave as it was.
    void SpareWork() const { used_.isSpared = true; }

private:
    struct UsedWork {
        Operand start;
        int64_t bytes = 0;
        bool isTaken = false;
        bool isSpared = false;
    };

    mutable UsedWork used_;
    mutable std::optional<Finding> refusal_;
};

}  // namespace cubelab::sdk::high_level
