#include "tools/tune/rehearsal.h"

#include <mutex>

#include "model/runtime/runtime.h"
#include "model/timing/recorder.h"
#include "tools/data/refuse.h"
#include "tools/gemm/device_data.h"

namespace cubelab::tune {
namespace {

/// Even the fewest instructions that a step takes would be too many: two loads from GM and from L1, Mmad, and flags.
bool IsSurelyTooLong(const gemm::Plan& plan)
{
    constexpr double LEAST_PER_MMAD = 7;
    const auto& [m, n, k] = plan.config.l0;
    return plan.problem.MultiplyAdds() / m / n / k * LEAST_PER_MMAD > timing::Recorder::MOST_INSTRUCTIONS;
}

}  // namespace

timing::Trace Rehearse(const gemm::Plan& plan)
{
    gemm::RequireDeviceMemory(plan);
    std::optional<timing::Trace> trace;
    if (!IsSurelyTooLong(plan)) {
        const gemm::Kernel kernel(plan);
        timing::Recorder recorder(
            [&](const LaunchInfo&, std::optional<timing::Trace> made) { trace = std::move(made); });
        static std::mutex mutex;  // the device has one chip at a time
        const std::scoped_lock lock(mutex);
        const gemm::DeviceData blank(plan);
        bool succeeded = false;
        CurrentDevice().Rehearse(recorder, [&] { succeeded = kernel.Launch(plan, blank.GetAddresses(), 1); });
        if (!succeeded) {
            throw std::runtime_error("the kernel failed");
        }
    }
    if (!trace) {
        data::Refuse(
            "the kernel issues more than {} million instructions, too many to time: use larger tiles, or time "
            "a part of the problem",
            timing::Recorder::MOST_INSTRUCTIONS / 1'000'000);
    }
    return std::move(*trace);
}

}  // namespace cubelab::tune
