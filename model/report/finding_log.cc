#include "model/report/finding_log.h"

#include <cstdio>
#include <utility>

namespace cubelab {

void FindingLog::Report(Finding finding)
{
    const std::string text = ToString(finding);
    const std::lock_guard lock(mutex_);
    std::fflush(stdout);
    std::fputs(text.c_str(), stderr);
    if (finding.severity == Severity::Error) {
        lastError_ = text;
    }
    findings_.push_back(std::move(finding));
}

void FindingLog::ReportOnce(Finding finding)
{
    const std::lock_guard lock(mutex_);
    if (ignored_.Has(finding.kind)) {
        return;
    }
    if (const auto [earlier, isNew] = indexOf_.emplace(IdentityOf(finding), findings_.size()); isNew) {
        Report(std::move(finding));
    } else {
        findings_[earlier->second].count += finding.count;
    }
}

void FindingLog::Ignore(FindingKinds kinds)
{
    const std::lock_guard lock(mutex_);
    ignored_ = kinds;
}

std::string FindingLog::LastErrorText() const
{
    const std::lock_guard lock(mutex_);
    return lastError_;
}

std::vector<Finding> FindingLog::Copy() const
{
    const std::lock_guard lock(mutex_);
    return findings_;
}

std::vector<Finding> FindingLog::Take()
{
    const std::lock_guard lock(mutex_);
    indexOf_.clear();
    return std::exchange(findings_, {});
}

}  // namespace cubelab
