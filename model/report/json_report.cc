#include "model/report/json_report.h"

#include <nlohmann/json.hpp>

#include "model/report/source_location.h"

namespace cubelab {

std::string JsonReport(std::span<const Finding> findings)
{
    using nlohmann::json;
    json list = json::array();
    for (const Finding& finding : findings) {
        json sites = json::array();
        for (const FindingSite& site : finding.sites) {
            const SourceLocation location = Locate(site.returnAddress)[0];
            sites.push_back({{"file", location.file}, {"line", location.line}, {"note", site.note}});
        }
        list.push_back({{"kind", Name(finding.kind)},
                        {"severity", finding.severity == Severity::Error ? "error" : "warning"},
                        {"message", finding.message},
                        {"fix", finding.fix},
                        {"count", finding.count},
                        {"sites", sites}});
    }
    // A kernel's assertion text need not be UTF-8.
    return json{{"findings", list}}.dump(2, ' ', false, json::error_handler_t::replace);
}

}  // namespace cubelab
