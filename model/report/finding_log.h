#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "model/report/finding.h"

namespace cubelab {

class Baseline;

/// Which findings fail a run, if not just the errors.
struct Gate {
    std::shared_ptr<Baseline> baseline;  // those that it accepts do not
    bool warningsFail = false;
};

/// A finding as it was reported, and what became of it.
struct LoggedFinding {
    Finding finding;
    std::string identity;
    bool isAccepted = false;
    bool fails = false;
    bool isTaken = false;
};

/// The findings of one device. Each is printed to standard error as it comes, and kept. Safe from any thread.
class FindingLog {
public:
    /// For a finding that stops a launch or a call. It is printed even if the baseline accepts it.
    void Report(Finding finding);
    /// For any other. It is dropped when its kind is ignored, and only counted when an earlier launch has reported it.
    void ReportOnce(Finding finding);
    /// Replaces the kinds that were ignored before.
    void Ignore(FindingKinds kinds);
    /// For the findings to come.
    void SetGate(Gate gate);

    /// The last error as it was printed, or nothing.
    std::string LastErrorText() const;
    /// Those that are neither taken nor accepted. One that fails the run is an error.
    std::vector<Finding> Copy() const;
    /// Hands the same to a caller that deals with them itself.
    std::vector<Finding> Take(bool withAccepted = false);

    /// Every finding, for a report.
    std::vector<LoggedFinding> History() const;
    /// Also forgets them, so that one that comes again is reported again.
    std::vector<LoggedFinding> TakeHistory();

private:
    void Add(Finding finding, std::string identity, bool hasStopped);
    std::vector<Finding> Pending(bool withAccepted) const;

    mutable std::recursive_mutex mutex_;
    FindingKinds ignored_;
    Gate gate_;
    std::vector<LoggedFinding> pending_;
    std::map<std::string, size_t> indexOf_;  // in pending_, by identity
    std::vector<LoggedFinding> taken_;       // one of each identity
    std::string lastError_;
};

}  // namespace cubelab
