// The file that --report writes and --baseline reads. docs/ci.md lists its fields.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "model/report/record.h"

namespace cubelab {

class Baseline;

/// {"findings": [{"kind", "severity", "message", "fix", "count", "sites": [{"file", "line", "note"}]}]}
std::string JsonReport(std::span<const Finding> findings);

/// Findings of one identity become one. If the file is the baseline's own, it keeps all that it had. Throws
/// std::invalid_argument if it cannot be written.
void WriteReport(const std::string& path, std::span<const FindingRecord> findings,
                 std::span<const LaunchRecord> launches, const Baseline* baseline);

/// Throws as WriteReport would, and leaves the file alone.
void RequireReportWritable(const std::string& path);

/// Takes any format. Throws std::invalid_argument.
std::vector<FindingRecord> ParseReport(const std::string& text);

nlohmann::ordered_json ToJson(const FindingRecord& finding);
nlohmann::ordered_json ToJson(const LaunchRecord& launch);
FindingRecord FindingFromJson(const nlohmann::ordered_json& object);
LaunchRecord LaunchFromJson(const nlohmann::ordered_json& object);
/// A kernel's assertion text need not be UTF-8.
std::string DumpReport(const nlohmann::ordered_json& report);

}  // namespace cubelab
