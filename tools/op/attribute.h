// The values of attributes: as users write them, and as host code reads them.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "sdk/host/op/parameter.h"

namespace cubelab::op {

/// A string is taken as it is, and anything else as JSON. A list needs no outer brackets.
AttributeValue ParseAttribute(const AttributeFacts& attribute, const std::string& text);

/// Such as "list of int".
std::string TypeName(const AttributeValue& value);
nlohmann::ordered_json ToJson(const AttributeValue& value);

/// What gert::RuntimeAttrs points to.
std::shared_ptr<const void> HostForm(const AttributeValue& value);

}  // namespace cubelab::op
