#pragma once

#include "matmul/host/matmul_tiling.h"
