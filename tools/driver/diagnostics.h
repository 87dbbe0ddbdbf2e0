#pragma once

#include <string>
#include <vector>

namespace cubelab::driver {

/// Joins what clang printed in each pass, keeping one copy of a diagnostic that several passes gave.
std::string MergeDiagnostics(const std::vector<std::string>& passes);

/// A note that points to the lists of what is supported, if the errors are about a name or a header of the vendor's.
std::string MissingApiNote(const std::string& diagnostics);

/// Takes the preprocessor's output under -Wundef. A DT_* or FORMAT_* code that an #if took for 0 becomes an error, and
/// the other warnings of that kind are dropped unless `keepsOthers`. Returns whether there is such an error.
bool RefuseTypeCodesInConditions(std::string& diagnostics, bool keepsOthers);

}  // namespace cubelab::driver
