// Mmads that follow each other along K into one tile of L0C, put off until they can run as one deep multiplication.
// The sums are the same, in the same order. Rows that are windows on one matrix are read from GM then; the chain keeps
// copies of all others, and so depends on no buffer but L0C.
#pragma once

#include <vector>

#include "model/execute/deferred/windows.h"
#include "model/execute/mmad.h"

namespace cubelab {

class MmadChain {
public:
    /// An Mmad, with the plain rows that its operands have.
    struct Link {
        Link(const isa::Mmad& mmad, const MemoryView& memory, Windows& l0a, Windows& l0b);

        const isa::Mmad& mmad;
        Windows& l0a;
        Windows& l0b;
        simd::MultiplyJob job;
    };

    /// Reads L0C, which must be up to date.
    explicit MmadChain(const Link& first);

    /// False, with nothing done, when `link` does not carry on where the chain ends.
    bool Extend(const Link& link);
    bool Overlaps(const Region& inL0C) const { return inL0C.Begin() < cEnd_ && cBegin_ < inL0C.End(); }
    /// Once.
    void Run();

private:
    struct alignas(BLOCK_BYTES) Block {
        Block() {}  // NOLINT(modernize-use-equals-default): that would zero the bytes

        std::byte bytes[BLOCK_BYTES];
    };

    /// The rows of an operand that are not plain, one block of depth after another.
    struct KeptRows {
        void Append(Windows& buffer, int64_t first, int64_t rowStride, int64_t blocks, int64_t depthStride);

        int64_t rows;
        std::vector<Block> kept;
    };

    /// The storage of chains that have run on this thread. New pages would cost more than the copies.
    static std::vector<std::vector<Block>>& Spares();

    void KeepOtherRows(const Link& link);

    simd::MultiplyJob job_;
    int64_t cBegin_;
    int64_t cEnd_;
    bool maySaturate_;  // then each Mmad's own sum matters
    KeptRows a_;
    KeptRows b_;
    std::vector<std::byte> bias_;
};

}  // namespace cubelab
