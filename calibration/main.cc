// Scores the timer on published timings, and fits its constants. docs/timing.md has the method.
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <numeric>

#include "calibration/fit.h"
#include "calibration/tuner_check.h"
#include "tools/data/output_file.h"
#include "tools/data/parallel.h"

namespace cubelab::calibration {
namespace {

using PerArchitecture = std::map<const Architecture*, TimingConstants>;

struct Score {
    const Group* group;
    std::vector<double> predicted;
    double error = 0;  // the mean over its rows
};

TimingConstants Refit(const std::vector<Group>& groups, const Architecture& arch, int rounds)
{
    TimingConstants constants = PublishedTiming(arch);
    for (int round = 0; round < rounds; ++round) {
        fmt::print(stderr, "fitting {}, round {} of {}\n", arch.name, round + 1, rounds);
        // Times have corners, where another pipe becomes the slowest, and full steps would jump to and fro over them.
        const TimingConstants best = Fit(groups, arch, constants).Solve([](const Group&) { return false; });
        constants = round == 0 ? best : Between(constants, best);
    }
    return constants;
}

std::vector<Score> ScoresOf(const std::vector<Group>& groups, const PerArchitecture& constants, bool leavesOut)
{
    std::map<const Architecture*, Fit> fits;
    for (const auto& [arch, values] : leavesOut ? constants : PerArchitecture()) {
        fits.try_emplace(arch, groups, *arch, values);
    }
    std::vector<Score> scores(groups.size());
    data::ParallelFor(std::ssize(groups), 1, [&](int64_t index, int64_t /*end*/) {
        const Group& group = groups[index];
        const TimingConstants values =
            leavesOut ? fits.at(&group.Arch()).Solve([&](const Group& other) { return &other == &group; })
                      : constants.at(&group.Arch());
        Score& score = scores[index] = {&group};
        for (const Row& row : group.rows) {
            score.predicted.push_back(timing::Predict(row.trace, values, row.l2).microseconds);
            score.error += std::abs(score.predicted.back() / row.measured - 1) / std::ssize(group.rows);
        }
    });
    return scores;
}

/// These timings shaped the model, so this is not the error that predictions quote.
void Summarise(const std::vector<Score>& scores)
{
    std::vector<double> errors;
    std::ranges::transform(scores, std::back_inserter(errors), &Score::error);
    std::ranges::sort(errors);
    const size_t count = errors.size();
    fmt::print("\n{} groups: median error {:.1f}%, 90% within {:.1f}%, {} within 20%\n", count,
               100 * std::midpoint(errors[(count - 1) / 2], errors[count / 2]), 100 * errors[(9 * count + 9) / 10 - 1],
               std::ranges::upper_bound(errors, 0.2) - errors.begin());
    fmt::print("On timings that had no part in the model, {}\n", timing::DescribeError());
}

void PrintTable(const std::vector<Score>& scores, bool showsRows)
{
    constexpr size_t MOST_LISTED = 2;
    fmt::print("| Group | Rows | Measured, us | Predicted, us | Mean error |\n|---|---|---|---|---|\n");
    for (const auto& [group, predicted, error] : scores) {
        std::vector<double> measured;
        std::ranges::transform(group->rows, std::back_inserter(measured), &Row::measured);
        const auto list = [&](const std::vector<double>& times) {
            return times.size() <= MOST_LISTED || showsRows
                       ? fmt::format("{:.1f}", fmt::join(times, ", "))
                       : fmt::format("{:.1f} to {:.1f}", std::ranges::min(times), std::ranges::max(times));
        };
        fmt::print("| {} | {} | {} | {} | {:.1f}% |\n", group->name, measured.size(), list(measured), list(predicted),
                   100 * error);
    }
}

void WriteFit(const PerArchitecture& constants)
{
    std::string rows;
    for (const TimingConstant& constant : TimingConstantTable()) {
        std::vector<double> values;
        for (const Architecture& arch : Architectures()) {
            values.push_back(constants.at(&arch).*constant.field);
        }
        rows += std::ranges::max(constant.freedom.factors) > 1
                    ? fmt::format("    {{&TimingConstants::{}, {{{:.4g}}}}},\n", constant.name, fmt::join(values, ", "))
                    : "";
    }
    data::WriteWholeFile(SOURCE_DIR "/model/chip/timing_fit.h",
                         fmt::format(R"(// Written by `./dev calibrate --fit`. The columns are dav-2201 and dav-3510.
#pragma once

#include "model/chip/timing_constants.h"

namespace cubelab {{

// clang-format off
inline constexpr std::pair<double TimingConstants::*, std::array<double, 2>> TIMING_FIT[] = {{
{}}};
// clang-format on

}}  // namespace cubelab
)",
                                     rows));
}

int Main(int argc, char** argv)
{
    CLI::App app("Scores the timer on published timings, each group with constants that were fitted without it.");
    std::string path = SOURCE_DIR "/calibration/timings.csv";
    bool refits = false;
    bool asIs = false;
    bool showsRows = false;
    int rounds = 3;
    int samples = 0;
    app.add_option("FILE", path, "Timings in the form of calibration/timings.csv");
    app.add_flag("--fit", refits, "Fit the constants anew, and write model/chip/timing_fit.h");
    app.add_option("--rounds", rounds, "Of the fit")->check(CLI::PositiveNumber);
    app.add_flag("--as-is", asIs, "Score with the constants as they are, which is quick")->excludes("--fit");
    app.add_flag("--rows", showsRows, "List every row's time");
    app.add_option("--tuner", samples, "Instead, check the tuner against so many random configurations of each shape")
        ->check(CLI::PositiveNumber);
    CLI11_PARSE(app, argc, argv);
    if (samples > 0) {
        CheckTuner(app.count("FILE") > 0 ? path : SOURCE_DIR "/calibration/model_shapes.csv", samples);
        return 0;
    }

    const std::vector<Group> groups = LoadGroups(path);
    PerArchitecture constants;
    for (const Architecture& arch : Architectures()) {
        constants[&arch] = refits ? Refit(groups, arch, rounds) : FittedTiming(arch);
    }
    const std::vector<Score> scores = ScoresOf(groups, constants, !asIs);
    PrintTable(scores, showsRows);
    Summarise(scores);
    if (refits) {
        WriteFit(constants);
    }
    return 0;
}

}  // namespace
}  // namespace cubelab::calibration

int main(int argc, char** argv)
{
    try {
        return cubelab::calibration::Main(argc, argv);
    } catch (const std::exception& error) {
        fmt::print(stderr, "calibrate: error: {}\n", error.what());
        return 2;
    }
}
