// What an instruction reads beyond its tensor, in UB or L1, is garbage to it. But shipping code often runs from one
// view of a buffer into the next on purpose, so data counts only if it was written through a tensor apart from this.
#pragma once

#include "model/check/garbage/flow.h"

namespace cubelab::check {

/// The tensors through which one buffer was last written.
class Writers {
public:
    struct Writer {
        int64_t begin;
        int64_t end;    // of the tensor, or of a write past it
        CallSite site;  // none for a write through a pointer
        bool overruns;
    };

    void Clear() { writers_.clear(); }
    void NoteWrite(const Touch& touch);
    /// The latest whose tensor has some of these bytes, or null.
    const Writer* Of(const ByteExtent& bytes) const;

private:
    std::vector<Writer> writers_;  // the latest last
};

/// Marks such bytes for the time of one instruction.
class ForeignReads {
public:
    /// The touch is a read that overruns its tensor.
    void Spoil(const CoreStep& step, const Touch& touch, const Writers& writers, Shadow& shadow, Origins& origins,
               Suspicions& suspicions);
    /// Gives the bytes their own marks again, unless the instruction has written them.
    void Restore(const CoreStep& step);

private:
    struct Borrowed {
        Shadow* shadow;
        int memory;
        ByteExtent run;
        std::vector<std::pair<ByteExtent, Mark>> garbage = {};
    };

    std::vector<Borrowed> borrowed_;
};

}  // namespace cubelab::check
