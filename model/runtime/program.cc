#include "model/runtime/program.h"

#include <fmt/format.h>
#include <unistd.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <cstring>
#include <fstream>
#include <iostream>

#include "model/profile/profile.h"
#include "model/profile/program_timer.h"
#include "model/report/json_report.h"
#include "model/runtime/runtime.h"

namespace cubelab {
namespace {

constexpr int FINDING_STATUS = 1;
constexpr int BAD_USAGE_STATUS = 2;

/// The status cannot be changed in any other way once main has returned.
[[noreturn]] void ExitNow(int status)
{
    std::cout.flush();
    std::fflush(nullptr);
    _exit(status);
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

/// Null unless CUBELAB_TIME or CUBELAB_PROFILE asks for one.
std::unique_ptr<profile::ProgramTimer> TimerFromEnvironment()
{
    if (Setting("CUBELAB_PROFILE").empty() && !IsOn("CUBELAB_TIME", false)) {
        return nullptr;
    }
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

private:
    /// CUBELAB_CHIP, or else the chip that the program declared, or else the default of the architecture that it did.
    const Chip& ChooseChip() const;
    void FinishReaders();
    void End();

    FindingKinds ignored_;
    std::ofstream report_;
    std::atomic<const Chip*> declaredChip_ = nullptr;
    std::atomic<const Architecture*> declaredArch_ = nullptr;
    std::optional<Runtime> runtime_;
    std::unique_ptr<profile::ProgramTimer> timer_;
};

// Never destroyed: programs free device memory from the destructors of their own statics.
Program& program = *new Program;

Program::Program()
    : ignored_(ParseSetting("CUBELAB_IGNORE",
                            [](const std::string& names) { return ParseKinds(boost::to_lower_copy(names)); }))
{
    if (const std::string path = Setting("CUBELAB_REPORT"); !path.empty()) {
        report_.open(path);
        if (!report_) {
            ExitForBadUsage(fmt::format("cannot write the report {}: {}", path, std::strerror(errno)));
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
    timer_ = TimerFromEnvironment();
    if (timer_ != nullptr) {
        runtime_->GetDevice().AddReader(*timer_);
    }
    // This one runs before the library's own statics, which the readers use, are destroyed.
    std::atexit([] { program.FinishReaders(); });
    return *runtime_;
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
        if (timer_ != nullptr) {
            runtime_->GetDevice().IfIdle([&] { timer_->Finish(runtime_->Findings().Copy()); });
        }
    } catch (const std::exception& error) {
        ExitForBadUsage(error.what());
    }
}

void Program::End()
{
    const std::vector<Finding> findings = runtime_ ? runtime_->Findings().Copy() : std::vector<Finding>();
    if (report_.is_open() && !(report_ << JsonReport(findings) << '\n').flush()) {
        ExitForBadUsage(fmt::format("cannot write the report: {}", std::strerror(errno)));
    }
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

void ExitForBadUsage(const std::string& message)
{
    std::fprintf(stderr, "cubelab: error: %s\n", message.c_str());
    ExitNow(BAD_USAGE_STATUS);
}

// The driver adds calls to these two to each source that it compiles.
void DeclareChip(const char* name) { program.DeclareChip(FindChip(name)); }
void DeclareArchitecture(int arch) { program.DeclareArchitecture(arch); }

}  // namespace cubelab
