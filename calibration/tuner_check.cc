// There are too many legal configurations to time them all, so they are drawn at random. One is not timed, and not
// counted, if its busiest core alone needs longer than the tuner's winner at the peak rates of the cube or of L2.
#include "calibration/tuner_check.h"

#include <fmt/format.h>

#include <random>

#include "tiling/gemm_tiling.h"
#include "tools/data/parallel.h"
#include "tools/tune/search.h"
#include "tools/tune/shape_list.h"

namespace cubelab::calibration {
namespace {

namespace tiling = Blaze::Tiling;

constexpr int MOST_DRAWS = 3'000'000;

/// Every other one keeps the winner's policies, since few random ones are any good.
gemm::GemmConfig Draw(std::mt19937& random, const gemm::Plan& winner)
{
    const auto between = [&](int64_t low, int64_t high) {
        return static_cast<uint32_t>(low + random() % (high - low + 1));
    };
    const auto oneIn = [&](int count) { return between(1, count) == 1; };
    const tiling::GemmProblem problem = winner.ForTiling();
    const tiling::TileShape unit = Alignment(problem);
    const auto side = [&](int64_t size, int64_t step, int64_t most) {
        return between(1, DivideUp(std::min(size, most), step)) * static_cast<uint32_t>(step);
    };
    gemm::GemmConfig config = winner.config;
    config.l1 = {side(problem.m, unit.m, 1024), side(problem.n, unit.n, 1024),
                 oneIn(2) ? side(problem.k, unit.k, 4096) : unit.k << between(2, 7)};
    config.l0 = {config.l1.m, config.l1.n, oneIn(2) ? side(config.l1.k, unit.k, 512) : unit.k << between(0, 4)};
    if (oneIn(2)) {
        config.pipeline = {between(2, 4),
                           between(2, 3),
                           between(1, 2),
                           oneIn(2),
                           oneIn(2),
                           oneIn(2),
                           static_cast<tiling::FullLoad>(oneIn(4) ? between(1, 2) : 0)};
        config.schedule = {oneIn(5) ? tiling::TileOrder::Rectangles : tiling::TileOrder::Swizzle, between(1, 8),
                           between(0, 1)};
        config.schedule.tailM = between(1, 2);
        config.schedule.tailN = between(1, 2);
        config.schedule.splitK = oneIn(3) ? between(2, winner.chip->cubeCores) : 1;
        config.schedule.streamK = oneIn(8);
        config.padA = static_cast<tiling::Padding>(oneIn(8) ? between(1, 2) : 0);
        config.padB = static_cast<tiling::Padding>(oneIn(8) ? between(1, 2) : 0);
        config.cores = winner.chip->cubeCores - (oneIn(4) ? between(1, 4) : 0);
    }
    return config;
}

double LowerBound(const gemm::Plan& plan)
{
    const tiling::GemmProblem problem = plan.ForTiling();
    const TimingConstants& constants = FittedTiming(*plan.chip->arch);
    const tiling::WorkDivision division = Divide(problem, plan.config);
    const tiling::FullLoad resident = plan.config.pipeline.fullLoad;
    double cube = 0;
    double bytes = 0;
    tiling::Work work;
    for (int64_t turn = 0; division.At(0, turn, work); ++turn) {
        cube += static_cast<double>(DivideUp(work.m, 16) * DivideUp(work.n, 16) * work.k) / problem.a.C0();
        bytes += static_cast<double>(problem.a.Bytes(resident == tiling::FullLoad::A ? 0 : work.m * work.k) +
                                     problem.b.Bytes(resident == tiling::FullLoad::B ? 0 : work.n * work.k));
    }
    return constants.launchMicroseconds + (plan.mixed ? constants.vectorStartMicroseconds : 0) +
           std::max(cube, bytes / constants.hitBytesPerCycle) / plan.chip->megahertz;
}

std::vector<gemm::Plan> Contenders(const tune::Forecast& winner, int samples)
{
    std::mt19937 random(1);
    const tiling::GemmProblem problem = winner.plan.ForTiling();
    const tiling::Hardware hardware = gemm::HardwareOf(*winner.plan.chip);
    std::vector<gemm::Plan> plans;
    for (int draw = 0; draw < MOST_DRAWS && std::ssize(plans) < samples; ++draw) {
        const gemm::GemmConfig config = Draw(random, winner.plan);
        if (Fits(problem, config, hardware) && Refusal(problem, config, hardware).empty()) {
            const gemm::Plan plan = gemm::Choose(winner.plan.problem, *winner.plan.chip, config);
            if (LowerBound(plan) < winner.prediction.microseconds) {
                plans.push_back(plan);
            }
        }
    }
    return plans;
}

}  // namespace

void CheckTuner(const std::string& path, int samples)
{
    double worst = 0;
    for (const tune::Shape& shape : tune::ReadShapes(path, {}).shapes) {
        const tune::Forecast winner = tune::Tune(shape.request).best[0];
        const std::vector<gemm::Plan> plans = Contenders(winner, samples);
        std::vector<double> times(plans.size() + 1, INFINITY);
        data::ParallelFor(std::ssize(plans), 1, [&](int64_t index, int64_t /*end*/) {
            times[index] = Predict(tune::Rehearse(plans[index]), shape.request.l2).microseconds;
        });
        const auto best = std::ranges::min_element(times);
        const double excess = winner.prediction.microseconds / *best - 1;
        worst = std::max(worst, excess);
        fmt::print("{}: tuned {:.1f} us, the best of {} drawn {:.1f} us ({:+.1f}%)\n", shape.name,
                   winner.prediction.microseconds, plans.size(), *best, 100 * excess);
        if (excess > 0) {
            fmt::print("    tuned {}\n    drawn {}\n", gemm::Describe(winner.plan.config),
                       gemm::Describe(plans[best - times.begin()].config));
        }
        std::fflush(stdout);
    }
    fmt::print("At worst the tuner is {:.1f}% slower than the best that was drawn.\n", 100 * worst);
}

}  // namespace cubelab::calibration
