#pragma once

#include "model/machine/fiber_sanitizer.h"
#include "model/runtime/runtime.h"

namespace cubelab::test {

/// While it lasts, cores may race on purpose. TSan would report that, so under it they share one thread.
class RacesAllowed {
public:
    RacesAllowed() { CurrentDevice().SetThreads(CUBELAB_SANITIZES(thread) ? 1 : threads_); }
    ~RacesAllowed() { CurrentDevice().SetThreads(threads_); }

private:
    int threads_ = CurrentDevice().Threads();
};

}  // namespace cubelab::test
