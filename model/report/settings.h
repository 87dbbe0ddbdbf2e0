// What the environment asks for. Findings that stop a launch are reported whatever it says.
#pragma once

#include <string_view>

#include "model/report/finding.h"

namespace cubelab {

/// The value of an environment variable, or nothing.
std::string Setting(const char* name);

/// 0, off and false switch it off, and any other value on.
bool IsOn(const char* name, bool byDefault);

inline bool ChecksWanted() { return IsOn("CUBELAB_CHECK", true); }

/// Whether CUBELAB_IGNORE names the kind.
bool IsIgnored(FindingKind kind);

/// Takes kinds separated by commas, in place of CUBELAB_IGNORE. Throws std::invalid_argument for an unknown one.
void IgnoreKinds(std::string_view names);

}  // namespace cubelab
