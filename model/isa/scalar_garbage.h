// What the checker and a core tell each other, so that garbage is followed through the kernel's own scalar code.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/isa/call_site.h"
#include "model/isa/region.h"

namespace cubelab::isa {

/// What a core has learnt by running on from a read of garbage with other values.
struct GarbageUse {
    bool isFollowed = false;             // a later instruction gets a Dependence
    bool isUnused = false;               // the block ends in the same way for every value
    bool causesFault = false;            // the value that was read stops the launch, and another would not
    std::optional<CallSite> otherStore;  // to GM, which only another value leads to
};

/// The checker fills this in when a scalar read meets garbage.
struct GarbageRead {
    uint8_t mark = 0;           // the checker's name for it; 0 for none
    std::vector<uint8_t> bits;  // of each byte read, those that are garbage
    std::function<void(const GarbageUse&)> conclude;
};

/// How an instruction would differ if earlier garbage had another value.
struct Dependence {
    uint8_t mark = 0;
    bool differs = false;             // it would have other arguments, or be left out
    std::vector<Region> otherWrites;  // to UB, by instructions that would come just before it
};

}  // namespace cubelab::isa
