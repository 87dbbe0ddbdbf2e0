#pragma once

#include "matmul/host/matmul_tiling.h"
#include "sdk/host/tiling/shape.h"
#include "sdk/host/tiling/sort.h"
