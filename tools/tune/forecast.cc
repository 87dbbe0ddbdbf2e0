#include "tools/tune/forecast.h"

#include <fmt/ranges.h>

#include "tiling/core_load.h"

namespace cubelab::tune {
namespace {

namespace tiling = Blaze::Tiling;

std::string Percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string DescribeBuffers(const gemm::Plan& plan)
{
    std::vector<std::string> parts;
    for (const auto& [buffer, needed, capacity] : Budget(plan.ForTiling(), plan.config, gemm::HardwareOf(*plan.chip))) {
        if (needed > 0) {
            parts.push_back(fmt::format("{} {:.4g} of {}", buffer, static_cast<double>(needed) / KIB, capacity / KIB));
        }
    }
    return fmt::format("{} KiB", fmt::join(parts, ", "));
}

std::string DescribePipes(const timing::Prediction& prediction)
{
    std::vector<std::string> parts;
    for (const CoreKind kind : {CoreKind::Cube, CoreKind::Vector}) {
        for (const Pipe pipe : {Pipe::MTE2, Pipe::MTE1, Pipe::M, Pipe::V, Pipe::FIX, Pipe::MTE3, Pipe::S}) {
            if (const double share = prediction.BusyShare(kind, pipe); share > 0) {
                const bool isShared = kind == CoreKind::Vector && pipe != Pipe::V;
                parts.push_back(fmt::format("{}{} {}", isShared ? "vector " : "", Name(pipe), Percent(share)));
            }
        }
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

Balance::Balance(const gemm::Plan& plan)
{
    const std::vector<tiling::CoreLoad> loads = tiling::CoreLoads(plan.ForTiling(), plan.config);
    double products = 0;
    for (const tiling::CoreLoad& load : loads) {
        tiles += load.tiles;
        products += static_cast<double>(load.products);
        fewest = std::min(fewest, load.tiles);
        most = std::max(most, load.tiles);
    }
    coresWithMost = static_cast<int>(std::ranges::count(loads, most, &tiling::CoreLoad::tiles));
    idleCores = plan.chip->cubeCores - static_cast<int>(std::ranges::count_if(loads, &tiling::CoreLoad::tiles));
    const tiling::CoreLoad heaviest = std::ranges::max(loads, {}, &tiling::CoreLoad::products);
    heaviestShare = products > 0 ? static_cast<double>(heaviest.products) * plan.chip->cubeCores / products : 1;
    heaviestRows = heaviest.rows;
    text = fmt::format("{} tile{} on {} core{}: ", tiles, tiles == 1 ? "" : "s", loads.size(),
                       loads.size() == 1 ? "" : "s");
    text += plan.problem.groupAxis != gemm::GroupAxis::None ? "about so many, since groups have tiles of their own"
            : fewest == most                                ? fmt::format("{} each", most)
            : fewest == 0 ? fmt::format("{} idle", std::ranges::count(loads, 0, &tiling::CoreLoad::tiles))
                          : fmt::format("{} of them take {}, the others {}", coresWithMost, most, fewest);
}

std::string Describe(const Forecast& forecast)
{
    const auto& [plan, prediction] = forecast;
    const std::vector<timing::Load> loads = prediction.Loads();
    std::string text = fmt::format("problem   {}, on the {}\n", ToString(plan.problem), plan.chip->name);
    text += fmt::format("config    {}\n", gemm::Describe(plan.config));
    text += fmt::format("time      {} with L2 {}, of which the launch takes {}\n",
                        timing::DescribeTime(prediction.microseconds), Name(prediction.l2),
                        timing::DescribeTime(prediction.launchMicroseconds));
    text += fmt::format("bound by  {}, in use for {} of the time", loads[0].what, Percent(loads[0].share));
    text += loads.size() > 1 ? fmt::format("; next {}, {}\n", loads[1].what, Percent(loads[1].share)) : "\n";
    text += fmt::format("roofline  {} of the best possible: the cube needs {}, the memory {}\n",
                        Percent(prediction.RooflineMicroseconds() / prediction.microseconds),
                        timing::DescribeTime(prediction.cubeMicroseconds),
                        timing::DescribeTime(prediction.memoryMicroseconds));
    text += fmt::format("busy      {}; L2 answers {} of reads\n", DescribePipes(prediction),
                        Percent(prediction.L2HitRate()));
    text += fmt::format("tiles     {}\n", Balance(plan).text);
    text += fmt::format("buffers   {}\n", DescribeBuffers(plan));
    return text + fmt::format("This is {}.\n", timing::DescribeTrust(*plan.chip));
}

}  // namespace cubelab::tune
