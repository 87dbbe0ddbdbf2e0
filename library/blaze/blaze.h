// Everything for assembling a matmul kernel.
#pragma once

#include "blaze/epilogue/block/block_epilogue_vector.h"
#include "blaze/gemm/kernel/matmul_kernel.h"
