#include "model/runtime/program.h"

#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <iostream>

#include "model/profile/profile.h"
#include "model/profile/program_timer.h"
#include "model/report/baseline.h"
#include "model/report/json_report.h"
#include "model/runtime/launch_list.h"
#include "model/runtime/runtime.h"

namespace cubelab {
namespace {

constexpr int FINDING_STATUS = 1;
constexpr int BAD_USAGE_STATUS = 2;

[[noreturn]] void EndProcess(int status)
{
    syscall(SYS_exit_group, status);
    __builtin_unreachable();
}

/// The status cannot be changed in any other way once main has returned.
[[noreturn]] void ExitNow(int status)
{
    std::cout.flush();
    std::fflush(nullptr);
    EndProcess(status);
}

/// The value of an environment variable, or nothing.
std::string Setting(const char* name)
{
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/// 0, off and false switch it off, and any other value on.
bool IsOn(const char* name, bool byDefault)
{
    const std::string text = boost::to_lower_copy(Setting(name));
    return text.empty() ? byDefault : text != "0" && text != "off" && text != "false";
}

/// Returns `parse(value)`. If that throws, the program ends with the variable's name.
template <class Parse>
decltype(auto) ParseSetting(const char* name, Parse parse)
{
    try {
        return parse(Setting(name));
    } catch (const std::exception& error) {
        ExitForBadUsage(fmt::format("{}: {}", name, error.what()));
    }
}

int ThreadsFromEnvironment()
{
    const std::string setting = Setting("CUBELAB_THREADS");
    const std::string_view text = setting;
    if (text.empty()) {
        return UsableProcessors();
    }
    int threads = 0;
    if (std::from_chars(text.begin(), text.end(), threads).ptr != text.end() || threads < 1 ||
        threads > Device::MAX_THREADS) {
        ExitForBadUsage(
            fmt::format("CUBELAB_THREADS is '{}'; it takes a number from 1 to {}", text, Device::MAX_THREADS));
    }
    return threads;
}

bool TimesWanted(bool byDefault) { return !Setting("CUBELAB_PROFILE").empty() || IsOn("CUBELAB_TIME", byDefault); }

bool HasTestRunner() { return Setting("CUBELAB_TEST_RUNNER") == std::to_string(getpid()); }

std::unique_ptr<profile::ProgramTimer> TimerFromEnvironment()
{
    const timing::L2State l2 = ParseSetting("CUBELAB_L2", [](const std::string& name) {
        return name.empty() ? timing::L2State::Cold : timing::FindL2State(name);
    });
    return ParseSetting("CUBELAB_PROFILE", [&](const std::filesystem::path& directory) {
        if (!directory.empty()) {
            profile::PrepareDirectory(directory);
        }
        return std::make_unique<profile::ProgramTimer>(l2, directory.empty() ? directory : absolute(directory));
    });
}

class Program {
public:
    /// Runs when the library loads, so that a misspelt kind or a bad path is refused before the run.
    Program();

    Runtime& Start();
    void DeclareChip(const Chip& chip);
    void DeclareArchitecture(int arch);
    /// Null for an empty path.
    std::shared_ptr<Baseline> BaselineAt(const std::string& path);
    std::string BaselineSetting() const;
    void HandToTestRunner();
    /// For an exit that runs no handlers.
    void EndAbruptly(int status);
    std::vector<LaunchRecord> TakeLaunches() { return launches_.Take(); }

private:
    /// CUBELAB_CHIP, or else the chip that the program declared, or else the default of the architecture that it did.
    const Chip& ChooseChip() const;
    void AddTimer();
    void ListLaunches();
    void FinishReaders();
    void WriteOwnReport();
    void End();

    FindingKinds ignored_;
    std::filesystem::path firstDirectory_;
    std::string report_;
    bool hasTestRunner_ = HasTestRunner();
    std::mutex baselinesMutex_;
    std::map<std::pair<std::filesystem::path, std::filesystem::file_time_type>, std::shared_ptr<Baseline>> baselines_;
    std::atomic<const Chip*> declaredChip_ = nullptr;
    std::atomic<const Architecture*> declaredArch_ = nullptr;
    std::optional<Runtime> runtime_;
    std::atomic<pid_t> unfinishedProcess_ = 0;  // the one that started the runtime, until it begins to end
    std::unique_ptr<profile::ProgramTimer> timer_;
    bool printsTimes_ = false;
    LaunchList launches_;
    bool listsLaunches_ = false;
};

std::atomic<bool> hasStarted = false;
// Never destroyed: programs free device memory from the destructors of their own statics.
Program& program = *new Program;

Program::Program()
    : ignored_(ParseSetting("CUBELAB_IGNORE",
                            [](const std::string& names) { return ParseKinds(boost::to_lower_copy(names)); }))
{
    std::error_code ignored;
    firstDirectory_ = std::filesystem::current_path(ignored);
    if (const std::string path = Setting("CUBELAB_REPORT"); !path.empty() && !hasTestRunner_) {
        try {
            RequireReportWritable(path);
            report_ = std::filesystem::absolute(path);
        } catch (const std::exception& error) {
            ExitForBadUsage(error.what());
        }
    }
    // Registered before anything of the program's own, so it runs after all of that.
    std::atexit([] { program.End(); });
}

Runtime& Program::Start()
{
    runtime_.emplace(Device::Defaults{std::bind_front(&Program::ChooseChip, this), ThreadsFromEnvironment},
                     ChecksWanted());
    runtime_->Findings().Ignore(ignored_);
    try {
        runtime_->Findings().SetGate(ProgramGate());
    } catch (const std::exception& error) {
        // A test runner hides what is printed here, and is told when it asks.
        if (!hasTestRunner_) {
            ExitForBadUsage(error.what());
        }
    }
    printsTimes_ = TimesWanted(false);
    if (printsTimes_) {
        AddTimer();
    }
    if (!report_.empty() || hasTestRunner_) {
        ListLaunches();
    }
    // This one runs before the library's own statics, which the readers use, are destroyed.
    std::atexit([] { program.FinishReaders(); });
    std::at_quick_exit([] { program.EndAbruptly(0); });
    unfinishedProcess_ = getpid();
    hasStarted = true;
    return *runtime_;
}

void Program::AddTimer()
{
    timer_ = TimerFromEnvironment();
    timer_->OnPrediction([this](const timing::Prediction& prediction) {
        launches_.SetPrediction(prediction.microseconds, prediction.Loads()[0].what);
    });
    runtime_->GetDevice().AddReader(*timer_);
}

void Program::ListLaunches()
{
    if (std::exchange(listsLaunches_, true)) {
        return;
    }
    if (timer_ == nullptr && TimesWanted(true)) {
        AddTimer();
    }
    runtime_->GetDevice().AddReader(launches_);
}

void Program::HandToTestRunner()
{
    hasTestRunner_ = true;
    Runtime& runtime = ProgramRuntime();
    ListLaunches();
    runtime.Findings().SetGate(ProgramGate());
}

std::shared_ptr<Baseline> Program::BaselineAt(const std::string& path)
{
    if (path.empty()) {
        return nullptr;
    }
    std::error_code ignored;
    const std::pair key(std::filesystem::weakly_canonical(path, ignored),
                        std::filesystem::last_write_time(path, ignored));
    const std::lock_guard lock(baselinesMutex_);
    const auto known = baselines_.find(key);
    return known != baselines_.end() ? known->second
                                     : baselines_.emplace(key, std::make_shared<Baseline>(path)).first->second;
}

/// It stays the same file when the program changes directory.
std::string Program::BaselineSetting() const
{
    const std::string path = Setting("CUBELAB_BASELINE");
    return path.empty() ? path : (firstDirectory_ / path).string();
}

const Chip& Program::ChooseChip() const
{
    return ParseSetting("CUBELAB_CHIP", [&](const std::string& name) -> const Chip& {
        if (!name.empty()) {
            return FindChip(name);
        }
        if (const Chip* chip = declaredChip_) {
            return *chip;
        }
        const Architecture* arch = declaredArch_;
        return arch == nullptr ? DefaultChip() : FindChip(arch->defaultChip);
    });
}

void Program::DeclareChip(const Chip& chip)
{
    Runtime& runtime = ProgramRuntime();
    const Chip* earlier = runtime.GetDevice().ChosenChip();
    if (earlier == nullptr && declaredChip_.compare_exchange_strong(earlier, &chip)) {
        return;
    }
    if (earlier != &chip && Setting("CUBELAB_CHIP").empty()) {
        runtime.Findings().ReportOnce(
            {FindingKind::Unsupported,
             fmt::format("a part of the program was built for the {}, but it runs on the {}, which was chosen first",
                         chip.name, earlier->name),
             {},
             "build every part with the same --npu-soc, or set CUBELAB_CHIP",
             Severity::Warning});
    }
}

void Program::DeclareArchitecture(int arch)
{
    // Starting now, ahead of the program's statics, lets the timer and the checker see what their destructors do.
    ProgramRuntime();
    const Architecture* none = nullptr;
    declaredArch_.compare_exchange_strong(none, FindArchitecture(arch));
}

void Program::FinishReaders()
{
    runtime_->FinishChecks();
    try {
        if (printsTimes_) {
            runtime_->GetDevice().IfIdle([&] { timer_->Finish(runtime_->Findings().Copy()); });
        }
    } catch (const std::exception& error) {
        ExitForBadUsage(error.what());
    }
}

void Program::WriteOwnReport()
{
    // Even a process that launches nothing must not empty a file that is also its baseline.
    std::error_code ignored;
    if (const std::string path = BaselineSetting(); std::filesystem::equivalent(path, report_, ignored)) {
        BaselineAt(path);
    }
    const Baseline* own = nullptr;
    for (const auto& [key, baseline] : baselines_) {
        own = baseline->IsAt(report_) ? baseline.get() : own;
    }
    WriteReport(report_, runtime_ ? RecordsOf(runtime_->Findings().History()) : std::vector<FindingRecord>(),
                launches_.Take(), own);
}

void Program::EndAbruptly(int status)
{
    // A child has only a copy of the findings. A failure may come from a signal handler, where less is safe.
    if (unfinishedProcess_ == getpid() && (status == 0 || !report_.empty()) && unfinishedProcess_.exchange(0) != 0) {
        FinishReaders();
        End();
    }
}

void Program::End()
{
    unfinishedProcess_ = 0;
    if (runtime_ && !hasTestRunner_) {
        for (const auto& [key, baseline] : baselines_) {
            std::fflush(stdout);
            fmt::print(stderr, "cubelab: {}", baseline->Summary());
        }
    }
    try {
        if (!report_.empty() && !hasTestRunner_) {
            WriteOwnReport();
        }
    } catch (const std::exception& error) {
        ExitForBadUsage(error.what());
    }
    const std::vector<Finding> findings = runtime_ ? runtime_->Findings().Copy() : std::vector<Finding>();
    if (std::ranges::count(findings, Severity::Error, &Finding::severity) > 0) {
        ExitNow(FINDING_STATUS);
    }
}

}  // namespace

Runtime& ProgramRuntime()
{
    static Runtime& runtime = program.Start();
    return runtime;
}

bool ChecksWanted() { return IsOn("CUBELAB_CHECK", true); }

Gate ProgramGate(const std::optional<std::string>& baseline, std::optional<bool> warningsFail)
{
    return {program.BaselineAt(baseline.value_or(program.BaselineSetting())),
            warningsFail.value_or(IsOn("CUBELAB_WERROR", false))};
}

void HandProgramToTestRunner() { program.HandToTestRunner(); }
std::vector<LaunchRecord> TakeProgramLaunches() { return program.TakeLaunches(); }

void ExitForBadUsage(const std::string& message)
{
    std::fprintf(stderr, "cubelab: error: %s\n", message.c_str());
    ExitNow(BAD_USAGE_STATUS);
}

// The driver adds calls to these two to each source that it compiles.
void DeclareChip(const char* name) { program.DeclareChip(FindChip(name)); }
void DeclareArchitecture(int arch) { program.DeclareArchitecture(arch); }

}  // namespace cubelab

// A program finds these before the C library's, so that its findings decide its status however it ends.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void _exit(int status)
{
    // A sanitizer may give up before this library's statics exist.
    if (cubelab::hasStarted) {
        cubelab::program.EndAbruptly(status);
    }
    cubelab::EndProcess(status);
}

extern "C" void _Exit(int status) noexcept { _exit(status); }
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
