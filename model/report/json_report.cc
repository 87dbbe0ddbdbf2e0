#include "model/report/json_report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "model/report/baseline.h"

namespace cubelab {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int FORMAT = 2;

constexpr std::pair<const char*, std::string FrameRecord::*> OPTIONAL_TEXTS[] = {{"function", &FrameRecord::function},
                                                                                 {"code", &FrameRecord::code},
                                                                                 {"context", &FrameRecord::context},
                                                                                 {"path", &FrameRecord::path}};

Json ToJson(const FrameRecord& frame)
{
    Json object = {{"file", frame.file}, {"line", frame.line}};
    for (const auto& [key, text] : OPTIONAL_TEXTS) {
        if (!(frame.*text).empty()) {
            object[key] = frame.*text;
        }
    }
    return object;
}

/// What the library says, without its own code for it.
std::string Reason(const Json::exception& error)
{
    const std::string text = error.what();
    return text.substr(text.find("] ") + 2);
}

/// A null is the same as no value.
template <class Value>
Value Field(const Json& object, const char* key, std::optional<Value> otherwise = std::nullopt)
{
    const auto value = object.find(key);
    if ((value == object.end() || value->is_null()) && otherwise) {
        return *otherwise;
    }
    if (value == object.end()) {
        throw std::invalid_argument(fmt::format("\"{}\" is missing", key));
    }
    try {
        return value->get<Value>();
    } catch (const Json::exception& error) {
        throw std::invalid_argument(fmt::format("\"{}\": {}", key, Reason(error)));
    }
}

FrameRecord FrameFromJson(const Json& object)
{
    FrameRecord frame = {Field<std::string>(object, "file"), Field<int>(object, "line")};
    for (const auto& [key, text] : OPTIONAL_TEXTS) {
        frame.*text = Field<std::string>(object, key, "");
    }
    return frame;
}

Json Parse(const std::string& text)
{
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        throw std::invalid_argument("it is in UTF-16; save it as UTF-8");
    }
    try {
        return Json::parse(text, nullptr, true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
        throw std::invalid_argument(Reason(error));
    }
}

std::vector<FindingRecord> Merged(std::span<const FindingRecord> findings)
{
    std::vector<FindingRecord> merged;
    std::map<std::string, size_t> indexOf;
    for (const FindingRecord& finding : findings) {
        if (const auto [index, isNew] = indexOf.emplace(IdentityOf(finding), merged.size()); isNew) {
            merged.push_back(finding);
        } else {
            FindingRecord& first = merged[index->second];
            first.count += finding.count;
            for (const std::string& test : finding.tests) {
                if (std::ranges::count(first.tests, test) == 0) {
                    first.tests.push_back(test);
                }
            }
        }
    }
    return merged;
}

/// Every entry stays in its place, with whatever a person has added to it. One that has occurred is brought up to date.
Json Updated(const Baseline& baseline, std::span<const FindingRecord> findings)
{
    Json report = Parse(baseline.Text());
    Json& list = report["findings"];
    for (Json& entry : list) {
        entry["occurred"] = false;
    }
    for (const FindingRecord& finding : findings) {
        const std::vector<size_t> numbers = baseline.EntriesOf(finding);
        if (numbers.empty()) {
            list.push_back(ToJson(finding));
        }
        for (const size_t number : numbers) {
            const bool wasError = FindingFromJson(list[number]).isError;
            list[number].erase("occurred");
            list[number].update(ToJson(finding));
            list[number]["severity"] = wasError ? "error" : "warning";
        }
    }
    return report;
}

[[noreturn]] void RefuseToWrite(const std::string& path, int error)
{
    throw std::invalid_argument(fmt::format("cannot write the report {}: {}", path, std::strerror(error)));
}

/// A baseline is replaced whole or not at all.
void WriteText(const std::string& path, const std::string& text, bool isBaseline)
{
    std::error_code ignored;
    const std::string target = fs::canonical(path, ignored);
    const bool replaces = isBaseline && fs::is_regular_file(target, ignored);
    const std::string written = replaces ? fmt::format("{}.{}.partial", target, getpid()) : path;
    const bool isWritten = (std::ofstream(written) << text << '\n').flush().good();
    if (isWritten && replaces) {
        fs::permissions(written, fs::status(target, ignored).permissions(), ignored);
    }
    if (!isWritten || (replaces && std::rename(written.c_str(), target.c_str()) != 0)) {
        const int error = errno;
        fs::remove(replaces ? written : "", ignored);
        RefuseToWrite(path, error);
    }
}

}  // namespace

Json ToJson(const FindingRecord& finding)
{
    Json sites = Json::array();
    for (const SiteRecord& site : finding.sites) {
        Json& object = sites.emplace_back(ToJson(site.frames[0]));
        object["note"] = site.note;
        for (const FrameRecord& caller : std::span(site.frames).subspan(1)) {
            object["callers"].push_back(ToJson(caller));
        }
    }
    Json object = {{"kind", finding.kind},
                   {"severity", finding.isError ? "error" : "warning"},
                   {"message", finding.message},
                   {"fix", finding.fix},
                   {"count", finding.count},
                   {"accepted", finding.isAccepted},
                   {"sites", sites}};
    if (!finding.tests.empty()) {
        object["tests"] = finding.tests;
    }
    return object;
}

FindingRecord FindingFromJson(const Json& object)
{
    const auto severity = Field<std::string>(object, "severity");
    if (severity != "error" && severity != "warning") {
        throw std::invalid_argument(fmt::format("the severity is '{}', not error or warning", severity));
    }
    FindingRecord finding = {Field<std::string>(object, "kind"), severity == "error",
                             Field<std::string>(object, "message"), Field<std::string>(object, "fix", ""),
                             Field<int64_t>(object, "count", 1)};
    for (const Json& site : Field<Json::array_t>(object, "sites")) {
        finding.sites.push_back({Field<std::string>(site, "note", ""), {FrameFromJson(site)}});
        for (const Json& caller : Field<Json::array_t>(site, "callers", Json::array_t())) {
            finding.sites.back().frames.push_back(FrameFromJson(caller));
        }
    }
    finding.isAccepted = Field<bool>(object, "accepted", false);
    for (const Json& test : Field<Json::array_t>(object, "tests", Json::array_t())) {
        finding.tests.push_back(test.is_string() ? test.get<std::string>() : test.dump());
    }
    return finding;
}

Json ToJson(const LaunchRecord& launch)
{
    Json object = {{"kernel", launch.kernel},
                   {"chip", launch.chip},
                   {"predicted_us", launch.microseconds ? Json(*launch.microseconds) : Json()},
                   {"bound", launch.microseconds ? Json(launch.bound) : Json()}};
    if (!launch.test.empty()) {
        object["test"] = launch.test;
    }
    return object;
}

LaunchRecord LaunchFromJson(const Json& object)
{
    const Json& time = object.at("predicted_us");
    return {Field<std::string>(object, "kernel"), Field<std::string>(object, "chip"),
            time.is_null() ? std::nullopt : std::optional(time.get<double>()), Field<std::string>(object, "bound", ""),
            Field<std::string>(object, "test", "")};
}

std::string DumpReport(const Json& report) { return report.dump(2, ' ', false, Json::error_handler_t::replace); }

std::string JsonReport(std::span<const Finding> findings)
{
    Json list = Json::array();
    for (const Finding& finding : findings) {
        list.push_back(ToJson(RecordOf(finding)));
    }
    return DumpReport({{"findings", list}});
}

void WriteReport(const std::string& path, std::span<const FindingRecord> findings,
                 std::span<const LaunchRecord> launches, const Baseline* baseline)
{
    const bool isBaseline = baseline != nullptr && baseline->IsAt(path);
    Json report = {{"format", FORMAT}, {"findings", Json::array()}};
    if (isBaseline) {
        report.update(Updated(*baseline, Merged(findings)));
        report["format"] = FORMAT;
    } else {
        for (const FindingRecord& finding : Merged(findings)) {
            report["findings"].push_back(ToJson(finding));
        }
    }
    Json& list = report["launches"] = Json::array();
    for (const LaunchRecord& launch : launches) {
        list.push_back(ToJson(launch));
    }
    WriteText(path, DumpReport(report), isBaseline);
}

void RequireReportWritable(const std::string& path)
{
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
        RefuseToWrite(path, EISDIR);
    }
    const fs::path needed = fs::exists(path, ignored) ? fs::path(path) : fs::path(path).parent_path() / ".";
    if (access(needed.c_str(), W_OK) != 0) {
        RefuseToWrite(path, errno);
    }
}

std::vector<FindingRecord> ParseReport(const std::string& text)
{
    const Json report = Parse(text);
    if (const int format = Field<int>(report, "format", 1); format > FORMAT) {
        throw std::invalid_argument(fmt::format("its format is {}, and this cubelab reads up to {}", format, FORMAT));
    }
    std::vector<FindingRecord> findings;
    for (const Json& entry : Field<Json::array_t>(report, "findings")) {
        try {
            findings.push_back(FindingFromJson(entry));
        } catch (const std::invalid_argument& error) {
            throw std::invalid_argument(fmt::format("in finding {}, {}", findings.size() + 1, error.what()));
        }
    }
    return findings;
}

}  // namespace cubelab
