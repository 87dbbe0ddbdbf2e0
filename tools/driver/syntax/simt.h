#pragma once

#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {

/// Empties the functions that only SIMT threads run, so that a source which never starts them compiles.
void DropSimtBodies(Tokens& tokens);

}  // namespace cubelab::driver
