#pragma once

#include <map>
#include <mutex>

#include "model/report/finding.h"

namespace cubelab {

/// The findings of one device. Each is printed to standard error as it comes, and kept. Safe from any thread.
class FindingLog {
public:
    /// For a finding that stops a launch or a call. It is never dropped.
    void Report(Finding finding);
    /// For any other. It is dropped when its kind is ignored, and only counted when an earlier launch has reported it.
    void ReportOnce(Finding finding);
    /// Replaces the kinds that were ignored before.
    void Ignore(FindingKinds kinds);

    /// The last error as it was printed, or nothing.
    std::string LastErrorText() const;
    std::vector<Finding> Copy() const;
    /// Hands the findings so far to a caller that deals with them itself.
    std::vector<Finding> Take();

private:
    mutable std::recursive_mutex mutex_;
    FindingKinds ignored_;
    std::vector<Finding> findings_;
    std::map<std::string, size_t> indexOf_;  // by identity
    std::string lastError_;
};

}  // namespace cubelab
