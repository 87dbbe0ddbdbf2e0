// cubelab op: a registered operator's own inference, tiling and kernel, on the user's arrays.
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "model/profile/profile.h"
#include "model/report/json_report.h"
#include "model/runtime/runtime.h"
#include "tools/cli/check_options.h"
#include "tools/cli/op_tensors.h"
#include "tools/cli/options.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/summary.h"
#include "tools/data/foreign_file.h"
#include "tools/data/output_file.h"
#include "tools/data/overwrite.h"
#include "tools/data/refuse.h"
#include "tools/driver/loaded_kernel.h"
#include "tools/op/description.h"
#include "tools/op/element_types.h"

namespace cubelab::cli {
namespace {

using Words = std::vector<std::string>;

struct OpOptions {
    op::Project project;
    std::string chip;
    Words inputs;
    Words outputs;
    Words attributes;
    Words formats;
    int64_t seed = 0;
    bool isDeterministic = false;
    bool tilesOnly = false;
    std::optional<timing::L2State> l2;
    std::string profile;
    CheckOptions check;
    bool json = false;
};

/// While it lives, what the operator prints goes to standard error, and cannot spoil the JSON.
class Diversion {
public:
    explicit Diversion(bool isWanted) : saved_(isWanted ? dup(STDOUT_FILENO) : -1) { PointAt(STDERR_FILENO); }
    Diversion(const Diversion&) = delete;
    ~Diversion()
    {
        PointAt(saved_);
        close(saved_);
    }

private:
    void PointAt(int descriptor) const
    {
        if (saved_ >= 0) {
            std::fflush(stdout);
            dup2(descriptor, STDOUT_FILENO);
        }
    }

    int saved_;
};

struct Answer {
    Json json;
    std::string text;
    int status = 0;
};

std::vector<TensorOption> ParseAll(const char* flag, const Words& texts)
{
    std::vector<TensorOption> options;
    for (const std::string& text : texts) {
        options.push_back(data::About(flag + (" " + text), [&] { return ParseTensor(text); }));
    }
    return options;
}

/// All that can be refused is refused before the first slow step.
void RequireSafeOutputs(const OpOptions& options, const std::vector<TensorOption>& inputs,
                        const std::vector<TensorOption>& outputs)
{
    Words written = {options.check.report};
    for (const TensorOption& output : outputs) {
        if (!output.values.empty()) {
            data::Refuse("the output {} takes no values; --input gives an output its first ones", output.name);
        }
        if (!output.file.empty()) {
            data::RequireNoForeignName(output.file);
            data::RequireNoCheckpointAt(output.file);
            data::RequireDistinct({output.file, options.check.baseline.value_or("")});
            written.push_back(output.file);
        }
    }
    data::RequireDistinct(written);
    for (const std::string& path : written) {
        for (const TensorOption& input : inputs) {
            data::RequireDistinct({input.file, path});
        }
        if (!path.empty()) {
            data::RequireWritable(path, 0);
        }
    }
    if (!options.profile.empty()) {
        profile::PrepareDirectory(options.profile);
    }
}

op::Request MakeRequest(const OpOptions& options, const std::vector<TensorOption>& inputs,
                        const std::vector<TensorOption>& outputs)
{
    op::Request request = {.isDeterministic = options.isDeterministic,
                           .l2 = options.l2.value_or(timing::L2State::Cold)};
    for (const std::string& text : options.attributes) {
        const auto [name, value] = SplitSetting(text);
        request.attributes[name] = value;
    }
    std::map<std::string, std::optional<ge::Format>> formats;
    for (const std::string& text : options.formats) {
        const auto [name, value] = SplitSetting(text);
        formats[name] = op::FindFormat(value);
    }
    uint64_t stream = 0;
    for (const TensorOption& input : inputs) {
        std::vector<op::Argument>& arguments = request.tensors[input.name];
        if (!input.isAbsent) {
            const auto load = [&] { return LoadInput(input, formats[input.name], options.seed, stream++); };
            arguments.push_back({.array = data::About(input.name, load), .format = formats[input.name]});
        }
    }
    for (const TensorOption& output : outputs) {
        const bool hasValues = std::ranges::count(inputs, output.name, &TensorOption::name) != 0;
        if (std::vector<op::Argument>& arguments = request.tensors[output.name]; !hasValues && !output.isAbsent) {
            arguments.push_back({std::nullopt, output.type, output.shape, formats[output.name]});
        }
    }
    for (const auto& [name, format] : formats) {
        if (!request.tensors.contains(name)) {
            request.tensors[name].push_back({.format = format});
        }
    }
    return request;
}

/// An input may be saved too, as the kernel left it.
void SaveOutputs(const op::Definition& definition, const op::Request& request, const op::Plan& plan,
                 const op::Outcome& outcome, const std::vector<TensorOption>& outputs)
{
    std::map<std::string, size_t> saved;
    for (const TensorOption& output : outputs) {
        const size_t member = saved[output.name]++;
        if (output.file.empty()) {
            continue;
        }
        const std::optional<size_t> index = Find(definition.outputs, output.name);
        const std::vector<op::Tensor>& tensors =
            index ? plan.call.outputs[*index] : plan.call.inputs[*Find(definition.inputs, output.name)];
        if (member >= tensors.size()) {
            data::Refuse("{} has {} tensors, and more files are named for it", output.name, tensors.size());
        }
        const auto changed = outcome.changedInputs.find({output.name, member});
        SaveArray(output.file,
                  index                                    ? outcome.outputs.at(output.name)[member]
                  : changed != outcome.changedInputs.end() ? changed->second
                                                           : *request.tensors.at(output.name)[member].array,
                  tensors[member]);
    }
}

void SaveReports(const OpOptions& options, const op::Definition& definition, const op::Plan& plan,
                 const op::Outcome& outcome, std::span<const Finding> findings)
{
    LaunchRecord launch = {definition.kernelFunction, std::string(definition.chip->name)};
    if (outcome.prediction) {
        launch.microseconds = outcome.prediction->microseconds;
        launch.bound = outcome.prediction->Loads()[0].what;
    }
    options.check.WriteReport({&launch, plan.tiling ? 1U : 0U});
    if (!options.profile.empty()) {
        const timing::Trace* only = outcome.trace ? &*outcome.trace : nullptr;
        profile::WriteProfile(options.profile, {&only, only != nullptr ? 1U : 0U},
                              options.l2.value_or(timing::L2State::Cold), findings);
    }
}

std::string DescribePlan(const op::Definition& definition, const op::Plan& plan)
{
    return fmt::format(
        "operator {}, on the {}\ninputs   {}\noutputs  {}\ntiling   {}\n{}", definition.name, definition.chip->name,
        Describe(definition.inputs, plan.call.inputs), Describe(definition.outputs, plan.call.outputs),
        plan.tiling ? fmt::format("key {}, {} block{}, {} of workspace", plan.tiling->key, plan.tiling->blocks,
                                  plan.tiling->blocks == 1 ? "" : "s", data::DescribeBytes(plan.tiling->workspaceBytes))
                    : "none: the outputs are empty, so nothing is launched",
        plan.tiling && plan.tiling->missedLibrary
            ? "         it did without a closed library of CANN, with which it may choose otherwise\n"
            : "");
}

Answer Perform(const OpOptions& options, op::Operator& loaded, const op::Request& request,
               const std::vector<TensorOption>& outputs)
{
    const op::Definition& definition = loaded.GetDefinition();
    const op::Plan plan = MakePlan(definition, request);
    Answer answer = {ToJson(definition, plan), DescribePlan(definition, plan)};
    if (options.tilesOnly) {
        return answer;
    }
    const op::Kernel* kernel = nullptr;
    if (plan.tiling) {
        const ProgressBar building("building the kernel", ProgressBar::NO_MEASURE);
        kernel = &loaded.KernelFor(plan.call.combination, plan.tiling->key);
    }
    std::fputs(kernel != nullptr ? kernel->warnings.c_str() : "", stderr);
    CurrentDevice().SelectChip(*definition.chip);
    const bool checked = options.check.Apply();
    const op::Outcome outcome = op::Run(definition, request, plan, kernel);
    const std::vector<Finding> findings = CurrentFindings().Take();
    SaveReports(options, definition, plan, outcome, findings);
    if (!outcome.wasStopped) {
        SaveOutputs(definition, request, plan, outcome, outputs);
    }
    answer.json["findings"] = Json::parse(JsonReport(findings))["findings"];
    answer.json["predicted_us"] = outcome.prediction ? Json(outcome.prediction->microseconds) : Json();
    answer.text += (outcome.wasStopped ? "result   none: the launch failed\n" : "") +
                   DescribeChecker(findings.size(), checked) + DescribeCard(outcome.prediction);
    if (outcome.wasStopped || std::ranges::count(findings, Severity::Error, &Finding::severity) > 0) {
        answer.status = WRONG_STATUS;
    }
    return answer;
}

Answer LoadAndPerform(const OpOptions& options)
{
    const std::vector<TensorOption> inputs = ParseAll("--input", options.inputs);
    const std::vector<TensorOption> outputs = ParseAll("--output", options.outputs);
    RequireSafeOutputs(options, inputs, outputs);
    const op::Request request = MakeRequest(options, inputs, outputs);
    const Diversion diversion(options.json);
    std::optional<ProgressBar> building(std::in_place, "building the host code", ProgressBar::NO_MEASURE);
    op::Operator loaded(options.project);
    building.reset();
    std::fputs(loaded.Warnings().c_str(), stderr);
    if (request.tensors.empty() && request.attributes.empty()) {
        return {ToJson(loaded.GetDefinition()), Describe(loaded.GetDefinition())};
    }
    return Perform(options, loaded, request, outputs);
}

int Op(OpOptions& options)
{
    options.project.chip = &FindChip(options.chip);
    options.project = Settle(options.project);
    try {
        const Answer answer = LoadAndPerform(options);
        options.json ? Print(answer.json) : fmt::print("{}", answer.text);
        return answer.status;
    } catch (const driver::CompileError& error) {
        std::fputs(error.what(), stderr);
        return BAD_INPUT_STATUS;
    }
}

void AddList(CLI::App& command, const std::string& name, const std::string& valueName, const std::string& help,
             Words& target)
{
    command.add_option(name, target, help)->type_name(valueName)->allow_extra_args(false);
}

}  // namespace

void AddOp(CLI::App& app, Invocation& invocation)
{
    const auto options = std::make_shared<OpOptions>();
    op::Project& project = options->project;
    CLI::App& command = *app.add_subcommand("op", "Run a registered operator: its own tiling, then its own kernel");
    command.add_option("DIR", project.directory, "The directory that has op_host and op_kernel")->required();
    AddList(command, "--input", "NAME=FILE",
            "A file, DTYPE:SHAPE for random data, or DTYPE:[1,2,3]; repeat it for a list", options->inputs);
    AddList(command, "--output", "NAME=FILE",
            "Save an output; DTYPE: and SHAPE: may come first, and 'none' leaves it out", options->outputs);
    AddList(command, "--attr", "NAME=VALUE", "Set an attribute", options->attributes);
    AddList(command, "--format", "NAME=nz", "Give a tensor to the kernel in this format", options->formats);
    AddValue(command, "--seed", "N", "For random inputs", options->seed, data::ParseCount);
    command.add_flag("--deterministic", options->isDeterministic, "Tell the tiling that results must be reproducible");
    command.add_flag("--tiling-only", options->tilesOnly, "Stop after the tiling");
    command.add_option("--name", project.name, "The operator, where the directory has several")->type_name("NAME");
    AddList(command, "--source", "FILE", "Build this into the host code too", project.sources);
    AddBuildOptions(command, project.includeDirectories, project.macros, options->chip);
    options->check.AddTo(command);
    AddL2Option(command, options->l2);
    AddProfileOption(command, options->profile);
    AddJsonFlag(command, options->json);
    command.footer("With no input, it lists the operator's inputs, attributes, types and chips.");
    command.callback([options, &invocation] { invocation.status = Op(*options); });
}

}  // namespace cubelab::cli
