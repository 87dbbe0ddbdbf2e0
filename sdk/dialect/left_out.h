// The body of a kernel whose source the driver has left out of a library.
#pragma once

#include "sdk/types/front.h"

namespace cubelab::dialect {

/// Fails the launch, and names the part of CANN that the source needs.
[[noreturn]] CUBELAB_LOWERING void RefuseLeftOut(const char* part);

}  // namespace cubelab::dialect
