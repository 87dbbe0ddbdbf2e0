// The winner against the default, in the terms in which kernels are tuned by hand.
#include <fmt/format.h>

#include "tiling/refusal.h"
#include "tools/tune/search.h"

namespace cubelab::tune {
namespace {

namespace tiling = Blaze::Tiling;
using Reasons = std::vector<std::string>;

constexpr double NOTABLE = 1.03;

/// The bytes of a row of the tile that is copied from an ND or DN operand, or 0.
int64_t RowBytes(const gemm::Plan& plan, bool isA)
{
    const tiling::GemmProblem problem = plan.ForTiling();
    const tiling::Matrix matrix = isA ? problem.a : problem.b;
    const tiling::TileShape tile = plan.config.l1;
    const int64_t side = isA ? std::min<int64_t>(tile.m, problem.m) : std::min<int64_t>(tile.n, problem.n);
    return matrix.IsFractal()
               ? 0
               : matrix.Bytes(isA != matrix.IsTransposed() ? std::min<int64_t>(tile.k, problem.k) : side);
}

void ExplainDivision(const Forecast& usual, const Forecast& winner, Reasons& reasons)
{
    const gemm::GemmConfig& was = usual.plan.config;
    const gemm::GemmConfig& now = winner.plan.config;
    const Balance before(usual.plan);
    const Balance after(winner.plan);
    const bool keepsTiles = was.l1.m == now.l1.m && was.l1.n == now.l1.n;
    if (now.schedule.splitK > was.schedule.splitK) {
        reasons.push_back(fmt::format("Split-K: K is cut into {} parts, so large tiles still give every core work.",
                                      now.schedule.splitK));
    } else if (now.schedule.streamK && !was.schedule.streamK) {
        reasons.emplace_back("Stream-K: all cores share the depth of the last round's tiles.");
    } else if (now.schedule.tailM * now.schedule.tailN > was.schedule.tailM * was.schedule.tailN) {
        reasons.emplace_back("Tail split: the last round's tiles are cut for the cores that would idle.");
    }
    if (before.text != after.text) {
        reasons.push_back(fmt::format(
            "Load balance: {}. The default has {}. The busiest core does {:.2f} times an even share, against {:.2f}.",
            after.text, before.text, after.heaviestShare, before.heaviestShare));
    }
    if (std::tie(was.schedule.swizzleOffset, was.schedule.swizzleDirection, was.schedule.order) !=
        std::tie(now.schedule.swizzleOffset, now.schedule.swizzleDirection, now.schedule.order)) {
        const std::string order =
            now.schedule.order == tiling::TileOrder::Rectangles
                ? "each core owns a rectangle"
                : fmt::format("<{}, {}>", now.schedule.swizzleOffset, now.schedule.swizzleDirection);
        reasons.push_back(
            keepsTiles && after.heaviestShare * NOTABLE < before.heaviestShare
                ? fmt::format("Swizzle: {} spreads the small tiles better; the busiest core has {} rows, against {}.",
                              order, after.heaviestRows, before.heaviestRows)
                : fmt::format("Swizzle: {}. L2 answers {:.0f}% of reads, against {:.0f}%.", order,
                              100 * winner.prediction.L2HitRate(), 100 * usual.prediction.L2HitRate()));
    }
}

void ExplainTransfers(const Forecast& usual, const Forecast& winner, Reasons& reasons)
{
    const auto burst = static_cast<int64_t>(FittedTiming(*winner.plan.chip->arch).largestRequestBytes);
    for (const bool isA : {true, false}) {
        const auto padding = isA ? &gemm::GemmConfig::padA : &gemm::GemmConfig::padB;
        const int64_t before = RowBytes(usual.plan, isA);
        const int64_t after = RowBytes(winner.plan, isA);
        if (winner.plan.config.*padding != usual.plan.config.*padding) {
            reasons.push_back(fmt::format(
                "Padding: the rows of {} are not aligned to {} bytes, so the vector cores align them first.",
                isA ? "A" : "B", burst));
        } else if (after % burst == 0 && before % burst != 0) {
            reasons.push_back(
                fmt::format("Alignment: a tile's rows of {} are {} bytes, whole bursts of {}, against {}.",
                            isA ? "A" : "B", after, burst, before));
        }
    }
    const double before = usual.prediction.traffic.readBytes;
    const double after = winner.prediction.traffic.readBytes;
    if (after * NOTABLE < before) {
        reasons.push_back(fmt::format(
            "Reuse: the cores read {:.1f} MB from GM, against {:.1f} MB{}.", after / 1e6, before / 1e6,
            winner.plan.config.pipeline.fullLoad != tiling::FullLoad::None ? ", since one operand stays in L1" : ""));
    }
}

void ExplainPipeline(const gemm::GemmConfig& usual, const gemm::GemmConfig& winner, Reasons& reasons)
{
    const tiling::Pipeline& was = usual.pipeline;
    const tiling::Pipeline& now = winner.pipeline;
    const auto add = [&](bool applies, std::string reason) {
        if (applies) {
            reasons.push_back(std::move(reason));
        }
    };
    add(now.preload && !was.preload, "Preload: a tile's first operands load while the one before is finished.");
    add(now.shuffleK && !was.shuffleK,
        "Shuffle-K: cores start at different depths, so they do not ask for the same bytes at once.");
    add(now.unitFlag && !was.unitFlag, "Unit flag: Fixpipe follows the last Mmad fractal by fractal.");
    add(now.l0cBuffers > was.l0cBuffers, "Two buffers in L0C: the cube starts a tile while Fixpipe stores the last.");
    add(now.l1Buffers != was.l1Buffers || winner.l1.k != usual.l1.k,
        fmt::format("Depth: {} buffers of {} along K in L1, against {} of {}.", now.l1Buffers, winner.l1.k,
                    was.l1Buffers, usual.l1.k));
}

}  // namespace

std::vector<std::string> Explain(const Tuning& tuning)
{
    Reasons reasons;
    ExplainDivision(tuning.usual, tuning.best[0], reasons);
    ExplainTransfers(tuning.usual, tuning.best[0], reasons);
    ExplainPipeline(tuning.usual.plan.config, tuning.best[0].plan.config, reasons);
    return reasons;
}

std::string Describe(const Tuning& tuning)
{
    const auto line = [](const Forecast& forecast) {
        return fmt::format("{:>10}  {}\n", timing::DescribeTime(forecast.prediction.microseconds),
                           gemm::Describe(forecast.plan.config));
    };
    const auto& [plan, prediction] = tuning.best[0];
    std::string text =
        fmt::format("{}, on the {} with L2 {}\nThe fastest of {} that were timed, out of {} rated by formula:\n",
                    ToString(plan.problem), plan.chip->name, Name(prediction.l2), tuning.timed, tuning.estimated);
    std::ranges::for_each(tuning.best, [&](const Forecast& forecast) { text += line(forecast); });
    text += "The default:\n" + line(tuning.usual);
    text += fmt::format(
        "\nThe winner is {:.2f} times as fast as the default, reaches {:.0f}% of the roofline, and is bound by {}.\n",
        tuning.usual.prediction.microseconds / prediction.microseconds,
        100 * prediction.RooflineMicroseconds() / prediction.microseconds, prediction.Loads()[0].what);
    std::ranges::for_each(Explain(tuning), [&](const std::string& reason) { text += "- " + reason + "\n"; });
    return text + fmt::format("\nThe winner is the model's best. This is {}.\n", timing::DescribeTrust(*plan.chip));
}

}  // namespace cubelab::tune
