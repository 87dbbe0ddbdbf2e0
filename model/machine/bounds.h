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

struct Violation {
    Finding finding;
    bool stops = true;  // the launch, before the access is made
};

class BoundsCheck {
public:
    BoundsCheck(const Architecture& arch, const GlobalMemory& memory) : arch_(arch), memory_(memory) {}

    /// The quick answer for almost every access.
    bool IsPlainlyInside(const Region& region) const
    {
        const int64_t begin = region.Begin();
        const int64_t end = region.End();
        return region.start.space == Space::GM
                   ? InRecentAllocation(begin, end)
                   : 0 <= begin && begin <= end && end <= arch_.Capacity(region.start.space);
    }

    /// For one that is not plainly inside. The message completes a sentence that begins with the name of the call.
    std::optional<Violation> Check(const Access& access, bool isScalar);

    /// Whether a scalar access outside GM is to the program's own data.
    bool IsStaticData(int64_t address, int64_t bytes, bool isWrite);

    bool InRecentAllocation(int64_t begin, int64_t end) const
    {
        return std::ranges::any_of(recent_, [&](const Allocation& allocation) {
            const auto first = static_cast<int64_t>(allocation.begin);
            return first <= begin && begin <= end && end <= first + allocation.bytes;
        });
    }

private:
    const Architecture& arch_;
    const GlobalMemory& memory_;
    std::array<Allocation, 4> recent_;  // a matmul reads its operands and their scales in turn
    StaticData staticData_;
};

}  // namespace cubelab
