#pragma once

#include "blaze/gemm/layout_traits.h"
#include "tensor_api/tensor.h"
