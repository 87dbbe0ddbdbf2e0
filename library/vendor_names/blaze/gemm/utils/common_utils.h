#pragma once

#include "blaze/gemm/layout_traits.h"
#include "tensor_api/tensor.h"

// Programs include this header for it. kernel_operator.h has none, so other programs define their own.
namespace AscendC::Std {
using Blaze::Gemm::always_false_v;
}
