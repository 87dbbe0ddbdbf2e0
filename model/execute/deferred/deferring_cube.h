// Almost every byte that a matmul copies to L1 and on to L0 is read by Mmad alone, so the copies need not happen. The
// buffers of a cube core record where in GM such bytes are (windows.h), and its Mmads gather into one that reads them
// there (mmad_chain.h). Any other access to a buffer, and any change to that part of GM (loans.h), first brings the
// real bytes up to date. No kernel can tell the difference, unless the host writes GM through a raw pointer, as it
// cannot on the card, and a later launch then uses what an earlier one left in L1 or L0.
#pragma once

#include <mutex>

#include "model/chip/chip.h"
#include "model/execute/deferred/loans.h"
#include "model/execute/deferred/mmad_chain.h"
#include "model/execute/deferred/windows.h"

namespace cubelab {

class DeferringCube {
public:
    DeferringCube(const Architecture& arch, const MemoryView& buffers, Loans& loans);

    const MemoryView& Buffers() const { return buffers_; }

    /// For the cube core and its vector cores, from any thread. The footprint is within bounds.
    void Execute(const Operation& operation, const Footprint& footprint, const MemoryView& memory);
    /// What L1, L0A or L0B holds.
    std::byte ByteAt(const Operand& at);
    /// Does all that has been put off.
    void CatchUp();

private:
    // False, with nothing done, for an instruction that has to run now.
    bool Defer(const isa::Copy& copy, const Footprint& footprint);
    bool Defer(const isa::ToNz& copy, const Footprint& footprint);
    bool Defer(const isa::LoadFractals& load, const Footprint& footprint);
    bool Defer(const isa::LoadImage& load, const Footprint& footprint);
    bool Defer(const isa::Mmad& mmad, const Footprint& footprint);
    template <class Other>
    bool Defer(const Other& /*instruction*/, const Footprint& /*footprint*/)
    {
        return false;
    }

    void DeferMatrix(const isa::ToNz& copy);
    template <int TRANSPOSE_BITS>
    void DeferGrid(const isa::LoadFractals& load);
    void MoveSquare(const isa::LoadFractals& load, int64_t from, int64_t to);
    void RunNow(const Operation& operation, const Footprint& footprint, const MemoryView& memory);
    void RunChains(const Region& inL0C);
    Windows* WindowsOf(Space space);

    const MemoryView buffers_;
    Loans& loans_;
    std::mutex mutex_;
    Windows l1_;
    Windows l0a_;
    Windows l0b_;
    std::vector<MmadChain> chains_;  // no two overlap
    bool windowsPay_ = true;         // not for the narrow floats, whose Mmad reads the buffers
};

}  // namespace cubelab
