#pragma once

#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {

/// Whether this is a keyword such as __cbuf__. The keyword __gm__ is gone after preprocessing.
bool IsOnChipSpace(const Tokens& tokens, Index at);

/// Erases those keywords, and gives each variable that is declared in such a space an address there (see
/// sdk/dialect/on_chip_variable.h).
void RewriteAddressSpaces(Tokens& tokens);

}  // namespace cubelab::driver
