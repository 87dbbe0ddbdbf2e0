// cubelab gemm and gen.
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "model/profile/profile.h"
#include "model/runtime/runtime.h"
#include "tools/cli/check_options.h"
#include "tools/cli/gemm_options.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/summary.h"
#include "tools/data/foreign_file.h"
#include "tools/data/matrix_file.h"
#include "tools/data/overwrite.h"
#include "tools/gemm/device_data.h"
#include "tools/gemm/json.h"

namespace cubelab::cli {
namespace {

struct GemmOptions {
    gemm::Request request;
    std::string out;
    std::string profile;
    CheckOptions check;
    bool json = false;
};

/// All that can be refused is refused before the first slow step.
gemm::Plan Prepare(const GemmOptions& options)
{
    const gemm::Request& request = options.request;
    const gemm::Plan plan = gemm::Choose(gemm::ProblemOf(request), *request.chip, request.fixed);
    gemm::RequireMemory(plan);
    gemm::RequireSuitable(plan.problem, request.files);
    for (const std::string& input : request.files) {
        data::RequireDistinct({input, options.out, options.check.report});
    }
    data::RequireDistinct({options.out, options.check.baseline.value_or("")});
    if (!options.out.empty()) {
        data::RequireNoForeignName(options.out);
        data::RequireWritable(options.out, plan.problem.ResultFormat().Bytes());
    }
    data::RequireNoCheckpointAt(options.out);
    if (!options.check.report.empty()) {
        data::RequireWritable(options.check.report, 0);
    }
    if (!options.profile.empty()) {
        profile::PrepareDirectory(options.profile);
    }
    return plan;
}

gemm::Account Perform(const gemm::Plan& plan, const gemm::Request& request, bool checked)
{
    const gemm::Sources sources = gemm::SourcesOf(request.files);
    // With both operands given, the result is meant to be used, so nothing random may go into it.
    const bool ownData = sources[gemm::Input::A] && sources[gemm::Input::B];
    const gemm::Inputs inputs =
        gemm::LoadInputs(plan.problem, sources, ownData ? std::nullopt : std::optional(request.seed), request.reading);
    const gemm::Kernel kernel = [&] {
        const ProgressBar building("building the kernel", ProgressBar::NO_MEASURE);
        return gemm::Kernel(plan);
    }();
    gemm::Account account = {plan, checked, kernel.BuildSeconds(),
                             gemm::Run(plan, kernel, inputs, ProgressBar("running").Callback())};
    account.randomInputs = gemm::MissingInputs(plan.problem, sources);
    if (account.outcome.trace) {
        account.prediction = Predict(*account.outcome.trace, request.l2);
    }
    if (account.outcome.result) {
        const gemm::Stopwatch stopwatch;
        account.verdict = gemm::Verify(plan, inputs, *account.outcome.result, ProgressBar("verifying").Callback());
        account.verifySeconds = stopwatch.Seconds();
    }
    return account;
}

void Save(const GemmOptions& options, const gemm::Account& account)
{
    LaunchRecord launch = {account.outcome.trace ? account.outcome.trace->kernelName : "gemm",
                           std::string(account.plan.chip->name)};
    if (account.prediction) {
        launch.microseconds = account.prediction->microseconds;
        launch.bound = account.prediction->Loads()[0].what;
    }
    options.check.WriteReport({&launch, 1});
    if (const std::optional<timing::Trace>& trace = account.outcome.trace; !options.profile.empty()) {
        const timing::Trace* only = trace ? &*trace : nullptr;
        profile::WriteProfile(options.profile, {&only, trace ? 1U : 0U}, options.request.l2, account.outcome.findings);
    }
    if (const std::optional<data::Matrix>& result = account.outcome.result; result && !options.out.empty()) {
        data::OutputFile file(options.out, 0);
        data::WriteMatrix(file, *result, account.plan.problem.ResultFormat());
        file.Finish();
    }
}

std::string Duration(double seconds)
{
    return seconds < 0.9995 ? fmt::format("{:.3g} ms", seconds * 1e3) : fmt::format("{:.1f} s", seconds);
}

std::string DescribeResult(const gemm::Account& account)
{
    if (!account.verdict) {
        return "none: the launch failed\n";
    }
    const gemm::Verdict& verdict = *account.verdict;
    if (!account.Verified()) {
        return (verdict.differences ? "WRONG: " : "NOT CHECKED: ") + DescribeFailure(verdict);
    }
    const int64_t count = account.plan.problem.ResultFormat().extent.Count();
    const std::string closeness =
        verdict.worstShare == 0
            ? "are exact"
            : fmt::format("are within tolerance (the worst uses {:.0f}% of it)", 100 * verdict.worstShare);
    if (verdict.notFinite == 0) {
        return fmt::format("verified: all {} elements {}\n", count, closeness);
    }
    if (verdict.notFinite == count) {
        return fmt::format("verified: all {} elements overflow, as in the reference\n", count);
    }
    return fmt::format("verified: {} elements {}; {} are infinite or NaN, as in the reference\n",
                       count - verdict.notFinite, closeness, verdict.notFinite);
}

std::string DescribeRandom(const std::vector<gemm::Input>& inputs, uint64_t seed)
{
    std::vector<std::string_view> names;
    for (const gemm::Input input : inputs) {
        names.push_back(Name(input));
    }
    return fmt::format("{} {} random (--seed {})", fmt::join(names, ", "), names.size() == 1 ? "is" : "are", seed);
}

bool HasFiles(const gemm::Request& request)
{
    return std::ranges::any_of(request.files, [](const std::string& path) { return !path.empty(); });
}

void PrintSummary(const GemmOptions& options, const gemm::Account& account)
{
    const gemm::Plan& plan = account.plan;
    const gemm::Outcome& outcome = account.outcome;
    fmt::print("problem  {}, on the {}\n", ToString(plan.problem), plan.chip->name);
    if (!account.randomInputs.empty() && (HasFiles(options.request) || !options.out.empty())) {
        fmt::print("inputs   {}\n", DescribeRandom(account.randomInputs, options.request.seed));
    }
    fmt::print("config   {}\n", gemm::Describe(plan.config));
    fmt::print("result   {}", DescribeResult(account));
    fmt::print("{}{}", DescribeChecker(outcome.findings.size(), account.checked), DescribeCard(account.prediction));
    fmt::print("host     {}ran in {} ({:.1f} Gop/s), verified in {}\n",
               account.buildSeconds == 0 ? "" : fmt::format("built in {}, ", Duration(account.buildSeconds)),
               Duration(outcome.hostSeconds), 2e-9 * plan.problem.MultiplyAdds() / outcome.hostSeconds,
               Duration(account.verifySeconds));
}

int Gemm(const GemmOptions& options)
{
    const gemm::Plan plan = Prepare(options);
    const bool checked = options.check.Apply();
    const gemm::Account account = Perform(plan, options.request, checked);
    Save(options, account);
    options.json ? Print(ToJson(account)) : PrintSummary(options, account);
    return account.Verified() && !account.outcome.HasErrors() ? 0 : WRONG_STATUS;
}

void Gen(const GemmOptions& options)
{
    Json list = Json::array();
    std::string text;
    for (const auto& [path, format] : gemm::Generate(options.request, options.out)) {
        list.push_back({{"path", path}});
        list.back().update(ToJson(format));
        text += fmt::format("{}: {}, {} bytes\n", path, ToString(format), format.Bytes());
    }
    const std::vector<gemm::Input> random =
        gemm::MissingInputs(gemm::ProblemOf(options.request), gemm::SourcesOf(options.request.files));
    if (!random.empty() && HasFiles(options.request)) {
        text += fmt::format("Of these, {}.\n", DescribeRandom(random, options.request.seed));
    }
    options.json ? Print({{"files", list}, {"random_inputs", gemm::ToJson(random)}})
                 : fmt::print("{}Each has a .npy file beside it, with the logical matrix.\n", text);
}

}  // namespace

void AddGemm(CLI::App& app, Invocation& invocation)
{
    const auto options = std::make_shared<GemmOptions>();
    CLI::App& command = *app.add_subcommand("gemm", "Run the library's matmul kernel, check it, and verify its result");
    AddRequest(command, options->request, {gemm::Topic::Problem, gemm::Topic::Configuration, gemm::Topic::Data});
    command
        .add_option("--out", options->out,
                    "Save C: .npy or .safetensors as the logical matrix, .bin as the device bytes")
        ->type_name("FILE");
    options->check.AddTo(command);
    AddProfileOption(command, options->profile);
    AddJsonFlag(command, options->json);
    command.footer("M N K may be left out when --a and --b are .npy files.");
    command.callback([options, &invocation] { invocation.status = Gemm(*options); });
}

void AddGen(CLI::App& app)
{
    const auto options = std::make_shared<GemmOptions>();
    CLI::App& command =
        *app.add_subcommand("gen", "Write a matmul's inputs in their device layouts, and its golden result");
    AddRequest(command, options->request, {gemm::Topic::Problem, gemm::Topic::Data});
    command.add_option("--out-dir", options->out, "Created if need be")->type_name("DIR")->required();
    AddJsonFlag(command, options->json);
    command.callback([options] { Gen(*options); });
}

}  // namespace cubelab::cli
