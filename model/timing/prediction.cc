#include "model/timing/prediction.h"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <map>

namespace cubelab::timing {
namespace {

const char* WorkOf(CoreKind kind, Pipe pipe)
{
    switch (pipe) {
        case Pipe::S: return "scalar issue";
        case Pipe::V: return "the vector unit";
        case Pipe::M: return "the cube";
        case Pipe::MTE1: return "loads from L1 (MTE1)";
        case Pipe::MTE2: return kind == CoreKind::Cube ? "loads from GM (MTE2)" : "the vector cores' loads (MTE2)";
        case Pipe::MTE3: return "stores (MTE3)";
        default: return "Fixpipe";
    }
}

}  // namespace

L2State FindL2State(std::string_view name)
{
    if (!boost::iequals(name, "cold") && !boost::iequals(name, "warm")) {
        throw std::invalid_argument(fmt::format("'{}' is neither cold nor warm", name));
    }
    return boost::iequals(name, "cold") ? L2State::Cold : L2State::Warm;
}

double Prediction::BusyShare(CoreKind kind, Pipe pipe) const
{
    double busy = 0;
    double all = 0;
    for (const CoreTime& core : cores) {
        busy += core.id.kind == kind ? core.busyMicroseconds[static_cast<int>(pipe)] : 0;
        all += core.id.kind == kind ? microseconds : 0;
    }
    return all > 0 ? busy / all : 0;
}

std::vector<Load> Prediction::Loads() const
{
    const double cycles = microseconds * chip->megahertz;
    std::map<std::string, double> shares = {
        {"the launch", launchMicroseconds / microseconds},
        {"HBM bandwidth", traffic.hbmBytes / traffic.hbmBytesPerCycle / cycles},
        {"L2 bandwidth", (traffic.readBytes + traffic.writtenBytes) / traffic.l2BytesPerCycle / cycles}};
    for (const CoreTime& core : cores) {
        for (int pipe = 0; pipe < PIPE_COUNT; ++pipe) {
            double& share = shares[WorkOf(core.id.kind, static_cast<Pipe>(pipe))];
            share = std::max(share, core.busyMicroseconds[pipe] / microseconds);
        }
    }
    std::vector<Load> loads;
    for (const auto& [what, share] : shares) {
        if (share > 0) {
            loads.push_back({what, share});
        }
    }
    // A pipe counts as busy while it waits for a shared path, so a path that is nearly as full is the real cause.
    constexpr double NEARLY = 0.9;
    std::ranges::sort(loads, std::greater(), [](const Load& load) {
        return load.what.ends_with("bandwidth") ? load.share / NEARLY : load.share;
    });
    return loads;
}

std::string DescribeTime(double microseconds)
{
    return microseconds < 9999.5 ? fmt::format("{:.{}f} us", microseconds, microseconds < 999.95 ? 1 : 0)
                                 : fmt::format("{:.1f} ms", microseconds / 1000);
}

std::string DescribeError()
{
    return fmt::format(
        "its median error is {:.0f}% for matmuls, {:.0f}% for whole programs, and far worse for vector code",
        100 * TIMER_ERROR.ofMatmuls, 100 * TIMER_ERROR.ofPrograms);
}

std::string DescribeTrust(const Chip& chip)
{
    return fmt::format(
        "a model, not a measurement: on published timings that had no part in it, {}. Evidence for ranking tile sizes "
        "is thin, {} on {}",
        DescribeError(), chip.arch == DefaultChip().arch ? "even" : "above all", chip.arch->name);
}

}  // namespace cubelab::timing
