// An access as the race check remembers it, and the rule that says whether a later one is ordered after it.
#pragma once

#include "model/check/core_step.h"
#include "model/check/race/clock.h"
#include "model/isa/ordering.h"

namespace cubelab::check {

/// Who makes an access.
struct Actor {
    int16_t core;
    Pipe pipe;
    uint8_t lane;  // of the clocks that time it
    AccessKind kind;

    bool Writes() const { return kind != AccessKind::Read; }
    bool operator==(const Actor&) const = default;
};

/// The digest of a copy of nothing but zeros. Other digests are odd, and 0 stands for none.
inline constexpr uint32_t ALL_ZEROS = 2;

struct Use {
    Actor actor;
    int64_t sequence;
    CallSite site;
    ByteExtent extent;
    uint32_t digest = 0;  // of the values that a vector core copies out
};

/// Whether two cores write the same values to the same place.
inline bool AreTwins(const Use& one, const Use& other)
{
    return one.digest != 0 && one.digest == other.digest && one.extent == other.extent &&
           one.actor.core != other.actor.core;
}

/// Whether two writes leave the same values in either order.
inline bool AreInterchangeable(const Use& one, const Use& other)
{
    return AreTwins(one, other) || (one.digest == ALL_ZEROS && other.digest == ALL_ZEROS);
}

/// The use that is being checked.
struct Viewpoint {
    const Use& use;
    const Clock& clock;
    Overtaking overtakes;

    /// Uses of `earlier` from this sequence number on race with it, where they overlap.
    int64_t Horizon(const Actor& earlier) const
    {
        const Actor& later = use.actor;
        if (earlier.kind == later.kind && (later.kind == AccessKind::Read || later.kind == AccessKind::Atomic)) {
            return INT64_MAX;
        }
        if (earlier.core != later.core) {
            return clock.TimeOf(earlier.core, earlier.lane);
        }
        const bool isInOrder = earlier.pipe == later.pipe && !(earlier.Writes() ? overtakes.writes : overtakes.reads);
        return isInOrder ? INT64_MAX : clock[earlier.lane];
    }
};

}  // namespace cubelab::check
