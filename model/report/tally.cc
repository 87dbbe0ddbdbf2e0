#include "model/report/tally.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "model/report/source_location.h"

namespace cubelab {

void Tally::Flush(FindingLog& findings)
{
    const std::lock_guard lock(mutex_);
    std::vector<Entry*> inOrder(entries_.size());
    for (auto& [key, entry] : entries_) {
        inOrder[entry.order] = &entry;
    }
    // An unrolled loop has several call sites on one line.
    std::map<std::string, Entry*> byIdentity;
    std::erase_if(inOrder, [&](Entry* entry) {
        const auto [first, isNew] = byIdentity.emplace(IdentityOf(entry->finding), entry);
        if (!isNew) {
            first->second->finding.count += entry->finding.count;
            first->second->cores |= entry->cores;
        }
        return !isNew;
    });
    for (Entry* entry : inOrder) {
        Finding& finding = entry->finding;
        finding.cores = static_cast<int>(entry->cores.count());
        for (size_t site = 0; site < finding.sites.size(); ++site) {
            boost::replace_all(finding.fix, fmt::format("<{}>", site),
                               ToString(Locate(finding.sites[site].returnAddress)[0]));
        }
        findings.ReportOnce(std::move(finding));
    }
    entries_.clear();
}

}  // namespace cubelab
