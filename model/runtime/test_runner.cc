#include "model/runtime/test_runner.h"

#include <nlohmann/json.hpp>

#include "model/profile/profile.h"
#include "model/report/baseline.h"
#include "model/report/json_report.h"
#include "model/report/source_location.h"
#include "model/runtime/program.h"
#include "model/runtime/runtime.h"

namespace cubelab {
namespace {

using Json = nlohmann::ordered_json;

const char* Answer(const std::function<Json()>& work)
{
    thread_local std::string answer;
    try {
        answer = DumpReport(work());
    } catch (const std::exception& error) {
        answer = DumpReport({{"error", error.what()}});
    }
    return answer.c_str();
}

Json TakeResults(bool hasTestEnded)
{
    if (hasTestEnded) {
        ProgramRuntime().FinishChecks();
    }
    Json results = {{"findings", Json::array()}, {"launches", Json::array()}, {"trust", ""}};
    for (const LoggedFinding& logged : ProgramRuntime().Findings().TakeHistory()) {
        const FindingRecord record = RecordOf(logged);
        results["findings"].push_back({{"record", ToJson(record)},
                                       {"identity", IdentityOf(record)},
                                       {"text", ToString(logged.finding)},
                                       {"fails", logged.fails},
                                       {"taken", logged.isTaken}});
    }
    const std::vector<LaunchRecord> launches = TakeProgramLaunches();
    for (const LaunchRecord& launch : launches) {
        results["launches"].push_back(ToJson(launch));
    }
    if (!launches.empty()) {
        results["trust"] = timing::DescribeTrust(FindChip(launches.back().chip));
    }
    return results;
}

Json EndTests(const Json& run)
{
    const std::string baselinePath = run.at("baseline");
    // A new one, so that the tests of one process are judged just as those of several are.
    const auto baseline = baselinePath.empty() ? nullptr : std::make_unique<Baseline>(baselinePath);
    std::vector<FindingRecord> findings;
    Json surplus = Json::array();
    for (const Json& object : run.at("findings")) {
        FindingRecord& finding = findings.emplace_back(FindingFromJson(object));
        if (baseline != nullptr && finding.isAccepted && !baseline->Accepts(finding)) {
            finding.isAccepted = false;
            surplus.push_back(findings.size() - 1);
        }
    }
    std::vector<LaunchRecord> launches;
    std::ranges::transform(run.at("launches"), std::back_inserter(launches), LaunchFromJson);
    if (const std::string path = run.at("report"); !path.empty()) {
        WriteReport(path, findings, launches, baseline.get());
    }
    return {{"summary", baseline == nullptr ? "" : baseline->Summary()},
            {"surplus", surplus},
            {"warnings_fail", ProgramGate("").warningsFail}};
}

}  // namespace
}  // namespace cubelab

using namespace cubelab;

const char* CubelabBeginTests()
{
    return Answer([] {
        HandProgramToTestRunner();
        return Json{{"library", InstallationPrefix() + "/lib/libcubelab.so"}};
    });
}

const char* CubelabTakeResults(int hasTestEnded)
{
    return Answer([&] { return TakeResults(hasTestEnded != 0); });
}

const char* CubelabEndTests(const char* run)
{
    return Answer([&] { return EndTests(Json::parse(run)); });
}
