// cubelab predict and tune.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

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

std::vector<tune::Tuning> TuneAll(const std::vector<tune::Shape>& shapes)
{
    ProgressBar bar("tuning");
    const gemm::Progress progress = bar.Callback();
    std::vector<tune::Tuning> tunings;
    for (const tune::Shape& shape : shapes) {
        // Layers repeat.
        const auto same = std::ranges::find(shapes, shape.key, &tune::Shape::key) - shapes.begin();
        const auto ofAll = [&](double share) { progress((std::ssize(tunings) + share) / std::ssize(shapes)); };
        tunings.push_back(
            same < std::ssize(tunings)
                ? tunings[same]
                : data::About(
                      fmt::format("line {}", shape.line),
                      [&] { return tune::Tune(shape.request, progress ? gemm::Progress(ofAll) : nullptr); }));
    }
    return tunings;
}

void TuneList(const TuneOptions& options)
{
    if (options.request.sizes) {
        data::Refuse("give either M N K or --shapes");
    }
    const std::vector<tune::Shape> shapes = tune::ReadShapes(options.shapes, options.request);
    const std::vector<tune::Tuning> tunings = TuneAll(shapes);
    Json list = Json::array();
    std::string text;
    for (size_t index = 0; index < shapes.size(); ++index) {
        const auto& [plan, prediction] = tunings[index].best[0];
        std::string name = shapes[index].name;
        list.push_back({{"name", name}, {"line", shapes[index].line}});
        list.back().update(ToJson(tunings[index]));
        std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' '; }, ' ');
        text += fmt::format("{}{}{}: {}, against {} by default\n    {}\n", name, name.empty() ? "" : "  ",
                            ToString(plan.problem), timing::DescribeTime(prediction.microseconds),
                            timing::DescribeTime(tunings[index].usual.prediction.microseconds),
                            gemm::Describe(plan.config));
    }
    options.json ? Print({{"shapes", list}})
                 : fmt::print("{}\nEach is the model's best. This is {}.\n", text,
                              timing::DescribeTrust(*tunings[0].usual.plan.chip));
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
