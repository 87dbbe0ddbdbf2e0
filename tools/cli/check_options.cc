#include "tools/cli/check_options.h"

#include <cstdlib>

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
    command.add_option("--report", report, "Write the findings as JSON")->type_name("FILE");
}

bool CheckOptions::Apply() const
{
    const bool isOn = !noCheck && ChecksWanted();
    Runtime::Current().SetChecking(isOn);
    if (ignore) {
        CurrentFindings().Ignore(ignoredKinds);
    }
    return isOn;
}

void CheckOptions::Export() const
{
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
