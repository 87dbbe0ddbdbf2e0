#pragma once

#include "model/timing/trace.h"

namespace cubelab::timing {

/// When a core does something, in cycles since the cores started.
struct Moment {
    double time = 0;
    const Action* action = nullptr;
    int core = 0;
};

/// Watches a trace being timed.
class Observer {
public:
    virtual ~Observer() = default;

    /// `transfer` is null unless the action touches GM.
    virtual void Worked(Moment start, double end, const Transfer* transfer) = 0;
    /// A pipe stood idle from `since` until `signal` came.
    virtual void Waited(Moment since, Moment signal) = 0;
};

}  // namespace cubelab::timing
