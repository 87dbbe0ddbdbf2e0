#pragma once

#include "matmul/constant_tiling.h"
