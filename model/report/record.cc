#include "model/report/record.h"

#include <fmt/ranges.h>

#include <set>

#include "model/report/finding_log.h"
#include "model/report/python_stack.h"
#include "model/report/source_location.h"
#include "model/report/source_text.h"

namespace cubelab {
namespace {

FrameRecord RecordOf(const SourceLocation& location)
{
    if (location.line == 0) {
        return {location.file};
    }
    const std::shared_ptr<const SourceText> text = SourceText::Of(location.file);
    const std::string code = text->Statement(location.line);
    const std::string context = code.empty() ? "" : text->Context(location.line);
    return {location.file, location.line, location.function, code, context, text->PathInCheckout()};
}

}  // namespace

FindingRecord RecordOf(const Finding& finding)
{
    FindingRecord record = {Name(finding.kind), finding.severity == Severity::Error, finding.message, finding.fix,
                            finding.count};
    for (const FindingSite& site : finding.sites) {
        record.sites.push_back({site.note});
        for (const SourceLocation& location : Locate(site.returnAddress)) {
            record.sites.back().frames.push_back(RecordOf(location));
        }
    }
    return record;
}

FindingRecord RecordOf(const LoggedFinding& logged)
{
    FindingRecord record = RecordOf(logged.finding);
    record.isAccepted = logged.isAccepted;
    return record;
}

std::vector<FindingRecord> RecordsOf(std::span<const LoggedFinding> history)
{
    std::vector<FindingRecord> records;
    for (const LoggedFinding& logged : history) {
        records.push_back(RecordOf(logged));
    }
    return records;
}

bool IsStoppedLaunch(const SiteRecord& site) { return site.note.ends_with("was stopped"); }

std::vector<SiteRecord> OwnSites(const FindingRecord& finding)
{
    std::vector<SiteRecord> sites = finding.sites;
    std::erase_if(sites, [](const SiteRecord& site) { return site.note == PYTHON_CALLER_NOTE; });
    if (sites.size() > 1 && IsStoppedLaunch(sites.back())) {
        sites.pop_back();
    }
    return sites;
}

std::string IdentityOf(const FindingRecord& finding)
{
    std::set<std::string> sites;
    for (const SiteRecord& site : OwnSites(finding)) {
        std::string text;
        for (const FrameRecord& frame : site.frames) {
            text += fmt::format("{}:{} ", frame.file, frame.line);
        }
        // A stripped binary has no lines, so only what happened there tells its sites apart.
        sites.insert(site.frames[0].line == 0 ? text + ShapeOf(site.note) : text);
    }
    return fmt::format("{} {} {}", finding.kind, finding.isError,
                       sites.empty() ? ShapeOf(finding.message) : fmt::to_string(fmt::join(sites, ";")));
}

std::string Headline(const FindingRecord& finding)
{
    const FrameRecord first = finding.sites.empty() ? FrameRecord{"cubelab"} : finding.sites[0].frames[0];
    return fmt::format("{}: {} [{}]", ToString(SourceLocation{first.file, first.line}), finding.message, finding.kind);
}

}  // namespace cubelab
