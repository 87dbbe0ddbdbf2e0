// The values of attributes: as users write them, and as host code reads them.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "sdk/host/op/parameter.h"

namespace cubelab::op {

/// A string is taken as it is, and anything else as JSON. A list needs no outer brackets.
AttributeValue ParseAttribute(const AttributeFacts& attribute, const std::string& text);

/// A JSON list of values, each of the type that it is written in: 1 is an int, and 1.0 a float.
std::vector<AttributeValue> ParseUnlistedAttributes(const std::string& text);

/// Such as "list of int".
std::string TypeName(const AttributeValue& value);
nlohmann::ordered_json ToJson(const AttributeValue& value);

/// What gert::RuntimeAttrs points to.
std::shared_ptr<const void> HostForm(const AttributeValue& value, bool mayBeDouble);

}  // namespace cubelab::op
