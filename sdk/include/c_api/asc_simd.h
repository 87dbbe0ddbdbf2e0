// The C API. docs/intrinsics.md lists what it has.
#pragma once

#include "kernel_operator.h"
#include "sdk/cce/c_api/copies.h"
#include "sdk/cce/c_api/cube.h"
#include "sdk/cce/c_api/nested_copies.h"
#include "sdk/cce/c_api/refused.h"
#include "sdk/cce/c_api/scalar_atomics.h"
#include "sdk/cce/c_api/system.h"
#include "sdk/cce/c_api/vector.h"
