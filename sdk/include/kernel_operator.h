// The basic API of Ascend C. docs/kernel-api.md lists what it has.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "kernel_type.h"
#include "sdk/kernel/copy.h"
#include "sdk/kernel/dump.h"
#include "sdk/kernel/fixpipe.h"
#include "sdk/kernel/load.h"
#include "sdk/kernel/mmad.h"
#include "sdk/kernel/print.h"
#include "sdk/kernel/queue.h"
#include "sdk/kernel/reg/types.h"
#include "sdk/kernel/scalar.h"
#include "sdk/kernel/sync.h"
#include "sdk/kernel/system.h"
#include "sdk/kernel/tiling_data.h"
#include "sdk/kernel/vector/absent.h"
#include "sdk/kernel/vector/arithmetic.h"
#include "sdk/kernel/vector/cast.h"
#include "sdk/kernel/vector/compare.h"
#include "sdk/kernel/vector/fill_global.h"
#include "sdk/kernel/vector/math.h"
#include "sdk/kernel/vector/move.h"
#include "sdk/kernel/vector/operators.h"
#include "sdk/kernel/vector/reduce.h"
#include "sdk/kernel/workspace.h"

#if CUBELAB_3510_OR_HOST
#include "sdk/kernel/intrinsics.h"
#include "sdk/kernel/reg/access.h"
#include "sdk/kernel/reg/arithmetic.h"
#include "sdk/kernel/reg/shuffle.h"
#endif
