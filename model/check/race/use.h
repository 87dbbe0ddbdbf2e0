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
    bool isCached = false;  // through the scalar unit's cache

    bool Writes() const { return kind != AccessKind::Read; }
    bool operator==(const Actor&) const = default;
};

/// What is known of the values that a write leaves.
enum class Values : uint8_t { Unknown, Zeros, SameAsRival };

struct Use {
    Actor actor;
    int64_t sequence;
    CallSite site;
    ByteExtent extent;
    Values values = Values::Unknown;
};

/// Whether two writes leave the same values in either order.
inline bool AreInterchangeable(const Use& one, const Use& other)
{
    return one.values != Values::Unknown && one.values == other.values;
}

/// A write this small may be a flag that another core polls.
inline bool MayBeFlag(const Use& use)
{
    return use.actor.Writes() && use.extent.end - use.extent.begin <= isa::FLAG_BYTES;
}

/// A use of GM, and what was complete when a write began.
struct PastUse {
    Use use;
    Clock clock;
};

/// How far the scalar unit of another core is known to have come.
inline int64_t ProgressOf(int core, const Clock& clock)
{
    return std::max(clock.TimeOf(core, ISSUE_LANE), clock.TimeOf(core, static_cast<int>(Pipe::S)));
}

/// Whether the use is complete at that time of `core`. Any signal that follows a scalar store orders it (assumed).
inline bool IsBefore(const Use& use, int core, const Clock& clock)
{
    const Actor& actor = use.actor;
    if (actor.pipe == Pipe::S) {
        return use.sequence < (actor.core == core ? clock[ISSUE_LANE] : ProgressOf(actor.core, clock));
    }
    return use.sequence < (actor.core == core ? clock[actor.lane] : clock.TimeOf(actor.core, actor.lane));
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
