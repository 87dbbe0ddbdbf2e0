// cubelab predict and tune.
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <variant>

#include "model/profile/profile.h"
#include "tools/cli/gemm_options.h"
#include "tools/cli/progress_bar.h"
#include "tools/data/refuse.h"
#include "tools/gemm/device_data.h"
#include "tools/tune/project.h"
#include "tools/tune/search.h"
#include "tools/tune/shape_list.h"

namespace cubelab::cli {
namespace {

struct TuneOptions {
    gemm::Request request;
    std::string profile;
    std::string emit;
    std::string shapes;
    bool json = false;
};

/// Refuses what cannot run, and only then builds the kernel.
gemm::Plan Prepare(const gemm::Request& request, const std::function<void(const gemm::Plan&)>& require)
{
    if (!request.sizes) {
        data::Refuse("give the sizes, M N K");
    }
    const gemm::Plan plan = gemm::Choose(gemm::ProblemOf(request), *request.chip, request.fixed);
    gemm::RequireDeviceMemory(plan);
    require(plan);
    const ProgressBar building("building the kernel", ProgressBar::NO_MEASURE);
    const gemm::Kernel kernel(plan);
    return plan;
}

void Predict(const TuneOptions& options)
{
    const gemm::Plan plan = Prepare(options.request, [&](const gemm::Plan&) {
        if (!options.profile.empty()) {
            profile::PrepareDirectory(options.profile);
        }
    });
    const timing::Trace trace = tune::Rehearse(plan);
    const tune::Forecast forecast = {plan, Predict(trace, options.request.l2)};
    if (!options.profile.empty()) {
        profile::WriteProfile(options.profile, std::array{&trace}, options.request.l2, {});
    }
    options.json ? Print(ToJson(forecast)) : fmt::print("{}", Describe(forecast));
}

void TuneOne(const TuneOptions& options)
{
    Prepare(options.request, [&](const gemm::Plan& plan) {
        if (!options.emit.empty()) {
            tune::RequireEmittable(plan.problem, options.emit);
        }
    });
    const tune::Tuning tuning = tune::Tune(options.request, ProgressBar("tuning").Callback());
    options.json ? Print(ToJson(tuning)) : fmt::print("{}", Describe(tuning));
    if (!options.emit.empty()) {
        tune::EmitProject(tuning.best[0].plan, options.emit);
        fmt::print(options.json ? stderr : stdout, "The winner's project is in {}.\n", options.emit);
    }
}

/// A row's tuning, or why it has none.
using RowOutcome = std::variant<tune::Tuning, std::string>;

RowOutcome TuneRow(const tune::Shape& shape, const gemm::Progress& progress)
{
    try {
        return tune::Tune(shape.request, progress);
    } catch (const std::exception& error) {
        return error.what();
    }
}

std::vector<RowOutcome> TuneAll(const std::vector<tune::Shape>& shapes)
{
    ProgressBar bar("tuning");
    const gemm::Progress progress = bar.Callback();
    std::vector<RowOutcome> outcomes;
    for (const tune::Shape& shape : shapes) {
        // Layers repeat.
        const auto same = std::ranges::find(shapes, shape.key, &tune::Shape::key) - shapes.begin();
        const auto ofAll = [&](double share) { progress((std::ssize(outcomes) + share) / std::ssize(shapes)); };
        outcomes.push_back(same < std::ssize(outcomes) ? outcomes[same]
                                                       : TuneRow(shape, progress ? gemm::Progress(ofAll) : nullptr));
    }
    return outcomes;
}

std::string Printable(std::string text)
{
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return text;
}

std::string DescribeRow(const tune::Shape& shape, const tune::Tuning& tuning)
{
    const auto& [plan, prediction] = tuning.best[0];
    return fmt::format("{}{}{}: {}, against {} by default\n    {}\n", Printable(shape.name),
                       shape.name.empty() ? "" : "  ", ToString(plan.problem),
                       timing::DescribeTime(prediction.microseconds),
                       timing::DescribeTime(tuning.usual.prediction.microseconds), gemm::Describe(plan.config));
}

void TuneList(const TuneOptions& options)
{
    if (options.request.sizes) {
        data::Refuse("give either M N K or --shapes");
    }
    const auto [shapes, unusedColumns, commentedLines] = tune::ReadShapes(options.shapes, options.request);
    if (!unusedColumns.empty()) {
        fmt::print(stderr, "cubelab: warning: '{}': these columns are not used: {}; name a column as its option\n",
                   options.shapes, Printable(fmt::format("'{}'", fmt::join(unusedColumns, "', '"))));
    }
    if (!commentedLines.empty()) {
        fmt::print(stderr, "cubelab: warning: '{}': these lines start with # and are left out: {}\n", options.shapes,
                   fmt::join(commentedLines, ", "));
    }
    const std::vector<RowOutcome> outcomes = TuneAll(shapes);
    Json object = {{"shapes", Json::array()}, {"failed", Json::array()}, {"unused_columns", unusedColumns}};
    std::string text;
    std::string failures;
    const Chip* chip = nullptr;
    for (size_t index = 0; index < shapes.size(); ++index) {
        const tune::Shape& shape = shapes[index];
        Json entry = {{"name", shape.name}, {"line", shape.line}};
        if (const auto* tuning = std::get_if<tune::Tuning>(&outcomes[index])) {
            entry.update(ToJson(*tuning));
            object["shapes"].push_back(entry);
            text += DescribeRow(shape, *tuning);
            chip = chip != nullptr ? chip : tuning->usual.plan.chip;
        } else {
            const auto& error = std::get<std::string>(outcomes[index]);
            entry["error"] = error;
            object["failed"].push_back(entry);
            failures += fmt::format("\n  line {}{}{}: {}", shape.line, shape.name.empty() ? "" : ", ",
                                    Printable(shape.name), error);
        }
    }
    if (options.json) {
        Print(object);
    } else if (chip != nullptr) {
        fmt::print("{}\nEach is the model's best. This is {}.\n", text, timing::DescribeTrust(*chip));
    }
    if (!failures.empty()) {
        std::fflush(stdout);
        data::Refuse("'{}': {} of {} rows could not be tuned:{}", options.shapes, object["failed"].size(),
                     shapes.size(), failures);
    }
}

}  // namespace

void AddPredict(CLI::App& app)
{
    const auto options = std::make_shared<TuneOptions>();
    CLI::App& command =
        *app.add_subcommand("predict", "Predict the time of the library's kernel on the card, without data");
    AddRequest(command, options->request, {gemm::Topic::Problem, gemm::Topic::Configuration});
    AddProfileOption(command, options->profile);
    AddJsonFlag(command, options->json);
    command.callback([options] { Predict(*options); });
}

void AddTune(CLI::App& app)
{
    const auto options = std::make_shared<TuneOptions>();
    CLI::App& command = *app.add_subcommand("tune", "Find the kernel and the tiling that the timer rates fastest");
    AddRequest(command, options->request, {gemm::Topic::Problem, gemm::Topic::Configuration});
    command.add_option("--emit", options->emit, "Write the winner as a CMake project of its own")->type_name("DIR");
    command.add_option("--shapes", options->shapes, "Tune each row of a CSV file with the columns m, n and k")
        ->type_name("FILE")
        ->excludes("--emit");
    AddJsonFlag(command, options->json);
    command.callback([options] { options->shapes.empty() ? TuneOne(*options) : TuneList(*options); });
}

}  // namespace cubelab::cli
