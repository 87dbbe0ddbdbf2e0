#pragma once

#include "model/rules/rule.h"
#include "tests/check/small_kernel.h"

namespace cubelab::test {

/// Matches a report that has the rule, with its severity and these further parts.
template <class... Parts>
auto Breaks(const Rule& rule, const Parts&... parts)
{
    const char* severity = rule.severity == Severity::Error ? "error: " : "warning: ";
    return Says(std::string(rule.text), severity, parts...);
}

}  // namespace cubelab::test
