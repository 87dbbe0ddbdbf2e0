#include "model/profile/program_timer.h"

#include <fmt/format.h>

#include "model/profile/profile.h"

namespace cubelab::profile {
namespace {

constexpr ptrdiff_t MOST_PROFILED_KERNELS = 8;

}  // namespace

ProgramTimer::ProgramTimer(timing::L2State l2, std::filesystem::path profileDirectory)
    : Recorder(std::bind_front(&ProgramTimer::Add, this)), l2_(l2), profileDirectory_(std::move(profileDirectory))
{
}

void ProgramTimer::Add(const LaunchInfo& launch, std::optional<timing::Trace> trace)
{
    auto kernel = std::ranges::find(kernels_, launch.kernelName, &Kernel::name);
    kernel = kernel != kernels_.end() ? kernel : kernels_.insert(kernel, {launch.kernelName});
    if (!trace) {
        ++kernel->untimed;
        return;
    }
    const timing::Prediction prediction = Predict(*trace, l2_);
    if (listener_) {
        listener_(prediction);
    }
    ++kernel->launches;
    kernel->microseconds += prediction.microseconds;
    if (!kernel->slowest || prediction.microseconds > kernel->slowest->microseconds) {
        kernel->slowest = prediction;
        if (!profileDirectory_.empty() && kernel - kernels_.begin() < MOST_PROFILED_KERNELS) {
            kernel->trace = std::move(trace);
        }
    }
}

void ProgramTimer::Finish(std::span<const Finding> findings) const
{
    std::fflush(stdout);
    std::vector<const timing::Trace*> traces;
    const Chip* chip = nullptr;
    for (const auto& [name, launches, untimed, microseconds, slowest, trace] : kernels_) {
        if (slowest) {
            chip = slowest->chip;
            fmt::print(stderr, "cubelab: {} is predicted to take {} on the {}{}, bound by {}\n", name,
                       timing::DescribeTime(microseconds / static_cast<double>(launches)), chip->name,
                       launches > 1 ? fmt::format(" (the mean of {} launches)", launches) : "",
                       slowest->Loads()[0].what);
        }
        if (untimed > 0) {
            fmt::print(stderr, "cubelab: {} issues more than {} million instructions, too many to time\n", name,
                       MOST_INSTRUCTIONS / 1'000'000);
        }
        if (trace) {
            traces.push_back(&*trace);
        }
    }
    if (chip != nullptr) {
        fmt::print(stderr, "cubelab: this is {}\n", timing::DescribeTrust(*chip));
    }
    if (!profileDirectory_.empty()) {
        WriteProfile(profileDirectory_, traces, l2_, findings);
    }
}

}  // namespace cubelab::profile
