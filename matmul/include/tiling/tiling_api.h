#pragma once

#include "matmul/host/matmul_tiling.h"
#include "sdk/host/tiling/filter.h"
#include "sdk/host/tiling/layout.h"
#include "sdk/host/tiling/maths.h"
#include "sdk/host/tiling/norm.h"
#include "sdk/host/tiling/quant.h"
#include "sdk/host/tiling/reduce.h"
#include "sdk/host/tiling/shape.h"
#include "sdk/host/tiling/softmax.h"
#include "sdk/host/tiling/sort.h"
#include "sdk/types/block_sizes.h"
