#include "model/report/finding.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <mutex>
#include <utility>

#include "model/report/json_report.h"
#include "model/report/source_location.h"

namespace cubelab {
namespace {

constexpr int FINDING_STATUS = 1;
constexpr int BAD_USAGE_STATUS = 2;

[[noreturn]] void ExitNow(int status)
{
    std::cout.flush();
    std::fflush(nullptr);
    _exit(status);
}

/// Made when the library loads, so it is destroyed after everything of the program's own.
struct Log {
    std::mutex mutex;
    std::vector<Finding> findings;
    std::string lastError;
    std::ofstream report;

    Log()
    {
        // Opening it first refuses a bad path before the run, not after.
        if (const char* path = std::getenv("CUBELAB_REPORT"); path != nullptr && *path != '\0') {
            report.open(path);
            if (!report) {
                ExitForBadUsage(fmt::format("cannot write the report {}: {}", path, std::strerror(errno)));
            }
        }
    }

    ~Log()
    {
        if (report.is_open() && !(report << JsonReport(findings) << '\n').flush()) {
            ExitForBadUsage(fmt::format("cannot write the report: {}", std::strerror(errno)));
        }
        if (std::ranges::count(findings, Severity::Error, &Finding::severity) > 0) {
            ExitNow(FINDING_STATUS);
        }
    }
} log;

}  // namespace

const char* Name(FindingKind kind)
{
    constexpr const char* NAMES[] = {"race", "deadlock", "bounds", "alignment", "uninitialized", "layout",
                                     "sync", "state",    "limit",  "output",    "unsupported",   "trap"};
    return NAMES[static_cast<int>(kind)];
}

std::string ToString(const Finding& finding)
{
    const std::vector<SourceLocation> frames =
        finding.sites.empty() ? std::vector<SourceLocation>{{"cubelab"}} : Locate(finding.sites[0].returnAddress);
    std::string text =
        fmt::format("{}: {}: {} [{}]\n", ToString(frames[0]), finding.severity == Severity::Error ? "error" : "warning",
                    finding.message, Name(finding.kind));
    for (size_t outer = 1; outer < frames.size(); ++outer) {
        text += fmt::format("  called from {}\n", ToString(frames[outer]));
    }
    for (const FindingSite& site : finding.sites) {
        if (!site.note.empty()) {
            text += fmt::format("  {}: {}\n", ToString(Locate(site.returnAddress)[0]), site.note);
        }
    }
    return finding.fix.empty() ? text : fmt::format("{}  fix: {}\n", text, finding.fix);
}

void Report(Finding finding)
{
    const std::string text = ToString(finding);
    const std::lock_guard lock(log.mutex);
    std::fflush(stdout);
    std::fputs(text.c_str(), stderr);
    if (finding.severity == Severity::Error) {
        log.lastError = text;
    }
    log.findings.push_back(std::move(finding));
}

std::string LastErrorText()
{
    const std::lock_guard lock(log.mutex);
    return log.lastError;
}

std::vector<Finding> TakeFindings()
{
    const std::lock_guard lock(log.mutex);
    return std::exchange(log.findings, {});
}

void ExitForBadUsage(const std::string& message)
{
    std::fprintf(stderr, "cubelab: error: %s\n", message.c_str());
    ExitNow(BAD_USAGE_STATUS);
}

}  // namespace cubelab
