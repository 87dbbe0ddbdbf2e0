#include "model/report/tally.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "model/report/source_location.h"

namespace cubelab {

void Tally::Add(Finding finding)
{
    const std::lock_guard lock(mutex_);
    betweenCores_.push_back(std::move(finding));
}

void Tally::Flush(FindingLog& findings)
{
    const std::lock_guard lock(mutex_);
    const auto report = [&](Finding& finding) {
        for (size_t site = 0; site < finding.sites.size(); ++site) {
            boost::replace_all(finding.fix, fmt::format("<{}>", site),
                               ToString(Locate(finding.sites[site].returnAddress)[0]));
        }
        findings.ReportOnce(std::move(finding));
    };
    std::ranges::for_each(betweenCores_, report);
    betweenCores_.clear();
    std::vector<Entry*> inOrder;
    for (auto& [key, entry] : entries_) {
        inOrder.push_back(&entry);
    }
    std::ranges::sort(inOrder, {}, &Entry::order);
    // An unrolled loop has several call sites on one line.
    std::map<std::string, Entry*> byIdentity;
    std::erase_if(inOrder, [&](Entry* entry) {
        const auto [first, isNew] = byIdentity.emplace(IdentityOf(entry->finding), entry);
        if (!isNew) {
            first->second->count += entry->count;
            first->second->cores |= entry->cores;
        }
        return !isNew;
    });
    for (Entry* entry : inOrder) {
        entry->finding.count += entry->count - 1;
        entry->finding.cores = static_cast<int>(entry->cores.count());
        report(entry->finding);
    }
    entries_.clear();
}

}  // namespace cubelab
