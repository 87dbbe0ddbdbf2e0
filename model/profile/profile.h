#pragma once

#include <filesystem>
#include <span>

#include "model/report/finding.h"
#include "model/timing/prediction.h"

namespace cubelab::profile {

/// Makes the directory. Throws std::invalid_argument if the profile could not be written there.
void PrepareDirectory(const std::filesystem::path& directory);

/// Writes trace.json and report.html, each whole or not at all.
void WriteProfile(const std::filesystem::path& directory, std::span<const timing::Trace* const> traces,
                  timing::L2State l2, std::span<const Finding> findings);

}  // namespace cubelab::profile
