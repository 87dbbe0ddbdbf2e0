// One instruction as the checks see it.
#pragma once

#include <span>
#include <string>

#include "model/check/byte_extent.h"
#include "model/isa/cross_route.h"
#include "model/report/tally.h"

namespace cubelab::check {

/// The buffers of a slot: one of each space, and the second vector core's UB in the place of GM.
inline constexpr int BUFFERS_PER_SLOT = SPACE_COUNT;

constexpr int BufferIndex(int slot, Space space, int subBlock)
{
    return slot * BUFFERS_PER_SLOT + (space == Space::UB && subBlock != 0 ? 0 : static_cast<int>(space));
}

/// A region of a footprint, in one memory.
struct Touch {
    AccessKind kind;
    const Operand* start;
    int memory;                      // the number of a GM allocation, or a BufferIndex
    int64_t base;                    // the address of that memory
    ByteExtent extent;               // from there
    const CallSite* site = nullptr;  // of its instruction, or of its step in a register function

    bool InGm() const { return start->space == Space::GM; }
    bool Reads() const { return kind != AccessKind::Write; }
    bool Writes() const { return kind != AccessKind::Read; }
};

struct CoreStep {
    const LaunchInfo& launch;
    const CoreId& core;
    int coreIndex;  // its FlatIndex
    const Instruction& instruction;
    const MemoryView& values;  // as they are before the instruction
    Tally& tally;
    std::span<const Touch> touches = {};
    bool isWhole = true;  // false when the touches leave out bytes that lie in no allocation
    /// A check has reported an error that accounts for whatever the instruction computes. Later checks then say no
    /// more.
    mutable bool isExplained = instruction.isExplained;

    template <class Op>
    const Op* As() const
    {
        return std::get_if<Op>(&instruction.operation);
    }

    const Architecture& Arch() const { return *launch.chip->arch; }

    /// Notes a finding whose first site is this instruction. Its message follows the names of the call and the core.
    template <class Describe>
    void Note(const char* rule, const void* otherSite, Describe describe) const
    {
        tally.Note({rule, instruction.site.returnAddress, otherSite}, coreIndex, [&] { return Completed(describe()); });
    }

    Finding Completed(Finding finding) const { return Completed(std::move(finding), instruction.site); }
    Finding Completed(Finding finding, const CallSite& site) const;
};

/// Whether the cube core and the vector cores of a slot can write each other's buffers.
bool SharesBuffers(const LaunchInfo& launch);

/// As in "cube core 3".
std::string CoreName(const LaunchInfo& launch, int coreIndex);

}  // namespace cubelab::check
