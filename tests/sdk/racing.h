#pragma once

#include "model/machine/device.h"
#include "model/machine/fiber_sanitizer.h"

namespace cubelab::test {

/// While it lasts, cores may race on purpose. TSan would report that, so under it they share one thread.
class RacesAllowed {
public:
    RacesAllowed() { Device::Instance().SetThreads(CUBELAB_SANITIZES(thread) ? 1 : threads_); }
    ~RacesAllowed() { Device::Instance().SetThreads(threads_); }

private:
    int threads_ = Device::Instance().Threads();
};

}  // namespace cubelab::test
