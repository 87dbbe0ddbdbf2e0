// The on-chip buffers of every core, and the stacks of their scalar code.
#pragma once

#include <memory>
#include <span>

#include "model/chip/chip.h"
#include "model/execute/deferred/deferring_cube.h"
#include "model/host/mapping.h"

namespace cubelab {

class ChipMemory {
public:
    static constexpr int64_t STACK_BYTES = MIB;

    /// Throws std::bad_alloc when the host refuses the address space.
    explicit ChipMemory(const Chip& chip);

    void AddCubeBuffers(int cubeCore, MemoryView& view) const;
    std::byte* UnifiedBuffer(int vectorCore) const;
    /// Touching the bytes just below or above it is a fault.
    std::span<std::byte> Stack(int core) const;
    Loans& GetLoans() { return loans_; }

private:
    Mapping cubeBuffers_;
    Mapping unifiedBuffers_;
    Mapping stacks_;
    Loans loans_;
    std::vector<std::unique_ptr<DeferringCube>> cubes_;
};

}  // namespace cubelab
