// What a report holds. A record is plain text and numbers, so it means the same in another process.
#pragma once

#include <optional>
#include <span>

#include "model/report/finding.h"

namespace cubelab {

struct LoggedFinding;

/// Reports of format 1 have only the file and the line. So has code whose source cannot be read.
struct FrameRecord {
    std::string file;
    int line = 0;
    std::string function = {};
    std::string code = {};     // SourceText::Statement
    std::string context = {};  // SourceText::Context
    std::string path = {};     // SourceText::PathInCheckout
};

struct SiteRecord {
    std::string note;
    std::vector<FrameRecord> frames;  // the site, and then its callers as far as they are known
};

struct FindingRecord {
    std::string kind;
    bool isError = true;
    std::string message;
    std::string fix;
    int64_t count = 1;
    std::vector<SiteRecord> sites;
    bool isAccepted = false;
    std::vector<std::string> tests;  // that had it, under a test runner
};

struct LaunchRecord {
    std::string kernel;
    std::string chip;
    std::optional<double> microseconds = {};  // none if it was stopped, or not timed
    std::string bound = {};
    std::string test = {};
};

FindingRecord RecordOf(const Finding& finding);
FindingRecord RecordOf(const LoggedFinding& logged);
std::vector<FindingRecord> RecordsOf(std::span<const LoggedFinding> history);

/// Whether it is the host's launch of a kernel that the finding has stopped.
bool IsStoppedLaunch(const SiteRecord& site);

/// Its sites, less its Python caller and its launch: the same bug may be reached from many of those.
std::vector<SiteRecord> OwnSites(const FindingRecord& finding);

/// Equal for findings of one kind on the same lines.
std::string IdentityOf(const FindingRecord& finding);

/// Its place, its message and its kind.
std::string Headline(const FindingRecord& finding);

}  // namespace cubelab
