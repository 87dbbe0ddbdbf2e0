#include "model/report/finding_log.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "model/report/baseline.h"
#include "model/report/python_stack.h"
#include "model/report/source_location.h"

namespace cubelab {
namespace {

Finding AsJudged(const LoggedFinding& logged)
{
    Finding finding = logged.finding;
    finding.severity = logged.fails ? Severity::Error : finding.severity;
    return finding;
}

/// A copy or a call that Python asks for is made by a library, whose line tells the user nothing.
void PlaceInPython(Finding& finding)
{
    if (finding.sites.empty() || IsUsers(Locate(finding.sites[0].returnAddress)[0])) {
        return;
    }
    if (const void* site = PythonSite()) {
        finding.sites[0].returnAddress = site;
    }
}

void AddPythonCaller(Finding& finding)
{
    const void* site = PythonSite();
    if (site != nullptr && (finding.sites.empty() || finding.sites[0].returnAddress != site)) {
        finding.sites.push_back({site, PYTHON_CALLER_NOTE});
    }
}

}  // namespace

void FindingLog::Add(Finding finding, std::string identity, bool hasStopped)
{
    const bool isAccepted = gate_.baseline != nullptr && gate_.baseline->Accepts(RecordOf(finding));
    const bool fails = !isAccepted && (finding.severity == Severity::Error || gate_.warningsFail);
    AddPythonCaller(finding);
    const Finding judged =
        AsJudged(pending_.emplace_back(LoggedFinding{std::move(finding), std::move(identity), isAccepted, fails}));
    if (isAccepted && !hasStopped) {
        return;
    }
    const std::string text = ToString(judged) + (isAccepted ? "  the baseline accepts this\n" : "");
    std::fflush(stdout);
    std::fputs(text.c_str(), stderr);
    if (judged.severity == Severity::Error) {
        lastError_ = text;
    }
}

void FindingLog::Report(Finding finding)
{
    PlaceInPython(finding);
    std::string identity = IdentityOf(finding);
    const std::lock_guard lock(mutex_);
    Add(std::move(finding), std::move(identity), true);
}

void FindingLog::ReportOnce(Finding finding)
{
    const std::lock_guard lock(mutex_);
    if (ignored_.Has(finding.kind)) {
        return;
    }
    PlaceInPython(finding);
    if (std::ranges::any_of(pending_, [&](const LoggedFinding& earlier) {
            return earlier.fails && IsEffectOf(finding, earlier.finding);
        })) {
        return;
    }
    if (const auto [earlier, isNew] = indexOf_.emplace(IdentityOf(finding), pending_.size()); isNew) {
        Add(std::move(finding), earlier->first, false);
    } else {
        pending_[earlier->second].finding.count += finding.count;
    }
}

void FindingLog::Ignore(FindingKinds kinds)
{
    const std::lock_guard lock(mutex_);
    ignored_ = kinds;
}

void FindingLog::SetGate(Gate gate)
{
    const std::lock_guard lock(mutex_);
    gate_ = std::move(gate);
}

std::string FindingLog::LastErrorText() const
{
    const std::lock_guard lock(mutex_);
    return lastError_;
}

std::vector<Finding> FindingLog::Pending(bool withAccepted) const
{
    const std::lock_guard lock(mutex_);
    std::vector<Finding> findings;
    for (const LoggedFinding& logged : pending_) {
        if (withAccepted || !logged.isAccepted) {
            findings.push_back(AsJudged(logged));
        }
    }
    return findings;
}

std::vector<Finding> FindingLog::Copy() const { return Pending(false); }

std::vector<Finding> FindingLog::Take(bool withAccepted)
{
    const std::lock_guard lock(mutex_);
    std::vector<Finding> findings = Pending(withAccepted);
    indexOf_.clear();
    for (LoggedFinding& logged : std::exchange(pending_, {})) {
        const auto earlier = std::ranges::find(taken_, logged.identity, &LoggedFinding::identity);
        if (earlier != taken_.end()) {
            earlier->finding.count += logged.finding.count;
        } else {
            taken_.emplace_back(std::move(logged)).isTaken = true;
        }
    }
    return findings;
}

std::vector<LoggedFinding> FindingLog::History() const
{
    const std::lock_guard lock(mutex_);
    std::vector<LoggedFinding> all = taken_;
    all.insert(all.end(), pending_.begin(), pending_.end());
    return all;
}

std::vector<LoggedFinding> FindingLog::TakeHistory()
{
    const std::lock_guard lock(mutex_);
    std::vector<LoggedFinding> all = History();
    taken_.clear();
    pending_.clear();
    indexOf_.clear();
    return all;
}

}  // namespace cubelab
