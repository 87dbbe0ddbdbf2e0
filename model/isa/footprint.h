// What each instruction reads and writes. Describing it here once gives a new instruction its bounds checks.
#pragma once

#include <boost/container/small_vector.hpp>

#include "model/isa/instruction.h"

namespace cubelab {

/// `Update` reads and writes; `Atomic` does so without racing with its like.
enum class AccessKind : uint8_t { Read, Write, Update, Atomic };

struct Access {
    AccessKind kind;
    Region region;
    int64_t paddingBytes = 0;        // at its end, which may be there only to fill a fractal
    const CallSite* site = nullptr;  // of the step, in an instruction that is made of several calls

    const CallSite& SiteIn(const Instruction& instruction) const { return site != nullptr ? *site : instruction.site; }
};

/// No region of it is empty.
using Footprint = boost::container::small_vector<Access, 8>;

Footprint FootprintOf(const Operation& operation);

}  // namespace cubelab
