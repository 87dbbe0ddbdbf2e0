// A batch is some lanes of one repeat. Its elements are packed side by side for the arithmetic, whatever the mask and
// the strides; an element of less than a byte gets a byte of its own.
#pragma once

#include "model/execute/execute.h"

namespace cubelab::vector {

inline constexpr int64_t BATCH_LANES = 512;

/// Room for a batch of the widest elements.
struct alignas(64) Staging {
    std::byte bytes[BATCH_LANES * sizeof(uint64_t)];
};

class Batch {
public:
    Batch(const MemoryView& memory, const isa::Lanes& lanes, int64_t repeat, int64_t begin, int64_t end);

    /// The lanes that take part.
    int64_t Count() const { return count_; }

    /// The operand's own bytes where they are packed already, otherwise null.
    std::byte* InPlace(const isa::LaneOperand& operand) const;
    /// The packed elements, in UB or in `staging`.
    const std::byte* Read(const isa::LaneOperand& operand, Staging& staging) const;
    void Write(const isa::LaneOperand& operand, const std::byte* packed) const;

    /// Calls `visit` for each lane that takes part, with its number in the whole instruction.
    template <class Visit>
    void ForEachLane(Visit visit) const
    {
        lanes_.ForEachRun(begin_, end_, [&](int64_t first, int64_t count) {
            for (int64_t lane = first; lane < first + count; ++lane) {
                visit(repeat_ * lanes_.perRepeat + lane);
            }
        });
    }

private:
    template <class Visit>
    void ForEachPiece(const isa::LaneOperand& operand, Visit visit) const;

    std::byte* ub_;
    const isa::Lanes& lanes_;
    int64_t repeat_;
    int64_t begin_;
    int64_t end_;
    int64_t count_ = 0;
};

template <class Visit>
void ForEachBatch(const MemoryView& memory, const isa::Lanes& lanes, Visit visit)
{
    for (int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
        for (int64_t begin = 0; begin < lanes.In(repeat); begin += BATCH_LANES) {
            visit(Batch(memory, lanes, repeat, begin, std::min(begin + BATCH_LANES, lanes.In(repeat))));
        }
    }
}

}  // namespace cubelab::vector
