// The page draws itself from one JSON value, in which all text of the user's stays data.
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "model/profile/formats.h"
#include "model/profile/tile_map.h"
#include "model/timing/prediction_json.h"

namespace cubelab::profile {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* PAGE =
#include "report_page.inc"
    ;

Json LanesOf(const Timeline& timeline)
{
    Json lanes = Json::array();
    for (size_t core = 0; core < timeline.busy.size(); ++core) {
        for (int pipe = 0; pipe < PIPE_COUNT; ++pipe) {
            std::string digits;
            for (const float share : timeline.busy[core][pipe]) {
                digits += static_cast<char>('0' + std::min(std::ceil(9 * share), 9.0F));
            }
            if (digits.find_first_not_of('0') != std::string::npos) {
                lanes.push_back({{"core", core}, {"pipe", Name(static_cast<Pipe>(pipe))}, {"busy", digits}});
            }
        }
    }
    return lanes;
}

/// The first instructions of the slowest block, each as [core, pipe, start, end, call].
void AddInstructions(const Timeline& timeline, Json& launch)
{
    const auto& cores = timeline.trace.cores;
    const auto rounded = [&](double cycles) { return std::round(1e4 * timeline.Microseconds(cycles)) / 1e4; };
    std::map<const void*, size_t> calls;
    launch["calls"] = launch["instructions"] = Json::array();
    for (const auto& [start, end, transfer] : timeline.work) {
        if (cores[start.core].id.slot == cores[timeline.slowestCore].id.slot) {
            const auto [call, isNew] = calls.try_emplace(start.action->site, calls.size());
            if (isNew) {
                launch["calls"].push_back(std::string(start.action->api) + " at " + timeline.LineOf(*start.action));
            }
            launch["instructions"].push_back(
                {start.core, Name(start.action->pipe), rounded(start.time), rounded(end), call->second});
        }
    }
}

Json BuffersOf(const timing::Trace& trace)
{
    Json buffers = Json::array();
    for (int index = 1; index < SPACE_COUNT; ++index) {
        int64_t used = 0;
        std::ranges::for_each(trace.cores, [&](const auto& core) { used = std::max(used, core.highestByte[index]); });
        if (const auto space = static_cast<Space>(index); used > 0) {
            buffers.push_back(
                {{"name", Name(space)}, {"used", used}, {"size", trace.launch.chip->arch->Capacity(space)}});
        }
    }
    return buffers;
}

Json ToJson(const Timeline& timeline)
{
    const TileMap map = MapTiles(timeline.trace, timeline.outputAllocation);
    std::string cells;
    std::ranges::transform(map.slots, std::back_inserter(cells), [](int slot) { return '1' + slot; });
    Json launch = timing::ToJson(timeline.prediction);
    launch.update({{"kernel", timeline.trace.kernelName},
                   {"time", timing::DescribeTime(timeline.prediction.microseconds)},
                   {"trust", timing::DescribeTrust(*timeline.prediction.chip)},
                   {"slowest", timeline.slowestCore},
                   {"cut", timeline.isCut},
                   {"lanes", LanesOf(timeline)},
                   {"buffers", BuffersOf(timeline.trace)},
                   {"map", {{"rows", map.rows}, {"columns", map.columns}, {"width", map.width}, {"cells", cells}}}});
    AddInstructions(timeline, launch);
    return launch;
}

}  // namespace

std::string ReportPage(const std::deque<Timeline>& timelines, std::span<const Finding> findings)
{
    Json data = {{"launches", Json::array()}, {"findings", Json::array()}};
    for (const Timeline& timeline : timelines) {
        data["launches"].push_back(ToJson(timeline));
    }
    for (const Finding& finding : findings) {
        data["findings"].push_back({{"error", finding.severity == Severity::Error}, {"text", ToString(finding)}});
    }
    const std::string text = data.dump(-1, ' ', false, Json::error_handler_t::replace);
    return boost::replace_first_copy(std::string(PAGE), "@DATA@", boost::replace_all_copy(text, "<", "\\u003c"));
}

}  // namespace cubelab::profile
