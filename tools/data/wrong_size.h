// A file of the wrong size usually has the right size for some mistake.
#pragma once

#include <string>

#include "tools/data/layout.h"

namespace cubelab::data {

/// Says what `format` takes, what the file has, and which mistake would give that.
std::string ExplainWrongSize(const std::string& path, int64_t bytes, const Format& format);

}  // namespace cubelab::data
