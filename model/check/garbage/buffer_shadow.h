// An on-chip buffer is a slot that is filled, used and filled again. When a refill covers only part of what was used,
// the rest is stale: it belongs to the step before, and counts as garbage.
#pragma once

#include "model/check/core_step.h"
#include "model/check/garbage/foreign_reads.h"

namespace cubelab::check {

class BufferShadow {
public:
    explicit BufferShadow(int64_t bytes) : shadow_(bytes), used_(bytes) {}

    Shadow& Bytes() { return shadow_; }
    Writers& GetWriters() { return writers_; }
    /// Whether an operand of Mmad has been dropped. Its bytes count as unwritten, which costs less than marking them.
    bool HasLeftovers() const { return hasLeftovers_; }
    void Reset();

    void NoteRead(const Touch& touch);
    /// Before the write itself.
    void NoteWrite(const CoreStep& step, const Touch& touch, Origins& origins);

private:
    /// In L0A and L0B an operand of an Mmad; elsewhere what one copy brought from GM.
    struct Filling {
        ByteExtent extent;
        CallSite site;
    };

    void Remember(const Filling& filling);
    void Expire(const Filling& old, const CoreStep& step, const Touch& refill, Origins& origins);

    Shadow shadow_;
    ByteSet used_;  // since they were brought from GM
    std::vector<Filling> fillings_;
    Writers writers_;
    bool hasLeftovers_ = false;
};

}  // namespace cubelab::check
