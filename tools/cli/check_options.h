// The checker's options, for the commands that run a kernel.
#pragma once

#include <memory>
#include <optional>

#include "model/report/baseline.h"
#include "tools/cli/commands.h"

namespace cubelab::cli {

struct CheckOptions {
    bool noCheck = false;
    std::optional<std::string> ignore;
    FindingKinds ignoredKinds;  // that it names
    std::string report;
    std::optional<std::string> baseline;
    bool werror = false;

    /// This object has to outlive the parsing.
    void AddTo(CLI::App& command);

    /// For kernels that this process launches. True if the checker is on. FindingLog::Take then leaves out what the
    /// baseline accepts, and with --werror gives warnings as errors.
    bool Apply() const;
    /// After those kernels, if a report is wanted. It has all their findings, taken or not.
    void WriteReport(std::span<const LaunchRecord> launches) const;
    /// For a program that this process becomes.
    void Export() const;

private:
    mutable std::shared_ptr<Baseline> applied_;
};

}  // namespace cubelab::cli
