// What every Ascend C source has without an #include. The driver puts this file ahead of the source in each pass.
#pragma once
#pragma clang system_header

#include <stddef.h>
#include <stdint.h>

#include "sdk/ascendc/workspace.h"
#include "sdk/dialect/builtins.h"
#include "sdk/dialect/keywords.h"
#include "sdk/dialect/launch.h"
#include "sdk/dialect/on_chip_variable.h"
#include "sdk/types/builtin_types.h"

#if !defined(__DAV_CUBE__) && !defined(__DAV_VEC__)
// The priority puts this ahead of the program's own initialisers, which may already use the device.
[[gnu::constructor(101)]] static void CubelabDeclareArchitecture() { cubelab::DeclareArchitecture(CUBELAB_ARCH); }
#endif
