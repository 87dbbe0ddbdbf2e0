// Lets Ctrl-C stop native work that uses the device.
#pragma once

#include <chrono>
#include <future>

#include "model/machine/device.h"
#include "python/native/bindings.h"

namespace cubelab::python {

/// Python runs signal handlers only on its main thread, with the GIL. So `work` gets a thread of its own, and this one
/// runs them meanwhile. If one raises, the device stops launching, and that exception follows when `work` has ended.
template <class Work>
auto Interruptibly(const Work& work)
{
    constexpr std::chrono::milliseconds BETWEEN_CHECKS(50);
    auto result = std::async(std::launch::async, work);
    while (WithoutGil([&] { return result.wait_for(BETWEEN_CHECKS); }) != std::future_status::ready) {
        if (PyErr_CheckSignals() != 0) {
            WithoutGil([&] {
                Device::Instance().SetInterrupted(true);
                result.wait();
                Device::Instance().SetInterrupted(false);
            });
            throw nb::python_error();
        }
    }
    return result.get();
}

}  // namespace cubelab::python
