#pragma once

#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {

/// Whether `[host, aicore]`, `[aicore]` or the like starts here, and not a subscript or a lambda's captures.
bool IsExecutionSpaceList(const Tokens& tokens, Index at);

/// Erases the qualifiers that say where a function runs.
void EraseQualifiers(Tokens& tokens);

}  // namespace cubelab::driver
