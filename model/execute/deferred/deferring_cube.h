// Almost every byte that a matmul copies to L1 and on to L0 is read by Mmad alone, so the copies need not happen. The
// buffers of a cube core record where in GM such bytes are (windows.h), and its Mmads gather into one that reads them
// there (mmad_chain.h). Any other access to a buffer, and any change to that part of GM (loans.h), first brings the
// real bytes up to date. No kernel can tell the difference.
#pragma once

#include <mutex>

#include "model/chip/chip.h"
#include "model/execute/deferred/loans.h"
#include "model/execute/deferred/mmad_chain.h"
#include "model/execute/deferred/windows.h"

namespace cubelab {

class DeferringCube {
public:
    /// `cubeBytes` holds all buffers of the cube core. The view also has the UBs of its vector cores.
    DeferringCube(const Architecture& arch, const MemoryView& buffers, std::span<std::byte> cubeBytes, Loans& loans);

    const MemoryView& Buffers() const { return buffers_; }

    /// Before any core of a launch runs: the buffers of the core with this view lose what earlier launches left.
    void Wipe(CoreKind kind, const MemoryView& memory);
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
    Scratchpad& UbOf(const MemoryView& memory, int subBlock);
    void NoteWrite(const Region& region, const MemoryView& memory);

    const MemoryView buffers_;
    Loans& loans_;
    std::mutex mutex_;
    Scratchpad cubeBytes_;
    std::array<Scratchpad, VECTOR_CORES_PER_CUBE> ubs_;
    bool wasUsed_ = false;  // since the last Wipe
    Windows l1_;
    Windows l0a_;
    Windows l0b_;
    std::vector<MmadChain> chains_;  // no two overlap
    bool windowsPay_ = true;         // not for the narrow floats, whose Mmad reads the buffers
};

}  // namespace cubelab
