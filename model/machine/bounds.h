// No instruction runs before its footprint is known to lie in a buffer or an allocation. That keeps a faulty kernel
// from touching the rest of the process.
#pragma once

#include <optional>

#include "model/chip/chip.h"
#include "model/isa/footprint.h"
#include "model/machine/global_memory.h"
#include "model/report/finding.h"

namespace cubelab {

/// The address ranges of the program's own constants and variables.
class StaticData {
public:
    struct Segment {
        int64_t begin;
        int64_t end;
        bool writable;
    };

    const Segment* Find(int64_t begin, int64_t end);

private:
    std::vector<Segment> segments_;  // read on first use
};

class BoundsCheck {
public:
    BoundsCheck(const Architecture& arch, const GlobalMemory& memory) : arch_(arch), memory_(memory) {}

    /// The message completes a sentence that begins with the name of the call.
    std::optional<Finding> Check(const Access& access, bool isScalar);

    /// Whether a scalar access outside GM is to the program's own data.
    bool IsStaticData(int64_t address, int64_t bytes, bool isWrite);

    bool InLastAllocation(int64_t begin, int64_t end) const
    {
        const auto first = static_cast<int64_t>(last_.begin);
        return first <= begin && begin <= end && end <= first + last_.bytes;
    }

private:
    std::optional<Finding> CheckGlobal(const Access& access, bool isScalar);

    const Architecture& arch_;
    const GlobalMemory& memory_;
    Allocation last_;
    StaticData staticData_;
};

}  // namespace cubelab
