// An operator's kernel has a branch for each tiling key, often hundreds, and is built for one of them.
#pragma once

#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {

/// Makes an `if` constexpr when it asks only about a key that is fixed, so that the templates in the other branches are
/// not instantiated. Such a question is spelled `(::cubelab::sdk::IsAmong(CUBELAB_FIXED_KEY, ...))`.
void DiscardOtherKeys(Tokens& tokens);

}  // namespace cubelab::driver
