// The basic API of Ascend C. docs/kernel-api.md lists what it has.
#pragma once

#include "sdk/kernel/c_api.h"
#include "sdk/kernel/copy.h"
#include "sdk/kernel/dump.h"
#include "sdk/kernel/fixpipe.h"
#include "sdk/kernel/load.h"
#include "sdk/kernel/mmad.h"
#include "sdk/kernel/print.h"
#include "sdk/kernel/queue.h"
#include "sdk/kernel/sync.h"
#include "sdk/kernel/system.h"
#include "sdk/kernel/vector/arithmetic.h"
#include "sdk/kernel/vector/cast.h"
#include "sdk/kernel/vector/compare.h"
#include "sdk/kernel/vector/move.h"
#include "sdk/kernel/vector/reduce.h"
