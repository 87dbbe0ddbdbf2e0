#include "model/report/finding.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>
#include <mutex>
#include <utility>

#include "model/report/json_report.h"
#include "model/report/settings.h"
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
    std::recursive_mutex mutex;
    std::vector<Finding> findings;
    std::map<std::string, size_t> indexOf;  // by identity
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

std::string ToString(const Finding& finding)
{
    const std::vector<SourceLocation> frames =
        finding.sites.empty() ? std::vector<SourceLocation>{{"cubelab"}} : Locate(finding.sites[0].returnAddress);
    std::string text =
        fmt::format("{}: {}: {} [{}]\n", ToString(frames[0]), finding.severity == Severity::Error ? "error" : "warning",
                    finding.message, Name(finding.kind));
    for (const FindingSite& site : finding.sites) {
        const std::vector<SourceLocation> chain = Locate(site.returnAddress);
        if (!site.note.empty()) {
            text += fmt::format("  {}: {}\n", ToString(chain[0]), site.note);
        }
        for (const SourceLocation& frame : std::span(chain).subspan(1)) {
            text += fmt::format("{}{} {}\n", site.note.empty() ? "  " : "    ",
                                frame.isCallee ? "through" : "called from", ToString(frame));
        }
    }
    if (finding.count > 1) {
        text += fmt::format("  seen {} times{}\n", finding.count,
                            finding.cores > 1 ? fmt::format(", on {} cores", finding.cores) : "");
    }
    return finding.fix.empty() ? text : fmt::format("{}  fix: {}\n", text, finding.fix);
}

std::string IdentityOf(const Finding& finding)
{
    std::vector<std::string> sites;
    for (const FindingSite& site : finding.sites) {
        std::string& text = sites.emplace_back();
        for (const SourceLocation& frame : Locate(site.returnAddress)) {
            text += frame.line != 0 ? ToString(frame) : fmt::format("{}", site.returnAddress);
        }
    }
    // Which of two racing calls came first is luck.
    std::ranges::sort(sites);
    return fmt::format("{} {} {}", Name(finding.kind), finding.severity == Severity::Error, fmt::join(sites, " "));
}

void ReportOnce(Finding finding)
{
    if (IsIgnored(finding.kind)) {
        return;
    }
    std::string identity = IdentityOf(finding);
    const std::lock_guard lock(log.mutex);
    if (const auto [earlier, isNew] = log.indexOf.emplace(std::move(identity), log.findings.size()); isNew) {
        Report(std::move(finding));
    } else {
        log.findings[earlier->second].count += finding.count;
    }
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

std::vector<Finding> CopyFindings()
{
    const std::lock_guard lock(log.mutex);
    return log.findings;
}

std::vector<Finding> TakeFindings()
{
    const std::lock_guard lock(log.mutex);
    log.indexOf.clear();
    return std::exchange(log.findings, {});
}

void ExitForBadUsage(const std::string& message)
{
    std::fprintf(stderr, "cubelab: error: %s\n", message.c_str());
    ExitNow(BAD_USAGE_STATUS);
}

}  // namespace cubelab
