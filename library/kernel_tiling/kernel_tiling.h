#pragma once

#include "matmul/cube_tiling.h"
