// Everything for assembling a matmul kernel.
#pragma once

#include "blaze/gemm/kernel/matmul_kernel.h"
