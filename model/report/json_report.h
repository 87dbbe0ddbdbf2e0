#pragma once

#include <span>
#include <string>

#include "model/report/finding.h"

namespace cubelab {

/// {"findings": [{"kind", "severity", "message", "fix", "sites": [{"file", "line", "note"}]}]}
std::string JsonReport(std::span<const Finding> findings);

}  // namespace cubelab
