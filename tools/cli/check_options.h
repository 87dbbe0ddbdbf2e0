// The checker's options, for the commands that run a kernel.
#pragma once

#include <optional>

#include "model/report/finding.h"
#include "tools/cli/commands.h"

namespace cubelab::cli {

struct CheckOptions {
    bool noCheck = false;
    std::optional<std::string> ignore;
    FindingKinds ignoredKinds;  // that it names
    std::string report;

    /// This object has to outlive the parsing.
    void AddTo(CLI::App& command);

    /// For kernels that this process launches; writing the report is left to the caller. True if the checker is on.
    bool Apply() const;
    /// For a program that this process becomes.
    void Export() const;
};

}  // namespace cubelab::cli
