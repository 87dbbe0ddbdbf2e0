#include "tools/cli/check_options.h"

#include <cstdlib>

#include "model/report/json_report.h"
#include "model/runtime/program.h"
#include "model/runtime/runtime.h"
#include "tools/cli/options.h"

namespace cubelab::cli {

void CheckOptions::AddTo(CLI::App& command)
{
    command.add_flag("--no-check", noCheck, "Turn the checker off");
    AddParsed(command, "--ignore", "KIND,...", "Drop findings of these kinds", [this](const std::string& kinds) {
        ignoredKinds = ParseKinds(kinds);
        ignore = kinds;
    });
    command.add_option("--report", report, "Write the findings and the launches as JSON")->type_name("FILE");
    AddParsed(command, "--baseline", "FILE", "Accept the findings of this earlier report",
              [this](const std::string& path) {
                  ProgramGate(path);  // refuses a bad one before anything is built
                  baseline = path;
                  // At once, so that no process of this command takes the file for a mere CUBELAB_REPORT.
                  setenv("CUBELAB_BASELINE", path.c_str(), 1);
              });
    command.add_flag("--werror", werror, "Fail on warnings too");
}

bool CheckOptions::Apply() const
{
    const bool isOn = !noCheck && ChecksWanted();
    const Gate gate = ProgramGate(baseline, werror ? std::optional(true) : std::nullopt);
    applied_ = gate.baseline;
    CurrentFindings().SetGate(gate);
    Runtime::Current().SetChecking(isOn);
    if (ignore) {
        CurrentFindings().Ignore(ignoredKinds);
    }
    return isOn;
}

void CheckOptions::WriteReport(std::span<const LaunchRecord> launches) const
{
    if (!report.empty()) {
        cubelab::WriteReport(report, RecordsOf(CurrentFindings().History()), launches, applied_.get());
    }
}

void CheckOptions::Export() const
{
    if (werror) {
        setenv("CUBELAB_WERROR", "1", 1);
    }
    if (noCheck) {
        setenv("CUBELAB_CHECK", "0", 1);
    }
    if (ignore) {
        setenv("CUBELAB_IGNORE", ignore->c_str(), 1);
    }
    if (!report.empty()) {
        setenv("CUBELAB_REPORT", report.c_str(), 1);
    }
}

}  // namespace cubelab::cli
