// Lets Ctrl-C stop native work that uses the device.
#pragma once

#include <functional>
#include <optional>

namespace cubelab::python {

/// Python runs signal handlers only on its main thread, with the GIL. So `work` goes to another thread, and this one
/// runs them meanwhile. If one raises, the device stops launching, and that exception follows when `work` has ended.
void RunInterruptibly(const std::function<void()>& work);

template <class Work>
auto Interruptibly(const Work& work)
{
    std::optional<decltype(work())> result;
    RunInterruptibly([&] { result.emplace(work()); });
    return std::move(*result);
}

}  // namespace cubelab::python
