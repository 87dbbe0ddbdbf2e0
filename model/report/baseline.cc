#include "model/report/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "model/report/json_report.h"
#include "model/report/source_location.h"
#include "model/report/source_text.h"

namespace cubelab {
namespace {

namespace fs = std::filesystem;

/// Operators often have files of one name. A file that is no longer at its path may have moved.
bool IsSameFile(const FrameRecord& known, const FrameRecord& found)
{
    std::error_code ignored;
    return fs::path(known.file).filename() == fs::path(found.file).filename() &&
           (known.path.empty() || found.path.empty() || known.path == found.path ||
            !fs::exists(SourceText::Of(found.file)->Checkout() / known.path, ignored));
}

bool IsSameFrame(const FrameRecord& known, const FrameRecord& found)
{
    if (!IsSameFile(known, found) ||
        (!known.function.empty() && !found.function.empty() && known.function != found.function)) {
        return false;
    }
    return known.code.empty() || found.code.empty() ||
           (ShapeOf(known.code) == ShapeOf(found.code) &&
            !SourceText::Of(found.file)->HasBetterPlace(found.line, found.function, known.context));
}

/// Callers are known only as far as the compiler inlined them, so those that just one of the two has do not count.
bool IsSameSite(const SiteRecord& known, const SiteRecord& found)
{
    const size_t depth = std::min(known.frames.size(), found.frames.size());
    return std::ranges::equal(std::span(known.frames).first(depth), std::span(found.frames).first(depth), IsSameFrame);
}

bool HasCode(const std::vector<SiteRecord>& sites)
{
    const auto hasCode = [](const SiteRecord& site) { return !site.frames[0].code.empty(); };
    return !sites.empty() && std::ranges::all_of(sites, hasCode);
}

/// The calls, pipes and buffers that a finding names, and whether they read or write. Its other words vary with shapes.
std::set<std::string> Vocabulary(const FindingRecord& finding)
{
    std::string text = finding.message;
    for (const SiteRecord& site : OwnSites(finding)) {
        text += " " + site.note;
    }
    std::vector<std::string> words;
    boost::split(words, text, !(boost::is_alnum() || boost::is_any_of("_")));
    std::set<std::string> vocabulary;
    for (const std::string& word : words) {
        if (word.starts_with("read") || word.starts_with("writ")) {
            vocabulary.insert(word.substr(0, 4));
        } else if (ShapeOf(word) != "0" && !word.ends_with("iB") && !boost::all(word, !boost::is_upper())) {
            vocabulary.insert(word);
        }
    }
    return vocabulary;
}

/// Where `found` is, as exactly as `known` can tell places apart. Empty if `known` is another finding.
std::string Match(const FindingRecord& known, const FindingRecord& found)
{
    if (known.kind != found.kind || (found.isError && !known.isError)) {
        return "";
    }
    const std::vector<SiteRecord> knownSites = OwnSites(known);
    FindingRecord place = {found.kind, true, found.message};
    place.sites = OwnSites(found);
    const bool byCode = HasCode(knownSites) && HasCode(place.sites);
    // In any order: which of two racing calls comes first depends on the host's threads.
    for (const SiteRecord& site : knownSites) {
        if (std::ranges::none_of(place.sites, std::bind_front(IsSameSite, site))) {
            return "";
        }
    }
    for (SiteRecord& site : place.sites) {
        const auto same =
            std::ranges::find_if(knownSites, [&](const SiteRecord& its) { return IsSameSite(its, site); });
        if (same == knownSites.end()) {
            return "";
        }
        site.frames.resize(byCode ? std::min(site.frames.size(), same->frames.size()) : site.frames.size());
    }
    return byCode || Vocabulary(known) == Vocabulary(found) ? IdentityOf(place) : "";
}

/// Of two entries that match, the one with less of this is taken.
std::pair<size_t, int64_t> Distance(const FindingRecord& known, const FindingRecord& found)
{
    const auto measure = [](const FindingRecord& finding) {
        std::pair<int64_t, int64_t> framesAndLines;
        for (const SiteRecord& site : OwnSites(finding)) {
            framesAndLines.first += std::ssize(site.frames);
            framesAndLines.second += site.frames[0].line;
        }
        return framesAndLines;
    };
    const auto [was, is] = std::pair(measure(known), measure(found));
    return {std::abs(was.first - is.first) + (known.isError == found.isError ? 0 : 1),
            std::abs(was.second - is.second)};
}

bool HasStopped(const FindingRecord& finding)
{
    return !finding.sites.empty() && IsStoppedLaunch(finding.sites.back());
}

std::string ReadText(const std::string& path)
{
    std::error_code ignored;
    std::ifstream file(path);
    if (!file || fs::is_directory(path, ignored)) {
        throw std::invalid_argument(fmt::format("cannot read the baseline {}: {}; --report writes one", path,
                                                std::strerror(file ? EISDIR : errno)));
    }
    return (std::ostringstream() << file.rdbuf()).str();
}

}  // namespace

Baseline::Baseline(const std::string& path) : path_(fs::absolute(path).lexically_normal()), text_(ReadText(path))
{
    std::vector<FindingRecord> findings;
    try {
        findings = ParseReport(text_);
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(fmt::format("the baseline {} is not a report: {}", path, error.what()));
    }
    for (size_t number = 0; const FindingRecord& finding : findings) {
        const auto earlier = std::ranges::find_if(entries_, [&](const Entry& entry) {
            return HasStopped(finding) && IdentityOf(entry.finding) == IdentityOf(finding);
        });
        (earlier != entries_.end() ? *earlier : entries_.emplace_back(Entry{finding})).numbers.push_back(number++);
    }
}

bool Baseline::Accepts(const FindingRecord& finding)
{
    const std::lock_guard lock(mutex_);
    Entry* best = nullptr;
    std::string bestPlace;
    const auto rank = [&](const Entry& entry) {
        const auto [inDepth, inLines] = Distance(entry.finding, finding);
        return std::tuple(inDepth, entry.place.empty(), inLines);
    };
    for (Entry& entry : entries_) {
        std::string place = Match(entry.finding, finding);
        if (!place.empty() && (entry.place.empty() || entry.place == place) &&
            (best == nullptr || rank(entry) < rank(*best))) {
            best = &entry;
            bestPlace = std::move(place);
        }
    }
    if (best != nullptr) {
        best->place = bestPlace;
        acceptedBy_[IdentityOf(finding)] = best - entries_.data();
    }
    return best != nullptr;
}

bool Baseline::IsAt(const std::string& path) const
{
    std::error_code ignored;
    return fs::equivalent(path_, path, ignored);
}

std::vector<size_t> Baseline::EntriesOf(const FindingRecord& finding) const
{
    const std::lock_guard lock(mutex_);
    const auto entry = acceptedBy_.find(IdentityOf(finding));
    return entry == acceptedBy_.end() ? std::vector<size_t>() : entries_[entry->second].numbers;
}

std::string Baseline::Summary() const
{
    const std::lock_guard lock(mutex_);
    constexpr size_t MOST_LISTED = 10;  // a run of one test meets few of a repository's findings
    std::string list;
    size_t unseen = 0;
    for (const Entry& entry : entries_) {
        if (entry.place.empty() && ++unseen <= MOST_LISTED) {
            list += fmt::format("  did not occur: {}\n", Headline(entry.finding));
        }
    }
    list += unseen > MOST_LISTED ? fmt::format("  nor did {} more\n", unseen - MOST_LISTED) : "";
    return fmt::format("the baseline {} accepted {} of its {} finding{}\n{}", ToString(SourceLocation{path_}),
                       entries_.size() - unseen, entries_.size(), entries_.size() == 1 ? "" : "s", list);
}

}  // namespace cubelab
