#include "model/report/finding.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <span>

#include "model/report/source_location.h"

namespace cubelab {
namespace {

/// An unrolled loop has several sites on the same lines.
std::string LinesOf(const FindingSite& site)
{
    std::string text;
    for (const SourceLocation& frame : Locate(site.returnAddress)) {
        text += frame.line != 0 ? ToString(frame) : fmt::format("{}", site.returnAddress);
    }
    return text;
}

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
            text += fmt::format("{}called from {}\n", site.note.empty() ? "  " : "    ", ToString(frame));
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
    std::vector<std::string> sites(finding.sites.size());
    std::ranges::transform(finding.sites, sites.begin(), LinesOf);
    // Which of two racing calls came first depends on the host's threads.
    std::ranges::sort(sites);
    // Two calls on one line may break different rules.
    const std::string_view message = finding.message;
    const std::string_view rule = message.substr(std::min(message.find("documented rule: "), message.size()));
    return fmt::format("{} {} {} {}", Name(finding.kind), finding.severity == Severity::Error, fmt::join(sites, " "),
                       rule.substr(0, rule.find(".md)")));
}

bool IsEffectOf(const Finding& finding, const Finding& cause)
{
    using enum FindingKind;
    const auto isAmong = [](const FindingSite& site, const std::vector<FindingSite>& sites) {
        const std::string lines = LinesOf(site);
        return std::ranges::any_of(sites, [&](const FindingSite& other) { return LinesOf(other) == lines; });
    };
    if (cause.severity != Severity::Error || cause.sites.empty()) {
        return false;
    }
    if (finding.kind == Race) {
        return cause.kind == Bounds && isAmong(cause.sites[0], finding.sites);
    }
    // A missing output names the host's copy, and then the store that wrote the rest.
    const size_t start = finding.kind == Output ? 1 : 0;
    // Only a race and a layout have more than one call at fault.
    const bool blamesAll = FindingKinds{Race, Layout}.Has(cause.kind);
    return FindingKinds{Uninitialized, Output}.Has(finding.kind) && start < finding.sites.size() &&
           (blamesAll || FindingKinds{Bounds, Alignment, Limit}.Has(cause.kind)) &&
           isAmong(finding.sites[start], blamesAll ? cause.sites : std::vector{cause.sites[0]});
}

FindingKinds ParseKinds(std::string_view names)
{
    std::vector<std::string> words;
    boost::split(words, names, boost::is_any_of(", "));
    std::erase(words, "");
    FindingKinds kinds;
    for (const std::string& word : words) {
        const auto* found = std::ranges::find(FINDING_KIND_NAMES, word);
        if (found == std::end(FINDING_KIND_NAMES)) {
            throw std::invalid_argument(
                fmt::format("'{}' is no kind of finding; the kinds are {}", word, fmt::join(FINDING_KIND_NAMES, ", ")));
        }
        kinds = kinds | FindingKinds{static_cast<FindingKind>(found - FINDING_KIND_NAMES)};
    }
    return kinds;
}

}  // namespace cubelab
