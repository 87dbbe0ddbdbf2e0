#pragma once

#include "model/timing/trace.h"

namespace cubelab::timing {

/// A place on the timeline, in cycles since the cores started.
struct Moment {
    double time = 0;
    int16_t core = -1;
    Pipe pipe = Pipe::S;
};

/// Watches a trace being timed.
class Observer {
public:
    virtual ~Observer() = default;

    /// `transfer` is null unless the action touches GM.
    virtual void Worked(Moment start, double end, const Action& action, const Transfer* transfer) = 0;
    /// A pipe stood idle from `since` until `signal` came.
    virtual void Waited(Moment since, Moment signal, const Action& action) = 0;
};

}  // namespace cubelab::timing
