#include "calibration/rows.h"

#include <sstream>

#include "tools/data/csv.h"
#include "tools/data/refuse.h"

namespace cubelab::calibration {
namespace {

enum Column : uint8_t { ID, GROUP, TIME, M, N, K, OPTIONS };

Row RowOf(const std::vector<std::string>& cells)
{
    gemm::Request request;
    request.sizes = {std::stoll(cells.at(M)), std::stoll(cells.at(N)), std::stoll(cells.at(K))};
    std::istringstream words(cells.at(OPTIONS));
    for (std::string name, value; words >> name >> value;) {
        gemm::SetOption(request, name.substr(2), value);
    }
    const gemm::Plan plan = gemm::Choose(gemm::ProblemOf(request), *request.chip, request.fixed);
    return {cells[ID], std::stod(cells[TIME]), plan, request.l2, tune::Rehearse(plan)};
}

}  // namespace

std::vector<Group> LoadGroups(const std::string& path)
{
    std::vector<Group> groups;
    const std::vector<data::CsvRow> table = data::ReadCsv(path).rows;
    for (const data::CsvRow& line : std::span(table).subspan(1)) {
        auto group = std::ranges::find(groups, line.cells.at(GROUP), &Group::name);
        group = group != groups.end() ? group : groups.insert(group, {line.cells[GROUP]});
        group->rows.push_back(data::About(line.cells[ID], [&] { return RowOf(line.cells); }));
    }
    return groups;
}

}  // namespace cubelab::calibration
