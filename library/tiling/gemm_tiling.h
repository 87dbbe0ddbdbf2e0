// Host tiling for the matmul kernels: the one header that a launcher includes.
#pragma once

#include "tiling/core_load.h"
#include "tiling/heuristic.h"
#include "tiling/workspace_plan.h"
