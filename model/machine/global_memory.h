// GM is host memory. Unused address space surrounds each allocation, so that a stray access lands in none of the
// others and can be described by the one that it missed.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/host/mapping.h"
#include "model/machine/device.h"

namespace cubelab {

class GlobalMemory {
public:
    /// At least this much can be read on either side of an allocation, as zeros.
    static constexpr int64_t MIN_MARGIN = MIB;

    /// Null when the host has no room.
    void* Allocate(int64_t bytes);
    bool Free(void* address);
    int64_t AllocatedBytes() const { return allocatedBytes_; }

    std::vector<Allocation> Allocations() const;

    /// The allocation that `address` is in, or in whose surroundings it is.
    std::optional<Allocation> Around(uintptr_t address) const;

private:
    struct Entry {
        Mapping mapping;
        Allocation allocation;
    };

    std::map<uintptr_t, Entry> byMappingEnd_;
    int64_t allocatedBytes_ = 0;
};

}  // namespace cubelab
