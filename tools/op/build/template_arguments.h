// From a tiling key back to the kernel's template arguments, by the ASCENDC_TPL_* tables in its preprocessed text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/driver/syntax/function.h"

namespace cubelab::op {

struct TemplateChoice {
    std::vector<std::string> arguments;
    std::optional<uint64_t> kernelType;  // an ASCENDC_TPL_* code
    std::string tilingStruct;
};

/// Nothing if the kernel declares no template arguments. Refuses a key that its selections do not list.
std::optional<TemplateChoice> DecodeKey(const driver::Tokens& tokens, uint64_t key);

/// The arguments of the macro whose name is at that position.
std::vector<driver::ListItem> MacroArguments(const driver::Tokens& tokens, driver::Index name);

/// Of a number, a C_DT_* or C_FORMAT_* name, or a sum of those, which is all that the vendor's build understands.
std::optional<uint64_t> Evaluate(const driver::Tokens& tokens, const driver::ListItem& item);

}  // namespace cubelab::op
