// A batch is some lanes of one repeat. Its elements are packed side by side for the arithmetic, whatever the mask and
// the strides; an element of less than a byte gets a byte of its own.
#pragma once

#include "model/execute/execute.h"
#include "model/execute/vector/compute.h"

namespace cubelab::vector {

/// Between packed elements and `count` lanes, from `first` on, of an operand whose lane 0 is at `start`.
void PackLanes(std::byte* packed, const std::byte* start, const isa::LaneStrides& strides, int64_t first,
               int64_t count);
void UnpackLanes(const std::byte* packed, std::byte* start, const isa::LaneStrides& strides, int64_t first,
                 int64_t count);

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
        lanes_.ForEachLane(begin_, end_, [&](int64_t lane) { visit(repeat_ * lanes_.perRepeat + lane); });
    }

private:
    std::byte* Start(const isa::LaneOperand& operand) const;

    std::byte* ub_;
    const isa::Lanes& lanes_;
    int64_t repeat_;
    int64_t begin_;
    int64_t end_;
    int64_t count_ = 0;
    bool isOneRun_ = false;  // from `begin_` on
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
