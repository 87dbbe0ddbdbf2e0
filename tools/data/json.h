// The forms that scripts read.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tools/data/compare/compare.h"

namespace cubelab::data {

using Json = nlohmann::ordered_json;

Json ToJson(const Format& format);
Json ToJson(const Comparison& comparison);

std::string Dump(const Json& object);

}  // namespace cubelab::data
