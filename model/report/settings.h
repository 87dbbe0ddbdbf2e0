// Which findings the user wants. Those that stop a launch are always reported.
#pragma once

#include <string_view>

#include "model/report/finding.h"

namespace cubelab {

/// False when CUBELAB_CHECK is 0, off or false.
bool ChecksWanted();

/// Whether CUBELAB_IGNORE names the kind.
bool IsIgnored(FindingKind kind);

/// Takes kinds separated by commas, in place of CUBELAB_IGNORE. Throws std::invalid_argument for an unknown one.
void IgnoreKinds(std::string_view names);

}  // namespace cubelab
